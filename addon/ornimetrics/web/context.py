"""What every route needs."""

import asyncio
import socket
from datetime import date
from typing import Any

import voluptuous as vol
from aiohttp import web

from ornimetrics.core.core import Core
from ornimetrics.entities.state_store import StateStore
from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal.journal import Journal

STALL_TIMEOUT = 30.0  # seconds
API_VERSION = 1
API = f"/api/v{API_VERSION}"
CORE = web.AppKey("core", Core)
STATE_STORE = web.AppKey("state_store", StateStore)
CONVERTING = web.AppKey("converting", asyncio.Lock)  # one clip at a time
STREAMS = web.AppKey("streams", set[asyncio.Task[Any]])
DAY = vol.All(
    date.fromisoformat, vol.Range(date(1900, 1, 1), date(9000, 1, 1)), msg="expected a day such as 2027-01-31"
)
SWITCH = vol.Boolean("expected true or false")
PAGE_SIZE = {vol.Optional("limit", default=50): vol.All(vol.Coerce(int), vol.Range(1, 500))}
VISITS = vol.All([str], vol.Length(1, 500), lambda visits: list(dict.fromkeys(visits)))


class ApiError(OrnimetricsError):
    """A request that fails with a status other than 400."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


async def read_json(request: web.Request, fields: dict[Any, Any] | None = None) -> dict[str, Any]:
    """The body, which is an object, checked against `fields` if they are given."""
    try:
        body = await request.json()
    except (ValueError, LookupError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise OrnimetricsError("The body must be a JSON object.")
    return body if fields is None else dict(vol.Schema(fields)(body))


def read_query(request: web.Request, fields: dict[Any, Any]) -> dict[str, Any]:
    return dict(vol.Schema(fields)(dict(request.query)))


def readable_journal(core: Core) -> Journal:
    """An empty stand-in for a journal that cannot be opened must not read as "nobody has come"."""
    if failure := core.visit_store.journal.failure:
        raise ApiError(503, f"The journal cannot be used: {failure}.")
    return core.visit_store.journal


def open_stream(request: web.Request, kind: str, limit: int) -> None:
    """Marks a request that has no end: it counts towards a limit, and is cut off when the station stops."""
    streams, task = request.app[STREAMS], asyncio.current_task()
    if sum(stream.get_name() == kind for stream in streams) >= limit:
        raise ApiError(429, f"There {'is' if limit == 1 else 'are'} already {limit} {kind}, which is the limit.")
    assert task
    # The kernel ends a connection whose reader has stopped or vanished, which would otherwise keep its place for good.
    if request.transport and (connection := request.transport.get_extra_info("socket")):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, round(STALL_TIMEOUT * 1000))
    task.set_name(kind)
    streams.add(task)
    task.add_done_callback(streams.discard)
