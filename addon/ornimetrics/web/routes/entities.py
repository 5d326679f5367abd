"""The catalogue, its states and commands, and the WebSocket that pushes changes."""

import asyncio
import contextlib

import voluptuous as vol
from aiohttp import web

from ornimetrics.mqtt.board import Message
from ornimetrics.web.context import API, BOARD, open_stream, read_json

routes = web.RouteTableDef()
MOST_SOCKETS, LONGEST_BACKLOG = 50, 1000


@routes.get(f"{API}/catalogue")
async def catalogue(request: web.Request) -> web.StreamResponse:
    return web.json_response(request.app[BOARD].catalogue.describe())


@routes.get(f"{API}/states")
async def states(request: web.Request) -> web.StreamResponse:
    return web.json_response(request.app[BOARD].snapshot())


@routes.put(f"{API}/states/{{entity}}")
async def command(request: web.Request) -> web.StreamResponse:
    body = await read_json(request, {vol.Required("value"): str})
    request.app[BOARD].command(request.match_info["entity"], body["value"])
    return await states(request)


@routes.get(f"{API}/ws")
async def updates(request: web.Request) -> web.StreamResponse:
    """Starts with all states. Nothing is replayed, so a client that returns gets no old event."""
    open_stream(request, "WebSockets", MOST_SOCKETS)
    board, socket = request.app[BOARD], web.WebSocketResponse(heartbeat=20, max_msg_size=1024, compress=False)
    await socket.prepare(request)
    backlog: asyncio.Queue[Message] = asyncio.Queue()
    backlog.put_nowait({"type": "hello", "catalogue": board.catalogue.describe()} | board.snapshot())

    def enqueue(message: Message) -> None:
        if backlog.qsize() < LONGEST_BACKLOG:
            backlog.put_nowait(message)
        elif request.transport:
            request.transport.abort()

    async def push() -> None:
        with contextlib.suppress(ConnectionError):
            while True:
                await socket.send_json(await backlog.get())

    is_integration = request.query.get("client") == "integration"
    stop_listening, pushing = board.messages.listen(enqueue), asyncio.create_task(push())
    board.integrations += is_integration
    try:
        async for _ in socket:
            pass  # reading answers pings, and notices the end
    finally:
        board.integrations -= is_integration
        stop_listening()
        pushing.cancel()
    return socket
