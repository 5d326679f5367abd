"""How many different birds come."""

from functools import partial

from ornimetrics.entities.description import DeviceRole, EntityDescription, State
from ornimetrics.entities.view import DeviceView

_counter = partial(
    EntityDescription,
    platform="sensor",
    roles=(DeviceRole.STATION,),
    state_class="measurement",
    unit_of_measurement="birds",
)
_estimate = partial(_counter, icon="mdi:approximately-equal")
_ESTIMATED = {"estimate": True}


def _from_census(figure: str, view: DeviceView) -> State:
    census = view.journal.census()
    return State(getattr(census, figure) if census else None, _ESTIMATED)


ENTITIES = (
    _estimate(key="individuals_today", name="Individuals today", state=partial(_from_census, "today")),
    _estimate(key="individuals_known", name="Known individuals", state=partial(_from_census, "known")),
    _estimate(key="individuals_new", name="New individuals today", state=partial(_from_census, "new")),
    _estimate(
        key="individuals_returning", name="Returning individuals today", state=partial(_from_census, "returning")
    ),
    _counter(
        key="most_at_once",
        name="Most birds at once today",
        icon="mdi:counter",
        state=lambda view: State(view.journal.most_at_once()),
    ),
    EntityDescription(
        key="named_bird",
        platform="event",
        name="Named bird",
        roles=(DeviceRole.STATION,),
        icon="mdi:tag-heart",
        event_types=("returned",),
    ),
)
