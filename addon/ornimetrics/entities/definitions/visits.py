"""Who has been seen and heard."""

from functools import partial

from ornimetrics.core.days import Span
from ornimetrics.core.describe import summary
from ornimetrics.entities.description import DeviceRole, EntityDescription, State
from ornimetrics.entities.view import DeviceView
from ornimetrics.journal.counts import Tally
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import NOTHING
from ornimetrics.messages.sight import Phase
from ornimetrics.taxonomy.names import local_name

_EVERYWHERE = (DeviceRole.STATION, DeviceRole.CAMERA)


def _tallies(view: DeviceView, sense: str, kind: Kind, span: Span) -> list[Tally] | None:
    found = view.journal.tallies(span)
    if found is None:
        return None
    return [one for one in found if (one.sense, one.kind) == (sense, kind) and view.covers(one.source)]


def _visits_seen(view: DeviceView, kind: Kind, span: Span) -> State:
    found = _tallies(view, "sight", kind, span)
    return State(None if found is None else sum(tally.visits for tally in found))


def _species_today(sense: str, view: DeviceView) -> State:
    found = _tallies(view, sense, Kind.BIRD, view.journal.today)
    if found is None:
        return State(None)
    language = view.settings.language
    listed = {local_name(tally.species, language): tally.on_life_list for tally in found if tally.species}
    counted = sorted(name for name in listed if listed[name])
    return State(len(counted), {"species": counted, "unconfirmed": sorted(name for name in listed if not listed[name])})


def _last_species(sense: str, view: DeviceView) -> State:
    visit = view.journal.last_named(sense, view.source)
    if visit is None:
        return State(None)
    facts = summary(visit, view.settings)
    return State(facts["label"], {key: facts[key] for key in ("visit", "species", "confidence", "source", "started")})


def _last_picture(view: DeviceView) -> State:
    stored = view.journal.latest_seen(view.source) or []
    in_view = {visit.id for visit in view.in_view}
    shown = [
        visit
        for visit in (*view.journal.unsaved, *stored)
        if "picture" in visit.shown_media(view.settings.privacy)
        and visit.kind != NOTHING
        and view.covers(visit.source)
        and (not visit.test or visit.id in in_view)  # long enough to try an automation that sends this picture
    ]
    if not shown:
        return State(None)
    facts = summary(max(shown, key=lambda visit: visit.started), view.settings)
    return State(facts["visit"], {key: facts[key] for key in ("label", "source", "started", "duration", "picture")})


ENTITIES = (
    EntityDescription(
        key="last_species",
        platform="sensor",
        name="Last species",
        roles=_EVERYWHERE,
        icon="mdi:bird",
        state=partial(_last_species, "sight"),
    ),
    EntityDescription(
        key="visits_today",
        platform="sensor",
        name="Bird visits today",
        roles=_EVERYWHERE,
        icon="mdi:counter",
        state_class="measurement",
        unit_of_measurement="visits",
        state=lambda view: _visits_seen(view, Kind.BIRD, view.journal.today),
    ),
    EntityDescription(
        key="species_today",
        platform="sensor",
        name="Species today",
        roles=_EVERYWHERE,
        icon="mdi:format-list-checks",
        state_class="measurement",
        unit_of_measurement="species",
        state=partial(_species_today, "sight"),
    ),
    EntityDescription(
        key="rodent_visits_tonight",
        platform="sensor",
        name="Rodent visits tonight",
        roles=(DeviceRole.STATION,),
        icon="mdi:rodent",
        state_class="measurement",
        unit_of_measurement="visits",
        state=lambda view: _visits_seen(view, Kind.RODENT, view.journal.tonight),
    ),
    EntityDescription(key="last_visit", platform="image", name="Last visit", roles=_EVERYWHERE, state=_last_picture),
    EntityDescription(
        key="visit",
        platform="event",
        name="Visit",
        roles=(DeviceRole.STATION,),
        icon="mdi:bird",
        event_types=tuple(Phase),
    ),
    EntityDescription(
        key="intruder_alert",
        platform="event",
        name="Intruder alert",
        roles=(DeviceRole.STATION,),
        icon="mdi:alert",
        event_types=tuple(Kind),
    ),
    EntityDescription(
        key="first_species",
        platform="event",
        name="First-ever species",
        roles=(DeviceRole.STATION,),
        icon="mdi:star",
        event_types=("seen", "heard"),
        deliver_late=True,
    ),
    EntityDescription(
        key="species_return",
        platform="event",
        name="Returning species",
        roles=(DeviceRole.STATION,),
        icon="mdi:calendar-star",
        event_types=("first_this_year", "back"),
        deliver_late=True,
    ),
    EntityDescription(
        key="last_heard",
        platform="sensor",
        name="Last heard",
        roles=(DeviceRole.HEARING,),
        icon="mdi:ear-hearing",
        state=partial(_last_species, "sound"),
        min_interval=60,
    ),
    EntityDescription(
        key="species_heard_today",
        platform="sensor",
        name="Species heard today",
        roles=(DeviceRole.HEARING,),
        icon="mdi:playlist-music",
        state_class="measurement",
        unit_of_measurement="species",
        state=partial(_species_today, "sound"),
    ),
    EntityDescription(
        key="heard",
        platform="event",
        name="Bird heard",
        roles=(DeviceRole.HEARING,),
        icon="mdi:ear-hearing",
        event_types=("heard",),
    ),
)
