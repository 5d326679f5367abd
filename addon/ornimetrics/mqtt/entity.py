"""What an entity is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal

from ornimetrics.core.core import Core


class Role(Enum):
    """A device has the entities of each of its roles."""

    STATION = auto()
    HEARING = auto()  # the station, while it has a microphone
    CAMERA = auto()
    MICROPHONE = auto()  # also a camera that listens


@dataclass(frozen=True)
class Device:
    key: str  # "station", or the id of a camera or microphone
    name: str
    model: Literal["Station", "Camera", "Microphone"]
    roles: frozenset[Role]
    sample: bool = False

    @property
    def source(self) -> str | None:
        """The camera or microphone that it stands for. The station stands for them all."""
        return None if Role.STATION in self.roles else self.key


@dataclass(frozen=True)
class State:
    value: str | float | bool | None  # None is unknown; an image's is the id of the visit whose picture it shows
    attributes: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Entity:
    key: str  # unique in the catalogue; also the integration's translation key
    platform: Literal["sensor", "binary_sensor", "image", "event", "select"]
    name: str
    roles: tuple[Role, ...]
    state: Callable[[Core, Device], State] | None = None  # called every second: use `VisitStore.cached` for queries
    command: Callable[[Core, str], None] | None = None  # given one of `options`
    icon: str | None = None
    device_class: str | None = None
    state_class: str | None = None
    unit_of_measurement: str | None = None
    entity_category: Literal["config", "diagnostic"] | None = None
    enabled_by_default: bool = True
    options: tuple[str, ...] | None = None
    event_types: tuple[str, ...] | None = None
    lasting: bool = False  # its events are worth telling late, after an outage
    at_most_every: float = 0.0  # seconds between changes of state


DESCRIBED = (
    "platform",
    "name",
    "icon",
    "device_class",
    "state_class",
    "unit_of_measurement",
    "entity_category",
    "enabled_by_default",
    "options",
    "event_types",
)
"""The fields that Home Assistant needs, under the names that MQTT discovery gives them."""
