"""A station's HTTP API and WebSocket."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from io import BytesIO
from typing import BinaryIO

import aiohttp
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError

from .const import API_VERSION, DOMAIN
from .models import Data, Info, Species

TIMEOUT = 20.0
HEARTBEAT = 20.0


class StationError(HomeAssistantError):
    """The station cannot be reached, or cannot answer now."""

    key = "cannot_connect"

    def __init__(self, reason: str, status: int = HTTPStatus.BAD_GATEWAY) -> None:
        super().__init__(
            translation_domain=DOMAIN, translation_key=self.key, translation_placeholders={"reason": reason}
        )
        self.reason, self.status = reason, status


class NotAStationError(StationError):
    key = "not_a_station"


class TokenError(StationError):
    key = "invalid_auth"


class RefusedError(StationError, ServiceValidationError):
    """The station has understood, and says why not."""

    key = "refused"


class StationClient:
    def __init__(self, session: aiohttp.ClientSession, url: str, token: str) -> None:
        self._session, self._base = session, f"{url}/api/v{API_VERSION}/"
        self._login = {"Authorization": f"Bearer {token}"}

    @asynccontextmanager
    async def open(
        self,
        method: str,
        path: str,
        body: Data | None = None,
        *,
        query: Data | None = None,
        headers: Mapping[str, str] | None = None,
        content: bytes | BinaryIO | None = None,
        timeout: float = TIMEOUT,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """A reply that is not an error. `timeout` is the longest silence, so a stream may last."""
        try:
            async with self._session.request(
                method,
                self._base + path,
                json=body,
                data=BytesIO(content) if isinstance(content, bytes) else content,
                params=query,
                headers={**(headers or {}), **self._login},
                timeout=aiohttp.ClientTimeout(connect=TIMEOUT, sock_read=timeout),
                allow_redirects=False,
            ) as reply:
                if not reply.ok:
                    raise await _failure(reply)
                yield reply
        except (aiohttp.ClientError, TimeoutError) as error:
            raise StationError(str(error) or type(error).__name__) from error

    async def call(
        self, method: str, path: str, body: Data | None = None, *, query: Data | None = None, timeout: float = TIMEOUT
    ) -> Data:
        async with self.open(method, path, body, query=query, timeout=timeout) as reply:
            return dict(await reply.json())

    async def get(self, path: str, **query: str | int) -> Data:
        return await self.call("GET", path, query=query)

    async def read(self, path: str, **query: str | int) -> bytes:
        async with self.open("GET", path, query=query) as reply:
            return await reply.read()

    async def info(self) -> Info:
        try:
            return Info.parse(await self.get("info"))
        except (RefusedError, TypeError, ValueError) as error:
            raise NotAStationError(type(error).__name__) from error

    async def species(self) -> list[Species]:
        return [Species.parse(one) for one in (await self.get("species"))["species"]]

    async def hand_over(self, owner: str) -> None:
        await self.call("PUT", "handover", {"owner": owner})

    async def own_address(self) -> str:
        """Home Assistant's, on the way to the station. Unlike a plain request, a WebSocket keeps its connection."""
        socket, _ = await self.connect("setup")
        async with socket:
            return str(socket.get_extra_info("sockname")[0])

    async def connect(self, client: str = "integration") -> tuple[aiohttp.ClientWebSocketResponse, Data]:
        """The WebSocket, and its first message."""
        socket = None
        try:
            socket = await self._session.ws_connect(
                f"{self._base}ws?client={client}", headers=self._login, heartbeat=HEARTBEAT
            )
            return socket, await socket.receive_json(timeout=TIMEOUT)
        except (aiohttp.ClientError, TimeoutError, TypeError) as error:
            if socket:
                await socket.close()
            # Not the error's own text, which may hold the request's headers.
            raise StationError(f"WebSocket: {type(error).__name__}.") from None


async def _failure(reply: aiohttp.ClientResponse) -> StationError:
    reason = f"HTTP {reply.status} {reply.reason}."
    with suppress(aiohttp.ClientError, ValueError, KeyError, TypeError):
        reason = (await reply.json())["error"]
    if reply.status == HTTPStatus.UNAUTHORIZED:
        return TokenError(reason)  # 401 must not reach a phone, which would take it for its own login
    return (RefusedError if reply.status < HTTPStatus.INTERNAL_SERVER_ERROR else StationError)(reason, reply.status)
