"""What the blueprints' automations need to know, and what their owner needs to know about them."""

from functools import partial
from pathlib import PurePosixPath

from homeassistant.components import persistent_notification
from homeassistant.components.automation import automations_with_device, blueprint_in_automation
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import ATTR_DEVICE_ID
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.start import async_at_started

from .const import DOMAIN, STATION
from .models import Data
from .notifications.notifier import NOTIFIER
from .station import CONNECTION, Station
from .urls import with_urls
from .words import load_words

CONNECTED = f"{DOMAIN}_connected"
MIN_INTERVAL = 1.0
NOTIFYING_BLUEPRINTS = {"rodent_alert", "welfare", "species"}


@callback
def register(hass: HomeAssistant) -> None:
    @callback
    def forget_names(event: Event[er.EventEntityRegistryUpdatedData]) -> None:
        if event.data["action"] == "remove" and event.data["entity_id"].startswith("automation."):
            ir.async_delete_issue(hass, DOMAIN, _names_issue(event.data["entity_id"]))

    hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, forget_names)


@callback
def follow(station: Station) -> None:
    @callback
    def start(_: object) -> None:  # automations hear nothing earlier
        station.follow(CONNECTION, partial(_announce_connection, station), MIN_INTERVAL)

    station.entry.async_on_unload(async_at_started(station.hass, start))


async def _announce_connection(station: Station) -> None:
    """With the newest open welfare flag, whose own event may have fallen in the outage."""
    # Read first, as answers that had to wait are being passed on just now.
    answered = {button.visit for button in station.hass.data[NOTIFIER].memory.waiting}
    flag = next((one for one in (await station.client.get("welfare"))["flags"] if one["visit"] not in answered), None)
    event = flag and with_urls(station.info.id, flag) | {"event": "welfare_alert", "event_type": flag["cause"]}
    station.hass.bus.async_fire(
        CONNECTED, {ATTR_DEVICE_ID: _station_device(station.hass, station.entry), "flag": event}
    )


async def find_species(station: Station, data: Data) -> Data:
    """A name that means no bird would never fire, so an automation that asks gets a repair."""
    species, unknown = [], {}
    for name in filter(None, map(str.strip, data["names"])):
        found = await station.client.get("names/resolve", name=name[:100])
        if found["species"]:
            species.append(found["species"])
        else:
            unknown[name] = [one["label"] for one in found["suggestions"] if one["species"]]
    if automation := data.get("automation"):
        await _report_names(station.hass, automation, unknown)
    return {"species": species, "unknown": unknown}


async def _report_names(hass: HomeAssistant, automation: str, unknown: dict[str, list[str]]) -> None:
    if not unknown:
        ir.async_delete_issue(hass, DOMAIN, _names_issue(automation))
        return
    words, state = await load_words(hass), hass.states.get(automation)
    lines = [
        f"- {_plain(name)} {words('did_you_mean', names=', '.join(like)) if like else ''}".rstrip()
        for name, like in unknown.items()
    ]
    ir.async_create_issue(
        hass,
        DOMAIN,
        _names_issue(automation),
        is_fixable=False,
        severity=ir.IssueSeverity.WARNING,
        translation_key="unknown_species",
        translation_placeholders={"automation": state.name if state else automation, "names": "\n".join(lines)},
    )


async def warn_of_removal(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Alerts that stop must not stop in silence."""
    stopped = [
        state.name
        for automation in automations_with_device(hass, _station_device(hass, entry) or "")
        if PurePosixPath(blueprint_in_automation(hass, automation) or "").stem in NOTIFYING_BLUEPRINTS
        and (state := hass.states.get(automation))
    ]
    if stopped:
        words = await load_words(hass)
        message = words("removed_why", automations=", ".join(map(_plain, sorted(stopped))))
        persistent_notification.async_create(hass, message, words("removed", station=entry.title))


def _station_device(hass: HomeAssistant, entry: ConfigEntry) -> str | None:
    identifier = DOMAIN, f"{DOMAIN}_{entry.unique_id}_{STATION}"
    device = dr.async_get(hass).async_get_device_by_identifier(identifier, entry.entry_id)
    return device.id if device else None


def _names_issue(automation: str) -> str:
    return f"unknown_species_{automation}"


def _plain(text: str) -> str:
    """A user's text, where Home Assistant reads Markdown."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"
