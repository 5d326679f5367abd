"""The entity catalogue and its states, which MQTT and the API both serve."""
