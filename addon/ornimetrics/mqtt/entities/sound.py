"""Who has been heard."""

from functools import partial

from ornimetrics.mqtt.entities.lookups import last_species, species_today
from ornimetrics.mqtt.entity import Entity, Role

ENTITIES = (
    Entity(
        key="last_heard",
        platform="sensor",
        name="Last heard",
        roles=(Role.HEARING,),
        icon="mdi:ear-hearing",
        state=partial(last_species, "sound"),
        at_most_every=60,
    ),
    Entity(
        key="species_heard_today",
        platform="sensor",
        name="Species heard today",
        roles=(Role.HEARING,),
        icon="mdi:playlist-music",
        state_class="measurement",
        unit_of_measurement="species",
        state=partial(species_today, "sound"),
    ),
    Entity(
        key="heard",
        platform="event",
        name="Bird heard",
        roles=(Role.HEARING,),
        icon="mdi:ear-hearing",
        event_types=("heard",),
    ),
)
