"""The devices and entities that a station has with its present settings."""

from dataclasses import dataclass
from typing import Any

from ornimetrics import __version__
from ornimetrics.entities.definitions import ENTITIES
from ornimetrics.entities.description import Device, DeviceRole, EntityDescription
from ornimetrics.settings.model import SAMPLE_SOURCE, STATION, Settings


@dataclass(frozen=True)
class Entity:
    """One entity of one device."""

    unique_id: str
    device: Device
    description: EntityDescription


def _devices(settings: Settings) -> tuple[Device, ...]:
    sources = [
        Device(
            camera.id,
            camera.name,
            "Camera",
            frozenset({DeviceRole.CAMERA, DeviceRole.MICROPHONE} if camera.listen else {DeviceRole.CAMERA}),
            sample=camera.source == SAMPLE_SOURCE,
        )
        for camera in settings.cameras
    ]
    sources += [
        Device(one.id, one.name, "Microphone", frozenset({DeviceRole.MICROPHONE})) for one in settings.microphones
    ]
    roles = {DeviceRole.STATION, DeviceRole.HEARING} if settings.microphone_names() else {DeviceRole.STATION}
    return Device(STATION, settings.name, "Station", frozenset(roles)), *sources


class Catalogue:
    def __init__(self, station: str, settings: Settings) -> None:
        self.station, self.devices, self.language = station, _devices(settings), settings.language
        entities = (
            Entity(self.unique_id(device.key, description.key), device, description)
            for device in self.devices
            for description in ENTITIES
            if device.roles.intersection(description.roles)
        )
        self.entities = {entity.unique_id: entity for entity in entities}

    def entities_of(self, device: Device) -> list[Entity]:
        return [entity for entity in self.entities.values() if entity.device == device]

    def unique_id(self, device: str, entity: str) -> str:
        return f"{self.station}_{device}_{entity}"

    def identifier(self, device: str) -> str:
        return f"ornimetrics_{self.station}_{device}"

    def describe(self) -> dict[str, Any]:
        """All that is needed to build each entity."""
        return {
            "station": self.station,
            "version": __version__,
            "language": self.language,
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
                {"unique_id": entity.unique_id, "device": entity.device.key, "key": entity.description.key}
                | entity.description.described()
                for entity in self.entities.values()
            ],
        }
