"""The entity catalogue, its states, and their way to Home Assistant over MQTT."""
