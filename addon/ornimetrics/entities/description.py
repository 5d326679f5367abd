"""What an entity is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Literal

from ornimetrics.entities.view import DeviceView


class DeviceRole(Enum):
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
    roles: frozenset[DeviceRole]
    sample: bool = False

    @property
    def source(self) -> str | None:
        """The camera or microphone that it stands for. The station stands for them all."""
        return None if DeviceRole.STATION in self.roles else self.key


@dataclass(frozen=True)
class State:
    value: str | float | bool | None  # None is unknown; an image's is the id of the visit whose picture it shows
    attributes: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class EntityDescription:
    key: str  # unique in the catalogue; also the integration's translation key
    platform: Literal["sensor", "binary_sensor", "image", "event", "select"]
    name: str
    roles: tuple[DeviceRole, ...]
    state: Callable[[DeviceView], State] | None = None  # called when the view has changed
    setting: str | None = None  # the setting that a command changes, to one of `options`
    icon: str | None = None
    device_class: str | None = None
    state_class: str | None = None
    unit_of_measurement: str | None = None
    entity_category: Literal["config", "diagnostic"] | None = None
    enabled_by_default: bool = True
    options: tuple[str, ...] | None = None
    event_types: tuple[str, ...] | None = None
    deliver_late: bool = False  # its events are held through an outage
    min_interval: float = 0.0  # seconds between changes of state

    def described(self) -> dict[str, Any]:
        """The fields that Home Assistant needs, under the names that MQTT discovery gives them."""
        return {
            "platform": self.platform,
            "name": self.name,
            "icon": self.icon,
            "device_class": self.device_class,
            "state_class": self.state_class,
            "unit_of_measurement": self.unit_of_measurement,
            "entity_category": self.entity_category,
            "enabled_by_default": self.enabled_by_default,
            "options": self.options,
            "event_types": self.event_types,
        }
