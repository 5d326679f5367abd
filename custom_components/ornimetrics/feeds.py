"""The WebSocket commands that keep the card and an open visit up to date."""

from collections.abc import Awaitable, Callable
from functools import partial

import probatio
from homeassistant.components import websocket_api
from homeassistant.config_entries import SIGNAL_CONFIG_ENTRY_CHANGED
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from .client import RefusedError, StationError
from .const import ANY_CHANGE, DOMAIN
from .models import Data
from .notifications.notifier import NOTIFIER
from .redaction import without_addresses
from .refresher import Refresher
from .services import get_visitors
from .station import Station, StationEntry, connected_station
from .urls import visit_path, with_urls

MIN_INTERVAL = 1.0
COUNTS = ("visits_today", "species_today", "species_heard_today")
LATEST = 10  # visits of a kind, among which to look for one that is in view


@callback
def register(hass: HomeAssistant) -> None:
    for command in (_subscribe, _subscribe_to_visit, _search_names):
        websocket_api.async_register_command(hass, command)


@websocket_api.websocket_command({probatio.Required("type"): f"{DOMAIN}/subscribe"})
@callback
def _subscribe(hass: HomeAssistant, connection: websocket_api.ActiveConnection, message: Data) -> None:
    async def read() -> Data:
        entries = hass.config_entries.async_entries(DOMAIN, include_ignore=False, include_disabled=False)
        return {"stations": [await _overview(hass, entry) for entry in entries]}

    _feed(hass, connection, message["id"], read)


@websocket_api.websocket_command(
    {
        probatio.Required("type"): f"{DOMAIN}/visit",
        probatio.Required("station"): str,
        probatio.Required("visit"): probatio.Match(r"[\w-]+\Z"),
    }
)
@callback
def _subscribe_to_visit(hass: HomeAssistant, connection: websocket_api.ActiveConnection, message: Data) -> None:
    hass.data[NOTIFIER].clips.opened(message["visit"], connection.user.id)
    _feed(hass, connection, message["id"], partial(_visit, hass, message["station"], message["visit"]))


@websocket_api.websocket_command(
    {probatio.Required("type"): f"{DOMAIN}/names", probatio.Required("station"): str, probatio.Required("text"): str}
)
@websocket_api.async_response
async def _search_names(hass: HomeAssistant, connection: websocket_api.ActiveConnection, message: Data) -> None:
    station = connected_station(hass, message["station"])
    connection.send_result(message["id"], await station.client.get("names", q=message["text"]) if station else None)


def _feed(
    hass: HomeAssistant, connection: websocket_api.ActiveConnection, number: int, read: Callable[[], Awaitable[Data]]
) -> None:
    """Sends what `read` gives, now and whenever that changes."""
    sent: Data | None = None

    async def send() -> None:
        nonlocal sent
        if (now := await read()) != sent:
            sent = now
            connection.send_event(number, now)

    connection.send_result(number)
    refresher = Refresher(send, MIN_INTERVAL)
    task = hass.async_create_background_task(refresher.run(), f"{DOMAIN} card")
    stop_stations = async_dispatcher_connect(hass, ANY_CHANGE, refresher.request)
    stop_entries = async_dispatcher_connect(hass, SIGNAL_CONFIG_ENTRY_CHANGED, refresher.request)

    def unsubscribe() -> None:
        stop_stations()
        stop_entries()
        task.cancel()

    connection.subscriptions[number] = unsubscribe


async def _visit(hass: HomeAssistant, station_id: str, visit_id: str) -> Data:
    if (station := connected_station(hass, station_id)) is None:
        return {"missing": "offline"}
    try:
        visit = await station.client.get(visit_path(visit_id))
        flag = next((flag for flag in await _flags(station) if flag["visit"] == visit_id), None)
    except StationError as error:
        return {"missing": "gone" if isinstance(error, RefusedError) else "offline"}
    return {"entry": station.entry.entry_id, "visit": with_urls(station_id, visit), "flag": flag}


async def _overview(hass: HomeAssistant, entry: StationEntry) -> Data:
    about: Data = {"entry": entry.entry_id, "id": entry.unique_id, "name": entry.title, "visitors": None, "counts": {}}
    snoozes = _snoozes(hass, about["id"])
    if (station := connected_station(hass, about["id"])) is None:
        return about | {"alerts": [{"type": "offline"}, *snoozes]}
    counts = {key: value for key in COUNTS if (value := station.state(key).value) is not None}
    try:
        alerts = [*await _visit_alerts(station), *snoozes, *_troubles(station)]
        return about | {"alerts": alerts, "counts": counts} | await get_visitors(station, {})
    except StationError as error:
        problem = {"type": "problem", "name": entry.title, "reason": error.reason}
        kinds = station.state("intruder").attributes.get("kinds", ())
        intruders = [{"type": "intruder", "kind": kind} for kind in kinds]
        return about | {"alerts": [*intruders, *snoozes, *_troubles(station), problem]}


async def _flags(station: Station) -> list[Data]:
    if not station.state("welfare").value:
        return []
    return [with_urls(station.info.id, flag) for flag in (await station.client.get("welfare"))["flags"]]


async def _latest(station: Station, kind: str, **query: str | int) -> list[Data]:
    found = await station.client.get("visits", kind=kind, sense="sight", **query)
    return [with_urls(station.info.id, visit) for visit in found["visits"]]


async def _visit_alerts(station: Station) -> list[Data]:
    """The most urgent first."""
    alerts: list[Data] = []
    for kind in station.state("intruder").attributes.get("kinds", ()):
        in_view = [one for one in await _latest(station, kind, limit=LATEST) if one["open"] and one["intruder"]]
        # A real one is never marked as a test because a test runs beside it.
        visit = min(in_view, key=lambda one: one["test"], default=None)
        alerts.append({"type": "intruder", "kind": kind, "visit": visit})
    if flags := await _flags(station):
        alerts.append({"type": "welfare", "count": len(flags), "visit": flags[0]})
    if count := station.state("rodent_visits_tonight").value:
        real = [one for one in await _latest(station, "rodent", limit=LATEST, counted="true") if not one["sample"]]
        alerts.append({"type": "rodents", "count": count, "visit": next(iter(real), None)})
    return alerts


def _snoozes(hass: HomeAssistant, station_id: str) -> list[Data]:
    devices = dr.async_get(hass)
    return [
        {
            "type": "snooze",
            "kind": one.kind,
            "phone": one.phone,
            "name": phone.name_by_user or phone.name,
            "until": until,
        }
        for one, until in hass.data[NOTIFIER].memory.snoozes.items()
        if one.station == station_id and (phone := devices.async_get(one.phone))
    ]


def _troubles(station: Station) -> list[Data]:
    paused: list[Data] = [{"type": "paused"}] if station.state("power").value == "paused" else []
    return paused + [
        {"type": "problem", "name": device.name, "reason": without_addresses(problem.attributes["reason"])}
        for device in station.catalogue.devices.values()
        for key in ("problem", "camera_problem", "microphone_problem")
        if (problem := station.state(key, device.key)).value
    ]
