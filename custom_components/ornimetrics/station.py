"""One station, as Home Assistant knows it: kept up to date through its WebSocket."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from aiohttp import ClientWebSocketResponse, WSMsgType
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect, async_dispatcher_send

from .client import StationClient, StationError, TokenError
from .const import ANY_CHANGE, DOMAIN, LOGGER, STATION
from .devices import sync_registries
from .models import Catalogue, Data, Info, State
from .refresher import Refresher
from .urls import with_urls

type StationEntry = ConfigEntry[Station]

RECONNECT_AFTER = 3.0

# What can be listened to, besides an entity's unique id.
CONNECTION, CATALOGUE, JOURNAL, HEALTH = "connection", "catalogue", "journal", "health"
VISIT = "visit"  # with the id of a visit that was added, changed or deleted, and the visit if it is still there
ANSWERS = "answers"  # one from a phone waits to be passed on


class Station:
    def __init__(self, hass: HomeAssistant, entry: StationEntry, client: StationClient, info: Info) -> None:
        self.hass, self.entry = hass, entry
        self.client, self.info = client, info
        self.catalogue = Catalogue()
        self.states: dict[str, State] = {}
        self.connected = False
        self._socket: ClientWebSocketResponse | None = None

    def state(self, key: str, device: str = STATION) -> State:
        return self.states.get(f"{self.info.id}_{device}_{key}", State())

    @callback
    def listen(self, topic: str, listener: Callable[..., Any]) -> CALLBACK_TYPE:
        return async_dispatcher_connect(self.hass, f"{DOMAIN}_{self.entry.entry_id}_{topic}", listener)

    @callback
    def notify(self, topic: str, *arguments: object) -> None:
        async_dispatcher_send(self.hass, f"{DOMAIN}_{self.entry.entry_id}_{topic}", *arguments)

    @callback
    def follow(self, topic: str, work: Callable[[], Awaitable[None]], min_interval: float) -> Refresher:
        """Does the work in the background: now, after each change of the topic, and when the station returns."""

        async def work_if_connected() -> None:
            if self.connected:
                await work()

        refresher = Refresher(work_if_connected, min_interval)
        for cause in dict.fromkeys((topic, CONNECTION)):
            self.entry.async_on_unload(self.listen(cause, refresher.request))
        self.entry.async_create_background_task(self.hass, refresher.run(), f"{DOMAIN} {topic}")
        return refresher

    async def send_home(self, *_: object) -> None:
        config = self.hass.config
        home: Data = {"time_zone": config.time_zone, "language": config.language, "country": config.country}
        if config.latitude or config.longitude:  # 0, 0 is a home that was never placed
            home["place"] = {"latitude": config.latitude, "longitude": config.longitude}
        try:
            await self.client.call("PUT", "home", home)
        except StationError as error:
            LOGGER.warning("%s has not taken the place, time zone and language: %s", self.entry.title, error.reason)

    async def connect(self) -> None:
        await self.send_home()
        self._socket, hello = await self.client.connect()
        self.states = {key: self._parse_state(state) for key, state in hello["states"].items()}
        self._set_catalogue(hello["catalogue"])
        self._set_connected(connected=True)

    async def close(self) -> None:
        if self._socket:
            await self._socket.close()

    async def run(self) -> None:
        """Until it is cancelled, or the entry has to be set up again."""
        while self._socket:
            async for message in self._socket:
                if message.type is WSMsgType.TEXT:
                    try:
                        self._receive(message.json())
                    except KeyError, TypeError, ValueError:  # one bad message must not end all alerts
                        LOGGER.exception("A message from %s was not understood", self.entry.title)
            LOGGER.warning("%s is unavailable", self.entry.title)
            self._socket = None
            self._set_connected(connected=False)
            await self._reconnect()
        self.hass.config_entries.async_schedule_reload(self.entry.entry_id)

    async def _reconnect(self) -> None:
        """Gives up if the station has another token, version or owner, all of which setting up deals with."""
        while True:
            await asyncio.sleep(RECONNECT_AFTER)
            with suppress(StationError):
                try:
                    info = await self.client.info()
                except TokenError:
                    return
                if (info.id, info.version, info.owner) == (self.info.id, self.info.version, "integration"):
                    await self.connect()
                    LOGGER.info("%s is back", self.entry.title)
                return

    def _receive(self, message: Data) -> None:
        match message["type"]:
            case "catalogue":
                self._set_catalogue(message["catalogue"])
                self.notify(JOURNAL)  # its names may be in another language now
            case "state":
                key = message["entity"]
                self.states[key] = self._parse_state(message)
                self.notify(key)
                if key.endswith("problem"):
                    self.notify(HEALTH)
            case "event":
                data = with_urls(self.info.id, message["data"])
                self.notify(f"{message['entity']}_event", message["event_type"], data)
            case "visit":
                self.notify(VISIT, message["visit"]["visit"], message["visit"])
                self.notify(JOURNAL)
            case "deleted":
                for visit_id in message["visits"]:
                    self.notify(VISIT, visit_id, None)
                self.notify(JOURNAL)
            case "imported" | "day":
                self.notify(JOURNAL)
        async_dispatcher_send(self.hass, ANY_CHANGE)

    def _parse_state(self, data: Data) -> State:
        return State(data["value"], with_urls(self.info.id, data["attributes"]))

    def _set_catalogue(self, data: Data) -> None:
        self.catalogue = Catalogue.parse(data)
        sync_registries(self.hass, self.entry, self.info, self.catalogue)
        self.notify(CATALOGUE)
        self.notify(HEALTH)

    def _set_connected(self, *, connected: bool) -> None:
        self.connected = connected
        self.notify(CONNECTION)
        async_dispatcher_send(self.hass, ANY_CHANGE)


def loaded_stations(hass: HomeAssistant) -> dict[str, Station]:
    """By their ids."""
    return {
        entry.runtime_data.info.id: entry.runtime_data for entry in hass.config_entries.async_loaded_entries(DOMAIN)
    }


def connected_station(hass: HomeAssistant, station_id: str) -> Station | None:
    station = loaded_stations(hass).get(station_id)
    return station if station and station.connected else None
