"""Serves the dashboard card, and feeds it."""

from pathlib import Path

import probatio
from homeassistant.components import websocket_api
from homeassistant.components.frontend import add_extra_js_url
from homeassistant.components.http import StaticPathConfig
from homeassistant.config_entries import SIGNAL_CONFIG_ENTRY_CHANGED, ConfigEntryState
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.loader import async_get_integration

from .client import StationError
from .const import ANY_CHANGE, DOMAIN
from .models import Data
from .redaction import without_addresses
from .refresher import Refresher
from .services import get_visitors
from .station import Station, StationEntry

SCRIPT = "ornimetrics-card.js"
MIN_INTERVAL = 1.0


async def register(hass: HomeAssistant) -> None:
    websocket_api.async_register_command(hass, _subscribe)
    url, file = f"/{DOMAIN}/{SCRIPT}", Path(__file__).with_name("www") / SCRIPT
    await hass.http.async_register_static_paths([StaticPathConfig(url, str(file), cache_headers=False)])
    if "frontend" in hass.config.components:
        add_extra_js_url(hass, f"{url}?v={(await async_get_integration(hass, DOMAIN)).version}")


@websocket_api.websocket_command({probatio.Required("type"): f"{DOMAIN}/subscribe"})
@callback
def _subscribe(hass: HomeAssistant, connection: websocket_api.ActiveConnection, message: Data) -> None:
    """Sends every station's day, now and whenever it changes."""
    sent: list[Data] | None = None

    async def send() -> None:
        nonlocal sent
        entries = hass.config_entries.async_entries(DOMAIN, include_ignore=False, include_disabled=False)
        if (stations := [await _overview(entry) for entry in entries]) != sent:
            sent = stations
            connection.send_event(message["id"], {"stations": stations})

    connection.send_result(message["id"])
    refresher = Refresher(send, MIN_INTERVAL)
    task = hass.async_create_background_task(refresher.run(), f"{DOMAIN} card")
    stop_stations = async_dispatcher_connect(hass, ANY_CHANGE, refresher.request)
    stop_entries = async_dispatcher_connect(hass, SIGNAL_CONFIG_ENTRY_CHANGED, refresher.request)

    def unsubscribe() -> None:
        stop_stations()
        stop_entries()
        task.cancel()

    connection.subscriptions[message["id"]] = unsubscribe


async def _overview(entry: StationEntry) -> Data:
    about: Data = {"entry": entry.entry_id, "name": entry.title, "alerts": [{"type": "offline"}], "visitors": None}
    if entry.state is not ConfigEntryState.LOADED or not (station := entry.runtime_data).connected:
        return about
    about["alerts"] = _alerts(station)
    try:
        return about | await get_visitors(station, {})
    except StationError as error:
        return about | {"alerts": [*about["alerts"], {"type": "problem", "name": entry.title, "reason": error.reason}]}


def _alerts(station: Station) -> list[Data]:
    """The most urgent first."""
    alerts: list[Data] = []
    if (intruder := station.state("intruder")).value:
        alerts.append({"type": "intruder", "kinds": intruder.attributes["kinds"]})
    if (welfare := station.state("welfare")).value:
        alerts.append(welfare.attributes | {"type": "welfare"})
    if visits := station.state("rodent_visits_tonight").value:
        alerts.append({"type": "rodents", "visits": visits})
    if station.state("power").value == "paused":
        alerts.append({"type": "paused"})
    return alerts + [
        {"type": "problem", "name": device.name, "reason": without_addresses(problem.attributes["reason"])}
        for device in station.catalogue.devices.values()
        for key in ("problem", "camera_problem", "microphone_problem")
        if (problem := station.state(key, device.key)).value
    ]
