"""The entities, with one module for each topic."""

from ornimetrics.entities.definitions import individuals, presence, station, visits, welfare

ENTITIES = (*visits.ENTITIES, *presence.ENTITIES, *welfare.ENTITIES, *individuals.ENTITIES, *station.ENTITIES)
