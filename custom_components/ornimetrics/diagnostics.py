"""What a bug report needs, with no secret, address or place."""

from dataclasses import asdict

from homeassistant.components.diagnostics import async_redact_data
from homeassistant.core import HomeAssistant

from .client import StationError
from .models import Data
from .redaction import without_addresses
from .station import StationEntry

PRIVATE = {"token", "url", "source", "substream", "username", "password", "place"}


async def async_get_config_entry_diagnostics(hass: HomeAssistant, entry: StationEntry) -> Data:
    station = entry.runtime_data
    found: Data = {
        "entry": dict(entry.data),
        "info": asdict(station.info),
        "connected": station.connected,
        "states": {key: asdict(state) for key, state in station.states.items()},
    }
    try:
        found["status"] = await station.client.get("status")
        found["settings"] = (await station.client.get("settings"))["effective"]
    except StationError as error:
        found["error"] = error.reason
    return {key: _without_addresses(value) for key, value in async_redact_data(found, PRIVATE).items()}


def _without_addresses(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_addresses(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_without_addresses, value))
    return without_addresses(value) if isinstance(value, str) else value
