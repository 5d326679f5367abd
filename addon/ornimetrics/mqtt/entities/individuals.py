"""How many different birds come."""

from collections.abc import Callable
from functools import partial

from ornimetrics.core import days
from ornimetrics.core.core import Core
from ornimetrics.journal import individuals
from ornimetrics.mqtt.entity import Device, Entity, Role, State

_counter = partial(
    Entity, platform="sensor", roles=(Role.STATION,), state_class="measurement", unit_of_measurement="birds"
)


def _most_at_once(core: Core) -> int | None:
    span = days.today(core.clock(), core.settings.time_zone)
    return core.visit_store.cached(
        ("most at once", span), lambda: individuals.most_at_once(core.visit_store.journal, *span)
    )


def _estimate(count: Callable[[individuals.Census, int], int], core: Core, _: Device) -> State:
    midnight = days.today(core.clock(), core.settings.time_zone)[0]
    census = core.visit_store.cached(
        ("census", midnight), lambda: individuals.census(core.visit_store.journal, midnight)
    )
    return State(census and count(census, _most_at_once(core) or 0), {"estimate": True})


_ESTIMATES: dict[str, tuple[str, Callable[[individuals.Census, int], int]]] = {
    "today": ("Individuals today", lambda census, certain: max(census.new + census.returning, certain)),
    "known": ("Known individuals", lambda census, _: census.known),
    "new": ("New individuals today", lambda census, _: census.new),
    "returning": ("Returning individuals today", lambda census, _: census.returning),
}

ENTITIES = (
    *(
        _counter(key=f"individuals_{key}", name=name, icon="mdi:approximately-equal", state=partial(_estimate, count))
        for key, (name, count) in _ESTIMATES.items()
    ),
    _counter(
        key="most_at_once",
        name="Most birds at once today",
        icon="mdi:counter",
        state=lambda core, _: State(_most_at_once(core)),
    ),
    Entity(
        key="named_bird",
        platform="event",
        name="Named bird",
        roles=(Role.STATION,),
        icon="mdi:tag-heart",
        event_types=("returned",),
    ),
)
