"""Repairs: a camera that cannot see, a picture that was not sent, trouble with a model, and versions that differ."""

from collections.abc import Collection
from datetime import timedelta
from functools import partial

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers import sun
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.loader import async_get_integration

from .const import API_VERSION, DOMAIN, TRIGGERS
from .models import Info
from .redaction import without_addresses
from .station import HEALTH, Station

MIN_INTERVAL = 1.0
RECHECK_EVERY = timedelta(minutes=15)  # the sun rises with no word from the station
VERSION = "version_mismatch"
MODEL_PROBLEMS = {"model_missing": ir.IssueSeverity.ERROR, "model_fallback": ir.IssueSeverity.WARNING}


async def check_version(hass: HomeAssistant, entry: ConfigEntry, info: Info) -> None:
    ours = str((await async_get_integration(hass, DOMAIN)).version)
    if info.api == API_VERSION and info.version.split(".")[:2] == ours.split(".")[:2]:
        ir.async_delete_issue(hass, DOMAIN, _issue_id(entry, VERSION))
    else:
        severity = ir.IssueSeverity.WARNING if info.api == API_VERSION else ir.IssueSeverity.ERROR
        _raise(hass, entry, VERSION, VERSION, severity, station_version=info.version, integration_version=ours)


@callback
def follow(station: Station) -> None:
    refresher = station.follow(HEALTH, partial(_check_health, station), MIN_INTERVAL)
    station.entry.async_on_unload(async_track_time_interval(station.hass, refresher.request, RECHECK_EVERY))


@callback
def clear(hass: HomeAssistant, entry: ConfigEntry, keep: Collection[str] = ()) -> None:
    kept = {_issue_id(entry, subject) for subject in keep}
    for domain, issue in list(ir.async_get(hass).issues):
        if domain == DOMAIN and issue.startswith(entry.entry_id) and issue not in kept:
            ir.async_delete_issue(hass, DOMAIN, issue)


@callback
def note_unsent(station: Station, entity_id: str, reason: str) -> None:
    subject = f"unsent_{entity_id}"
    _raise(station.hass, station.entry, subject, "unsent", ir.IssueSeverity.WARNING, entity=entity_id, reason=reason)


@callback
def clear_unsent(station: Station, entity_id: str) -> None:
    ir.async_delete_issue(station.hass, DOMAIN, _issue_id(station.entry, f"unsent_{entity_id}"))


async def _check_health(station: Station) -> None:
    hass = station.hass
    entry = station.entry
    status = await station.client.get("status")
    keep = [VERSION, *(f"unsent_{entity_id}" for entity_id in entry.options.get(TRIGGERS, ()))]
    for key, camera in status["cameras"].items():
        # A missing model has its own repair, and the night needs none.
        excused = {"model_missing"} if sun.is_up(hass) else {"model_missing", "too_dark"}
        if not camera["can_tell"] and camera["problems"].keys() - excused:
            keep.append(f"camera_{key}")
            _raise(
                hass,
                entry,
                keep[-1],
                "camera_blind",
                ir.IssueSeverity.ERROR,
                camera=camera["name"],
                reason=without_addresses(camera["reason"]),
            )
    for code, severity in MODEL_PROBLEMS.items():
        if reason := status["problems"].get(code):
            keep.append(code)
            _raise(hass, entry, code, code, severity, reason=reason)
    clear(hass, entry, keep)


def _issue_id(entry: ConfigEntry, subject: str) -> str:
    return f"{entry.entry_id}_{subject}"


def _raise(
    hass: HomeAssistant, entry: ConfigEntry, subject: str, key: str, severity: ir.IssueSeverity, **words: str
) -> None:
    ir.async_create_issue(
        hass,
        DOMAIN,
        _issue_id(entry, subject),
        is_fixable=False,
        severity=severity,
        translation_key=key,
        translation_placeholders={"station": entry.title, **words},
    )
