"""Who has been seen."""

from functools import partial

from ornimetrics.core import days
from ornimetrics.core.core import Core
from ornimetrics.core.describe import summary
from ornimetrics.evidence.sense import NOTHING
from ornimetrics.evidence.sight import Phase
from ornimetrics.journal import reading
from ornimetrics.kinds import Kind
from ornimetrics.mqtt.entities.lookups import journal_of, last_species, species_today, tallies, visit_count
from ornimetrics.mqtt.entity import Device, Entity, Role, State

_EVERYWHERE = (Role.STATION, Role.CAMERA)


def _last_picture(core: Core, device: Device) -> State:
    journal, wanted = (
        journal_of(core, device),
        reading.VisitFilter(sense="sight", source=device.source, until=core.horizon()),
    )
    stored = (
        core.visit_store.cached(("pictures", journal, device.source), lambda: reading.find(journal, wanted, 20)) or []
    )
    shown = [
        visit
        for visit in (*core.visit_store.unsaved(), *stored)
        if "picture" in visit.shown_media(core.settings.privacy)
        and visit.kind != NOTHING
        and device.source in {None, visit.source}
    ]
    if not shown:
        return State(None)
    facts = summary(max(shown, key=lambda visit: visit.started), core.settings)
    return State(facts["visit"], {key: facts[key] for key in ("label", "source", "started", "duration", "picture")})


ENTITIES = (
    Entity(
        key="last_species",
        platform="sensor",
        name="Last species",
        roles=_EVERYWHERE,
        icon="mdi:bird",
        state=partial(last_species, "sight"),
    ),
    Entity(
        key="visits_today",
        platform="sensor",
        name="Bird visits today",
        roles=_EVERYWHERE,
        icon="mdi:counter",
        state_class="measurement",
        unit_of_measurement="visits",
        state=lambda core, device: visit_count(tallies(core, device, "sight", Kind.BIRD)),
    ),
    Entity(
        key="species_today",
        platform="sensor",
        name="Species today",
        roles=_EVERYWHERE,
        icon="mdi:format-list-checks",
        state_class="measurement",
        unit_of_measurement="species",
        state=partial(species_today, "sight"),
    ),
    Entity(
        key="rodent_visits_tonight",
        platform="sensor",
        name="Rodent visits tonight",
        roles=(Role.STATION,),
        icon="mdi:rodent",
        state_class="measurement",
        unit_of_measurement="visits",
        state=lambda core, device: visit_count(tallies(core, device, "sight", Kind.RODENT, days.tonight)),
    ),
    Entity(key="last_visit", platform="image", name="Last visit", roles=_EVERYWHERE, state=_last_picture),
    Entity(
        key="visit",
        platform="event",
        name="Visit",
        roles=(Role.STATION,),
        icon="mdi:bird",
        event_types=tuple(Phase),
    ),
    Entity(
        key="intruder_alert",
        platform="event",
        name="Intruder alert",
        roles=(Role.STATION,),
        icon="mdi:alert",
        event_types=tuple(Kind),
    ),
    Entity(
        key="first_species",
        platform="event",
        name="First-ever species",
        roles=(Role.STATION,),
        icon="mdi:star",
        event_types=("seen", "heard"),
        lasting=True,
    ),
)
