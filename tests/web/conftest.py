import asyncio
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.scripted import scripted_station
from tests.web.browsing import TIMEOUT

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture
async def api(tmp_path):
    # The station's task group must be left by the task that entered it.
    ready, done = asyncio.Future(), asyncio.Event()

    async def run():
        async with scripted_station(tmp_path) as station:
            ready.set_result(station)
            await done.wait()

    task = asyncio.create_task(run())
    yield await ready
    done.set()
    await task


@pytest.fixture
async def page():
    """A tab of Chromium. The test fails if `page.errors` holds anything from its console at the end."""
    if (chromium := shutil.which("chromium")) is None:
        pytest.skip("needs chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
        tab = await browser.new_page(viewport={"width": 1280, "height": 900}, locale="en-GB")
        tab.set_default_timeout(TIMEOUT)
        expect.set_options(timeout=TIMEOUT)
        errors = tab.errors = []
        tab.on("console", lambda said: said.type == "error" and errors.append(f"{said.text} {said.location['url']}"))
        tab.on("pageerror", lambda error: errors.append(str(error)))
        yield tab
        await browser.close()
    assert errors == []
