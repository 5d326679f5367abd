"""The entities' way to Home Assistant over MQTT."""
