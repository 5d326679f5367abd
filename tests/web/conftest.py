import asyncio
import os
import shutil
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.scripted import scripted_station
from tests.web.browsing import TIMEOUT

PROGRAMS = {"chromium": "chromium", "firefox": "firefox-esr"}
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
def browser():
    return os.environ.get("TEST_BROWSER", "chromium")


@pytest.fixture
async def page(browser):
    """A tab. The test fails if `page.errors` holds a failed call, or anything from its console, at the end."""
    if (program := shutil.which(PROGRAMS[browser])) is None:
        pytest.skip(f"needs {PROGRAMS[browser]}")
    async with async_playwright() as playwright:
        if browser == "firefox":  # that channel speaks WebDriver BiDi, so it needs no patched build
            running = await playwright.firefox.launch(
                executable_path=Path(__file__).with_name("firefox.py"), channel="moz-firefox"
            )
        else:
            running = await playwright.chromium.launch(executable_path=program, args=QUIET)
        tab = await running.new_page(viewport={"width": 1280, "height": 900}, locale="en-GB")
        tab.set_default_timeout(TIMEOUT)
        expect.set_options(timeout=TIMEOUT)
        errors = tab.errors = []

        def note(said):
            if said.type == "error" and "status of" not in said.text:  # only Chromium logs failed calls
                errors.append(f"{said.text} {said.location['url']}")

        tab.on("console", note)
        tab.on("response", lambda reply: reply.status >= 400 and errors.append(f"{reply.status} {reply.url}"))
        tab.on("pageerror", lambda error: errors.append(str(error)))
        yield tab
        await running.close()
    assert errors == []
