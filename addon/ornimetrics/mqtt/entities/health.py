"""Whether the station can see and hear."""

from ornimetrics.core.core import Core
from ornimetrics.health.problems import Health
from ornimetrics.mqtt.entity import Device, Entity, Role, State


def _source(health: Health) -> State:
    codes = [problem.code for problem in health.problems]
    value = bool(codes) if codes or health.can_tell else None
    return State(value, {"reason": health.reason, "codes": codes, "can_tell": health.can_tell})


def _station(core: Core, _: Device) -> State:
    problems = core.problems()
    return State(bool(problems), {"reason": " ".join(problems.values()) or None, "codes": list(problems)})


ENTITIES = tuple(
    Entity(
        key=key,
        platform="binary_sensor",
        name=name,
        roles=(role,),
        device_class="problem",
        entity_category="diagnostic",
        state=state,
    )
    for key, name, role, state in (
        ("problem", "Problem", Role.STATION, _station),
        ("camera_problem", "Camera problem", Role.CAMERA, lambda core, device: _source(core.health.camera(device.key))),
        (
            "microphone_problem",
            "Microphone problem",
            Role.MICROPHONE,
            lambda core, device: _source(core.health.microphone(device.key)),
        ),
    )
)
