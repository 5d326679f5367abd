"""The entities, with one module for each topic."""

from ornimetrics.mqtt.entities import health, individuals, power, presence, sound, visits, welfare

ENTITIES = (
    *visits.ENTITIES,
    *presence.ENTITIES,
    *welfare.ENTITIES,
    *individuals.ENTITIES,
    *sound.ENTITIES,
    *health.ENTITIES,
    *power.ENTITIES,
)
