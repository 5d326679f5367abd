"""Whether the station can see and hear, and how hard it works."""

from functools import partial

from ornimetrics.entities.description import DeviceRole, EntityDescription, State
from ornimetrics.entities.view import DeviceView
from ornimetrics.health.problems import Health
from ornimetrics.settings.model import Power
from ornimetrics.words import translate

_problem_sensor = partial(
    EntityDescription, platform="binary_sensor", device_class="problem", entity_category="diagnostic"
)


def _station_problem(view: DeviceView) -> State:
    reason = " ".join(view.problems.values()) or None
    return State(bool(view.problems), {"reason": reason, "codes": list(view.problems)})


def _camera_problem(view: DeviceView) -> State:
    (health,) = view.cameras
    return _source_problem(health, view.settings.language)


def _microphone_problem(view: DeviceView) -> State:
    assert view.microphone
    return _source_problem(view.microphone, view.settings.language)


def _source_problem(health: Health, language: str) -> State:
    codes = [problem.code for problem in health.problems]
    value = bool(codes) if codes or health.can_tell else None
    return State(value, {"reason": translate(language, health.reason), "codes": codes, "can_tell": health.can_tell})


ENTITIES = (
    _problem_sensor(key="problem", name="Problem", roles=(DeviceRole.STATION,), state=_station_problem),
    _problem_sensor(key="camera_problem", name="Camera problem", roles=(DeviceRole.CAMERA,), state=_camera_problem),
    _problem_sensor(
        key="microphone_problem", name="Microphone problem", roles=(DeviceRole.MICROPHONE,), state=_microphone_problem
    ),
    EntityDescription(
        key="power",
        platform="select",
        name="Power",
        roles=(DeviceRole.STATION,),
        icon="mdi:leaf",
        entity_category="config",
        options=tuple(Power),
        state=lambda view: State(view.settings.power),
        setting="power",
    ),
)
