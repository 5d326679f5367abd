"""What a station says about itself, as types. Visits stay plain data, because they go on to users as they are."""

from dataclasses import dataclass, field, fields
from typing import Any, Self

type Data = dict[str, Any]


class _Payload:
    @classmethod
    def parse(cls, data: Data) -> Self:
        """Leaves out the fields that a newer station adds."""
        known = {one.name for one in fields(cls)}  # type: ignore[arg-type]
        return cls(**{key: value for key, value in data.items() if key in known})


@dataclass(frozen=True)
class Info(_Payload):
    id: str
    name: str
    version: str
    api: int
    owner: str
    discovery_prefix: str | None  # None while it has no broker


@dataclass(frozen=True)
class Device(_Payload):
    key: str
    identifier: str
    name: str
    model: str


@dataclass(frozen=True)
class EntitySpec(_Payload):
    unique_id: str
    device: str
    key: str
    platform: str
    name: str
    device_class: str | None
    state_class: str | None
    unit_of_measurement: str | None
    entity_category: str | None
    enabled_by_default: bool
    options: list[str] | None
    event_types: list[str] | None


@dataclass(frozen=True)
class Catalogue:
    devices: dict[str, Device] = field(default_factory=dict)  # by key, the station first
    entities: tuple[EntitySpec, ...] = ()

    @classmethod
    def parse(cls, data: Data) -> Self:
        return cls(
            {one["key"]: Device.parse(one) for one in data["devices"]}, tuple(map(EntitySpec.parse, data["entities"]))
        )

    @property
    def cameras(self) -> list[Device]:
        return [device for device in self.devices.values() if device.model == "Camera"]


@dataclass(frozen=True)
class State(_Payload):
    value: Any = None  # None is unknown
    attributes: Data = field(default_factory=dict)


@dataclass(frozen=True)
class Species(_Payload):
    species: str
    common_name: str
    visits_today: int
    visits: int
    heard_today: int
    first_seen: str | None
    last_seen: str | None
    last_heard: str | None
    picture: str | None
    local_name: str | None = None  # a station of the first release gives none

    @property
    def name(self) -> str:
        return self.local_name or self.common_name
