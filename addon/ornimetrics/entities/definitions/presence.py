"""Who is in view now."""

from collections.abc import Sequence
from functools import partial

from ornimetrics.entities.description import DeviceRole, EntityDescription, State
from ornimetrics.entities.view import DeviceView
from ornimetrics.kinds import Kind

_SENSORS = {
    Kind.BIRD: ("Bird present", "mdi:bird"),
    Kind.RODENT: ("Rodent", "mdi:rodent"),
    Kind.SQUIRREL: ("Squirrel", "mdi:paw"),
    Kind.CAT: ("Cat", "mdi:cat"),
    Kind.DOG: ("Dog", "mdi:dog"),
    Kind.PERSON: ("Person", "mdi:account"),
}


def _presence(kinds: Sequence[str], view: DeviceView) -> State:
    # Seeing nothing means something only while every camera can see.
    can_tell = bool(view.cameras) and all(health.can_tell for health in view.cameras)
    return State(bool(kinds) if kinds or can_tell else None, {"count": len(kinds), "kinds": sorted(set(kinds))})


def _intruders(view: DeviceView) -> State:
    return _presence([one.kind for one in view.in_view if one.kind in view.settings.intruders_at(one.source)], view)


def _kind_in_view(kind: Kind, view: DeviceView) -> State:
    return _presence([one.kind for one in view.in_view if one.kind == kind], view)


ENTITIES = (
    EntityDescription(
        key="intruder",
        platform="binary_sensor",
        name="Intruder",
        roles=(DeviceRole.STATION, DeviceRole.CAMERA),
        icon="mdi:alert",
        device_class="occupancy",
        state=_intruders,
    ),
    *(
        EntityDescription(
            key=kind.value,
            platform="binary_sensor",
            name=name,
            roles=(DeviceRole.CAMERA,),
            icon=icon,
            device_class="occupancy",
            state=partial(_kind_in_view, kind),
        )
        for kind, (name, icon) in _SENSORS.items()
    ),
)
