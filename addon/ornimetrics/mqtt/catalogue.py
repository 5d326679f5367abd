"""The devices and entities that a station has with its present settings."""

from dataclasses import dataclass
from typing import Any

from ornimetrics import __version__
from ornimetrics.mqtt.entities import ENTITIES
from ornimetrics.mqtt.entity import DESCRIBED, Device, Entity, Role
from ornimetrics.settings.model import SAMPLE_SOURCE, Settings
from ornimetrics.settings.schema import STATION


@dataclass(frozen=True)
class Entry:
    """One entity of one device."""

    unique_id: str
    device: Device
    entity: Entity


def described(entity: Entity) -> dict[str, Any]:
    return {name: getattr(entity, name) for name in DESCRIBED}


def _devices(settings: Settings) -> tuple[Device, ...]:
    sources = [
        Device(
            camera.id,
            camera.name,
            "Camera",
            frozenset({Role.CAMERA, Role.MICROPHONE} if camera.listen else {Role.CAMERA}),
            sample=camera.source == SAMPLE_SOURCE,
        )
        for camera in settings.cameras
    ]
    sources += [Device(ear.id, ear.name, "Microphone", frozenset({Role.MICROPHONE})) for ear in settings.microphones]
    hearing = {Role.HEARING for source in sources if Role.MICROPHONE in source.roles}
    return Device(STATION, settings.name, "Station", frozenset({Role.STATION, *hearing})), *sources


class Catalogue:
    def __init__(self, station: str, settings: Settings) -> None:
        self.station, self.devices = station, _devices(settings)
        entries = (
            Entry(self.unique_id(device.key, entity.key), device, entity)
            for device in self.devices
            for entity in ENTITIES
            if device.roles.intersection(entity.roles)
        )
        self.entries = {entry.unique_id: entry for entry in entries}

    def unique_id(self, device: str, entity: str) -> str:
        return f"{self.station}_{device}_{entity}"

    def identifier(self, device: str) -> str:
        return f"ornimetrics_{self.station}_{device}"

    def describe(self) -> dict[str, Any]:
        """All that is needed to build each entity."""
        return {
            "station": self.station,
            "version": __version__,
            "devices": [
                {
                    "key": device.key,
                    "identifier": self.identifier(device.key),
                    "name": device.name,
                    "model": device.model,
                }
                for device in self.devices
            ],
            "entities": [
                {"unique_id": entry.unique_id, "device": entry.device.key, "key": entry.entity.key}
                | described(entry.entity)
                for entry in self.entries.values()
            ],
        }
