#!/usr/bin/env python
"""Starts Debian's Firefox for Playwright, and relays WebDriver BiDi between them.

Playwright always sets a colour scheme, with a command that Firefox ESR does not have yet. That one is answered here.
"""

import asyncio
import json
import sys

import aiohttp
from aiohttp import web

LISTENING = "WebDriver BiDi listening on "
LACKING = "emulation.setMediaFeaturesOverride"


async def relay(request, address):
    near = web.WebSocketResponse(max_msg_size=0)
    await near.prepare(request)
    async with aiohttp.ClientSession() as session, session.ws_connect(address + request.path, max_msg_size=0) as far:

        async def replies():
            async for message in far:
                await near.send_str(message.data)

        answering = asyncio.create_task(replies())
        async for message in near:
            if (command := json.loads(message.data))["method"] == LACKING:
                await near.send_json({"type": "success", "id": command["id"], "result": {}})
            else:
                await far.send_str(message.data)
        answering.cancel()
    return near


async def main():
    firefox = await asyncio.create_subprocess_exec("firefox-esr", *sys.argv[1:], stderr=asyncio.subprocess.PIPE)
    async for line in firefox.stderr:
        if (text := line.decode(errors="replace")).startswith(LISTENING):
            address = text.removeprefix(LISTENING).strip()
            runner = web.ServerRunner(web.Server(lambda request, to=address: relay(request, to)))
            await runner.setup()
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            text = f"{LISTENING}ws://127.0.0.1:{runner.addresses[0][1]}\n"
        sys.stderr.write(text)
    await firefox.wait()


if __name__ == "__main__":
    asyncio.run(main())
