"""Work that follows changes, without running once for each of them."""

import asyncio
from collections.abc import Awaitable, Callable

from homeassistant.core import callback

from .client import StationError
from .const import LOGGER

RETRY = 30.0


class Refresher:
    """Runs once at the start, and again after any request. Unlike a Debouncer, it loses none that comes meanwhile."""

    def __init__(self, work: Callable[[], Awaitable[None]], min_interval: float) -> None:
        self._work = work
        self._min_interval = min_interval
        self._wanted = asyncio.Event()

    @callback
    def request(self, *_: object) -> None:
        self._wanted.set()

    async def run(self) -> None:
        while True:
            self._wanted.clear()
            try:
                await self._work()
            except StationError as error:
                LOGGER.debug("Trying again later: %s", error.reason)
                asyncio.get_running_loop().call_later(RETRY, self.request)
            await asyncio.sleep(self._min_interval)
            await self._wanted.wait()
