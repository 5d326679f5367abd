"""The actions. The station checks the values, and its reason for a refusal goes to the caller."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from typing import Any

import probatio
from homeassistant.const import ATTR_CONFIG_ENTRY_ID
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse, callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.service import async_get_config_entry
from homeassistant.util import dt as dt_util

from . import automations, sending
from .const import DOMAIN
from .models import Data
from .notifications import phone, wording
from .notifications.notifier import NOTIFIER
from .station import Station, connected_station
from .urls import with_urls
from .words import load_words

type Action = Callable[[Station, Data], Awaitable[Data]]
type AwayAction = Callable[[HomeAssistant, str, Data], Awaitable[Data]]  # has only the station's id


def _utc_time(value: object) -> str:
    moment: datetime = cv.datetime(value)
    return dt_util.as_utc(moment).isoformat()


async def _get_visits(station: Station, data: Data) -> Data:
    found = await station.client.get("visits", **data, counted="true")
    return {"visits": [with_urls(station.info.id, visit) for visit in found["visits"]], "next": found["next"]}


async def get_visitors(station: Station, _: Data) -> Data:
    rows = (await station.client.get("visitors"))["visitors"]
    return {"visitors": [with_urls(station.info.id, row["latest"]) | {"visits": row["visits"]} for row in rows]}


async def _correct_visit(station: Station, data: Data) -> Data:
    # A form sends a switch that is off, too.
    answer = {key: value for key, value in data.items() if key != "visit" and value is not False}
    return await station.client.call("POST", "corrections", {"visits": data["visit"], **answer})


async def _undo_correction(station: Station, data: Data) -> Data:
    return await station.client.call("DELETE", f"corrections/{data.pop('correction')}", query=data)


async def _reopen_welfare_flag(station: Station, data: Data) -> Data:
    return await station.client.call("POST", "welfare/reopen", data)


async def _dismiss_welfare_flag(station: Station, data: Data) -> Data:
    return await station.client.call("POST", "welfare/dismiss", data)


async def _name_individual(station: Station, data: Data) -> Data:
    named = await station.client.call("PATCH", f"individuals/{data['individual']}", {"name": data["name"]})
    return with_urls(station.info.id, named)


async def _send_test_visit(station: Station, data: Data) -> Data:
    return with_urls(station.info.id, await station.client.call("POST", "test-visit", data))


async def _send_media(station: Station, data: Data) -> Data:
    camera, time = data.get("camera"), data.get("time")
    if "file" not in data and "entity_id" in data:
        reply = await sending.send_picture(station, data["entity_id"], camera, time)
    elif "file" in data and "entity_id" not in data and camera:
        reply = await sending.send_file(station, data["file"], camera, time)
    else:
        raise ServiceValidationError(translation_domain=DOMAIN, translation_key="entity_or_file")
    return reply | {"visits": [with_urls(station.info.id, visit) for visit in reply["visits"]]}


async def _notify(station: Station, data: Data) -> Data:
    return {"sent": await station.hass.data[NOTIFIER].send(station, data)}


async def _notify_summary(hass: HomeAssistant, station_id: str, data: Data) -> Data:
    station, words = connected_station(hass, station_id), await load_words(hass)
    visitors = (await get_visitors(station, {}))["visitors"] if station else None
    await phone.push(hass, wording.summary(words, station_id, data["phone"], visitors))
    return {"sent": True}


async def _end_snooze(hass: HomeAssistant, station_id: str, data: Data) -> Data:
    notifier = hass.data[NOTIFIER]
    ended = [
        one
        for one in notifier.memory.snoozes
        if (one.station, one.phone, one.kind) == (station_id, data.get("phone", one.phone), data.get("kind", one.kind))
    ]
    for snooze in ended:
        await notifier.buttons.end_snooze(snooze)
    return {"ended": len(ended)}


def _station_event(value: object) -> Data:
    if not (isinstance(value, dict) and value.keys() >= wording.EVENT_FIELDS):
        raise probatio.Invalid("expected the attributes of one of the station's events")
    return value


_PHONE = {probatio.Required("phone"): cv.string}
_FILTERS = {
    "day": probatio.All(cv.date, lambda day: day.isoformat()),
    "since": _utc_time,
    "until": _utc_time,
    **dict.fromkeys(("kind", "species", "sense", "source", "before"), cv.string),
    **dict.fromkeys(("individual", "limit"), cv.positive_int),
}
_ANSWER = dict.fromkeys(("kind", "species"), cv.string)
_ACTIONS: dict[str, tuple[Action, dict[Any, object]]] = {
    "get_visits": (_get_visits, {**_FILTERS}),
    "get_visitors": (get_visitors, {}),
    "correct_visit": (
        _correct_visit,
        {probatio.Required("visit"): probatio.All(cv.ensure_list, [cv.string]), "not_an_animal": cv.boolean, **_ANSWER},
    ),
    "undo_correction": (_undo_correction, {probatio.Required("correction"): cv.positive_int, "visit": cv.string}),
    "reopen_welfare_flag": (_reopen_welfare_flag, {probatio.Required("visit"): cv.string}),
    "notify": (
        _notify,
        {
            **_PHONE,
            probatio.Required("event"): _station_event,
            probatio.Optional("cool_down", default=0): cv.positive_time_period,
            probatio.Optional("snooze", default={"hours": 8}): cv.positive_time_period,
            probatio.Optional("clip", default=True): cv.boolean,
            probatio.Optional("advice", default=""): cv.string,
        },
    ),
    "find_species": (
        automations.find_species,
        {probatio.Required("names"): probatio.All(cv.ensure_list, [cv.string]), "automation": cv.entity_id},
    ),
    "dismiss_welfare_flag": (_dismiss_welfare_flag, {"visit": cv.string}),
    "name_individual": (
        _name_individual,
        {probatio.Required("individual"): cv.positive_int, probatio.Required("name"): cv.string},
    ),
    "send_media": (
        _send_media,
        {
            "entity_id": cv.entity_domain(["camera", "image"]),
            "file": cv.string,
            "camera": cv.matches_regex(r"\w+\Z"),
            "time": cv.datetime,
        },
    ),
    "send_test_visit": (_send_test_visit, {"camera": cv.string, "seconds": cv.positive_float, **_ANSWER}),
}
_AWAY_ACTIONS: dict[str, tuple[AwayAction, dict[Any, object]]] = {
    "notify_summary": (_notify_summary, {**_PHONE}),
    "end_snooze": (_end_snooze, {"phone": cv.string, "kind": cv.string}),
}


async def _perform(action: Action, call: ServiceCall) -> ServiceResponse:
    data = dict(call.data)
    entry = async_get_config_entry(call.hass, DOMAIN, data.pop(ATTR_CONFIG_ENTRY_ID, None))
    return await action(entry.runtime_data, data)


async def _perform_even_if_away(action: AwayAction, call: ServiceCall) -> ServiceResponse:
    """The entry is not loaded if the station was off when Home Assistant started."""
    entry_id = call.data.get(ATTR_CONFIG_ENTRY_ID)
    entries = [one for one in call.hass.config_entries.async_entries(DOMAIN) if entry_id in {None, one.entry_id}]
    entry = entries[0] if len(entries) == 1 else async_get_config_entry(call.hass, DOMAIN, entry_id)
    return await action(call.hass, str(entry.unique_id), call.data)


@callback
def register(hass: HomeAssistant) -> None:
    handlers = {name: (partial(_perform, action), fields) for name, (action, fields) in _ACTIONS.items()}
    for name, (action, fields) in _AWAY_ACTIONS.items():
        handlers[name] = partial(_perform_even_if_away, action), fields
    for name, (handler, fields) in handlers.items():
        hass.services.async_register(
            DOMAIN,
            name,
            handler,
            probatio.Schema({ATTR_CONFIG_ENTRY_ID: cv.string, **fields}),
            SupportsResponse.ONLY if name.startswith("get_") else SupportsResponse.OPTIONAL,
        )
