"""Who is in view now."""

from collections.abc import Callable, Container
from functools import partial

from ornimetrics.core.core import Core
from ornimetrics.kinds import Kind
from ornimetrics.mqtt.entity import Device, Entity, Role, State

_SENSORS = {
    Kind.BIRD: ("Bird present", "mdi:bird"),
    Kind.RODENT: ("Rodent", "mdi:rodent"),
    Kind.SQUIRREL: ("Squirrel", "mdi:paw"),
    Kind.CAT: ("Cat", "mdi:cat"),
    Kind.DOG: ("Dog", "mdi:dog"),
    Kind.PERSON: ("Person", "mdi:account"),
}


def _in_view(kinds_at: Callable[[str], Container[str]], core: Core, device: Device) -> State:
    there = [visit.kind for visit in core.visits.in_view(device.source) if visit.kind in kinds_at(visit.source)]
    cameras = [camera.id for camera in core.settings.cameras if device.source in {None, camera.id}]
    # Seeing nothing means something only while every camera can see.
    can_tell = bool(cameras) and all(core.health.camera(camera).can_tell for camera in cameras)
    return State(bool(there) if there or can_tell else None, {"count": len(there), "kinds": sorted(set(there))})


def _kind_in_view(kind: Kind, core: Core, device: Device) -> State:
    return _in_view(lambda _: {kind}, core, device)


ENTITIES = (
    Entity(
        key="intruder",
        platform="binary_sensor",
        name="Intruder",
        roles=(Role.STATION, Role.CAMERA),
        icon="mdi:alert",
        device_class="occupancy",
        state=lambda core, device: _in_view(core.settings.intruders_at, core, device),
    ),
    *(
        Entity(
            key=kind.value,
            platform="binary_sensor",
            name=name,
            roles=(Role.CAMERA,),
            icon=icon,
            device_class="occupancy",
            state=partial(_kind_in_view, kind),
        )
        for kind, (name, icon) in _SENSORS.items()
    ),
)
