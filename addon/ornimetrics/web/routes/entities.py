"""The catalogue, its states and commands, and the WebSocket that pushes changes."""

import asyncio
import contextlib

import voluptuous as vol
from aiohttp import web

from ornimetrics.entities.state_store import Message
from ornimetrics.web.context import API, STATE_STORE, open_stream, read_json

routes = web.RouteTableDef()
MAX_SOCKETS, MAX_BACKLOG = 50, 1000


@routes.get(f"{API}/catalogue")
async def catalogue(request: web.Request) -> web.StreamResponse:
    return web.json_response(request.app[STATE_STORE].catalogue.describe())


@routes.get(f"{API}/states")
async def states(request: web.Request) -> web.StreamResponse:
    return web.json_response(request.app[STATE_STORE].all_states())


@routes.put(f"{API}/states/{{entity}}")
async def command(request: web.Request) -> web.StreamResponse:
    body = await read_json(request, {vol.Required("value"): str})
    request.app[STATE_STORE].command(request.match_info["entity"], body["value"])
    return await states(request)


@routes.get(f"{API}/ws")
async def updates(request: web.Request) -> web.StreamResponse:
    """Starts with all states. Nothing is replayed, so a client that returns gets no old event."""
    open_stream(request, "WebSockets", MAX_SOCKETS)
    state_store = request.app[STATE_STORE]
    socket = web.WebSocketResponse(heartbeat=20, max_msg_size=1024, compress=False)
    await socket.prepare(request)
    backlog: asyncio.Queue[Message] = asyncio.Queue()
    backlog.put_nowait({"type": "hello", "catalogue": state_store.catalogue.describe()} | state_store.all_states())

    def enqueue(message: Message) -> None:
        if backlog.qsize() < MAX_BACKLOG:
            backlog.put_nowait(message)
        elif request.transport:
            request.transport.abort()

    async def push() -> None:
        with contextlib.suppress(ConnectionError):
            while True:
                await socket.send_json(await backlog.get())

    is_integration = request.query.get("client") == "integration"
    stop_listening, pushing = state_store.messages.listen(enqueue), asyncio.create_task(push())
    if is_integration:
        state_store.integrations += 1
    try:
        async for _ in socket:
            pass  # reading answers pings, and notices the end
    finally:
        if is_integration:
            state_store.integrations -= 1
        stop_listening()
        pushing.cancel()
    return socket
