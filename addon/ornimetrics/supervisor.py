"""As an add-on: takes the broker, place, time zone and language from Home Assistant, and offers it the station."""

import asyncio
import logging
import os
import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import aiohttp

from ornimetrics.core.core import Core
from ornimetrics.errors import OrnimetricsError

_LOGGER = logging.getLogger(__name__)
SHARED_FOLDERS = Path("/media"), Path("/share")  # as config.yaml maps them
INGRESS_ADDRESS = "172.30.32.2"
RETRY, REFRESH = 15.0, 600.0
NOT_READY = (aiohttp.ClientError, TimeoutError, KeyError, ValueError, OrnimetricsError)


def is_add_on() -> bool:
    return "SUPERVISOR_TOKEN" in os.environ


async def _call(method: str, path: str, body: object = None) -> dict[str, Any]:
    async with aiohttp.request(
        method,
        f"http://{os.environ.get('SUPERVISOR', 'supervisor')}{path}",
        json=body,
        headers={"Authorization": f"Bearer {os.environ['SUPERVISOR_TOKEN']}"},
        timeout=aiohttp.ClientTimeout(20),
        raise_for_status=True,
    ) as reply:
        return dict(await reply.json())


async def broker_settings() -> dict[str, Any]:
    service = (await _call("GET", "/services/mqtt"))["data"]
    url = f"{'mqtts' if service.get('ssl') else 'mqtt'}://{service['host']}:{service['port']}"
    return {"mqtt": {"url": url} | {key: service.get(key) or None for key in ("username", "password")}}


class Supervisor:
    def __init__(self, core: Core, port: int) -> None:
        self._core, self._port = core, port

    async def run(self) -> None:
        """Until it is cancelled. Add-ons start before Home Assistant, and a broker may be installed at any time."""
        await asyncio.gather(
            self._repeat("the MQTT broker", self._take_broker),
            self._repeat("the place and time zone", self._take_home),
            self._repeat("discovery", self._offer_station),
        )

    async def _repeat(self, subject: str, step: Callable[[], Awaitable[None]]) -> None:
        reported = False
        while True:
            try:
                await step()
            except NOT_READY as error:
                if not reported:
                    _LOGGER.info("Waiting for the Supervisor, for %s: %s", subject, error)
                reported = True
                await asyncio.sleep(RETRY)
            else:
                await asyncio.sleep(REFRESH)

    async def _take_broker(self) -> None:
        self._core.settings_store.set_defaults(await broker_settings())
        self._core.refresh()

    async def _take_home(self) -> None:
        config = await _call("GET", "/core/api/config")
        place = {"latitude": config["latitude"], "longitude": config["longitude"]}
        placed = {"place": place} if any(place.values()) else {}  # 0, 0 is a home that was never placed
        self._core.set_home(placed | {"time_zone": config["time_zone"]}, config.get("language"), config.get("country"))

    async def _offer_station(self) -> None:
        identity = self._core.identity
        config = {"host": socket.gethostname(), "port": self._port, "token": identity.token, "id": identity.id}
        await _call("POST", "/discovery", {"service": "ornimetrics", "config": config})
