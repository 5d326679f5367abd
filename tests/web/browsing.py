import asyncio
import contextlib

import aiohttp
import pytest
from aiohttp import web
from playwright.async_api import expect

from tests.support.process import free_port

TIMEOUT = 90_000  # ms, for a busy machine
PREFIX = "/api/hassio_ingress/abc123/"

in_both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox"])


async def show(page, api, view):
    await page.goto(f"{api.url}/?token={api.core.identity.token}#/{view}")
    await expect(page.locator("main[aria-busy=false] h1")).to_have_count(1)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


async def expect_refusal(page, call):
    """Takes the failed call that the test has asked for off the page's errors."""
    async with asyncio.timeout(TIMEOUT / 1000):
        while not (found := [error for error in page.errors if error.startswith("4") and call in error]):
            await asyncio.sleep(0.05)
    page.errors.remove(found[0])


def forgive_late_pictures(page):
    """A test may delete a visit while the page is still asking for its picture."""
    page.errors[:] = [error for error in page.errors if not (error.startswith("404") and "/picture" in error)]


@contextlib.asynccontextmanager
async def ingress(url, token):
    """As Home Assistant does: it takes off a prefix, vouches for the user, and serves nothing outside the prefix."""
    sockets = set()

    async def relay_socket(request, target):
        near = web.WebSocketResponse()
        await near.prepare(request)
        sockets.add(asyncio.current_task())
        async with station.ws_connect(target) as far:
            async for message in far:
                await near.send_str(message.data)
        return near

    async def relay(request):
        target = f"{url}/{request.raw_path.removeprefix(PREFIX)}"
        if request.headers.get("Upgrade") == "websocket":
            return await relay_socket(request, target)
        async with station.request(request.method, target, data=await request.read()) as reply:
            headers = {key: value for key, value in reply.headers.items() if key != "Transfer-Encoding"}
            return web.Response(status=reply.status, headers=headers, body=await reply.read())

    app, port = web.Application(), free_port()
    app.router.add_route("*", PREFIX + "{path:.*}", relay)
    runner = web.AppRunner(app, shutdown_timeout=1)
    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {token}"}) as station:
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", port).start()
        try:
            yield f"http://127.0.0.1:{port}{PREFIX}"
        finally:
            for socket in sockets:
                socket.cancel()
            await runner.cleanup()
