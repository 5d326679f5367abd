"""The topics of a station, and its devices as MQTT discovery describes them."""

from typing import Any

from ornimetrics import __version__
from ornimetrics.mqtt.catalogue import Catalogue, Entry, described
from ornimetrics.mqtt.entity import Device
from ornimetrics.settings.schema import STATION


def station_topic(station: str, leaf: str) -> str:
    return f"ornimetrics/{station}/{leaf}"


def entity_topic(station: str, entry: Entry, leaf: str) -> str:
    return station_topic(station, f"{entry.device.key}/{entry.entity.key}/{leaf}")


def config_topic(prefix: str, identifier: str) -> str:
    return f"{prefix}/device/{identifier}/config"


def device_config(catalogue: Catalogue, device: Device) -> dict[str, Any]:
    about = {
        "identifiers": [catalogue.identifier(device.key)],
        "name": device.name,
        "manufacturer": "Ornimetrics",
        "model": device.model,
        "sw_version": __version__,
    }
    return {
        "device": about | ({"via_device": catalogue.identifier(STATION)} if device.source else {}),
        "origin": {"name": "Ornimetrics", "sw_version": __version__},
        "availability_topic": station_topic(catalogue.station, "status"),
        "components": {
            entry.entity.key: _component(catalogue.station, entry)
            for entry in catalogue.entries.values()
            if entry.device == device
        },
    }


def _component(station: str, entry: Entry) -> dict[str, Any]:
    entity = entry.entity
    config = {key: value for key, value in described(entity).items() if value is not None}
    config["unique_id"] = entry.unique_id
    config["image_topic" if entity.platform == "image" else "state_topic"] = entity_topic(station, entry, "state")
    if entity.state:
        config["json_attributes_topic"] = entity_topic(station, entry, "attributes")
    if entity.command:
        config["command_topic"] = entity_topic(station, entry, "set")
    return config
