"""The entities, with one module for each topic."""

from ornimetrics.mqtt.entities import health, power, presence, sound, visits

ENTITIES = (
    *visits.ENTITIES,
    *presence.ENTITIES,
    *sound.ENTITIES,
    *health.ENTITIES,
    *power.ENTITIES,
)
