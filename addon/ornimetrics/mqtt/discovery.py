"""The topics of a station, and its devices as MQTT discovery describes them."""

from typing import Any

from ornimetrics import __version__
from ornimetrics.entities.catalogue import Catalogue, Entity
from ornimetrics.entities.description import Device
from ornimetrics.settings.model import STATION
from ornimetrics.words import say


def station_topic(station: str, leaf: str) -> str:
    return f"ornimetrics/{station}/{leaf}"


def entity_topic(station: str, entity: Entity, leaf: str) -> str:
    return station_topic(station, f"{entity.device.key}/{entity.description.key}/{leaf}")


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
        "components": {
            entity.description.key: _component(catalogue, entity) for entity in catalogue.entities_of(device)
        },
    }


def _component(catalogue: Catalogue, entity: Entity) -> dict[str, Any]:
    station, description = catalogue.station, entity.description
    config = {key: value for key, value in description.described().items() if value is not None}
    config["unique_id"] = entity.unique_id
    if (name := say(catalogue.language, description.name)) != description.name:
        # Home Assistant makes a slug of this. Without it, a new entity's id would come from the translated name.
        config |= {"name": name, "default_entity_id": f"{description.platform}.{entity.device.name} {description.name}"}
    config["image_topic" if description.platform == "image" else "state_topic"] = entity_topic(station, entity, "state")
    if description.state:
        # Not for an event: one that became available again would show in Activity as its last event once more.
        config["availability_topic"] = station_topic(station, "status")
        config["json_attributes_topic"] = entity_topic(station, entity, "attributes")
    if description.setting:
        config["command_topic"] = entity_topic(station, entity, "set")
    return config
