"""Ornimetrics: a bird-feeder monitor."""

from homeassistant.const import CONF_TOKEN, CONF_URL, EVENT_CORE_CONFIG_UPDATE, Platform
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import ConfigEntryAuthFailed, ConfigEntryError, ConfigEntryNotReady
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from homeassistant.helpers.typing import ConfigType

from . import automations, card, feeds, handover, issues, sending, services, statistics
from .client import StationClient, StationError, TokenError
from .const import API_VERSION, DOMAIN
from .notifications.notifier import NOTIFIER, Notifier
from .station import Station, StationEntry
from .views import VisitFileView

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)
PLATFORMS = [Platform.BINARY_SENSOR, Platform.CAMERA, Platform.EVENT, Platform.IMAGE, Platform.SELECT, Platform.SENSOR]


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    hass.data[NOTIFIER] = Notifier(hass)
    await hass.data[NOTIFIER].start()
    services.register(hass)
    automations.register(hass)
    feeds.register(hass)
    hass.http.register_view(VisitFileView)
    await card.register(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: StationEntry) -> bool:
    client = _client(hass, entry)
    try:
        info = await client.info()
        if info.id != entry.unique_id:
            raise ConfigEntryNotReady(translation_domain=DOMAIN, translation_key="other_station")
        await issues.check_version(hass, entry, info)
        if info.api != API_VERSION:
            raise ConfigEntryError(translation_domain=DOMAIN, translation_key="incompatible")
        station = entry.runtime_data = Station(hass, entry, client, info)
        await handover.claim(hass, entry, client, info)
        entry.async_on_unload(handover.reclaim_duplicates(hass, entry))
        entry.async_on_unload(station.close)
        await station.connect()
    except StationError as error:
        failure = ConfigEntryAuthFailed if isinstance(error, TokenError) else ConfigEntryNotReady
        raise failure(
            translation_domain=DOMAIN,
            translation_key=error.translation_key,
            translation_placeholders=error.translation_placeholders,
        ) from error

    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    entry.async_create_background_task(hass, station.run(), f"{DOMAIN} updates")
    entry.async_on_unload(hass.bus.async_listen(EVENT_CORE_CONFIG_UPDATE, station.send_home))
    hass.data[NOTIFIER].follow(station)
    automations.follow(station)
    issues.follow(station)
    sending.follow(station)
    statistics.follow(station)
    return True


async def async_unload_entry(hass: HomeAssistant, entry: StationEntry) -> bool:
    return await hass.config_entries.async_unload_platforms(entry, PLATFORMS)


async def async_remove_entry(hass: HomeAssistant, entry: StationEntry) -> None:
    issues.clear(hass, entry)
    await automations.warn_of_removal(hass, entry)
    if notifier := hass.data.get(NOTIFIER):  # a disabled entry may be removed with the integration never set up
        await notifier.forget(str(entry.unique_id))
    await handover.give_back(hass, entry, _client(hass, entry))


def _client(hass: HomeAssistant, entry: StationEntry) -> StationClient:
    return StationClient(async_get_clientsession(hass), entry.data[CONF_URL], entry.data[CONF_TOKEN])
