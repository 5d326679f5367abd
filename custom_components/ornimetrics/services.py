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

from . import sending
from .const import DOMAIN
from .models import Data
from .station import Station
from .urls import with_urls

type Action = Callable[[Station, Data], Awaitable[Data]]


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


async def _perform(action: Action, call: ServiceCall) -> ServiceResponse:
    data = dict(call.data)
    entry = async_get_config_entry(call.hass, DOMAIN, data.pop(ATTR_CONFIG_ENTRY_ID, None))
    return await action(entry.runtime_data, data)


@callback
def register(hass: HomeAssistant) -> None:
    for name, (action, fields) in _ACTIONS.items():
        hass.services.async_register(
            DOMAIN,
            name,
            partial(_perform, action),
            probatio.Schema({ATTR_CONFIG_ENTRY_ID: cv.string, **fields}),
            SupportsResponse.ONLY if name.startswith("get_") else SupportsResponse.OPTIONAL,
        )
