"""A new user's first hour, with the real station, models, RTSP and browser."""

import contextlib
import csv
import re

import pytest
from playwright.async_api import expect

from ornimetrics.capture.sample import HEIGHT, WIDTH, sample_footage
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch
from tests.support.process import free_port
from tests.support.rtsp import Publisher
from tests.web.browsing import button, expect_refusal, ingress

pytestmark = pytest.mark.usefixtures("default_models")


async def add_camera(page, source):
    await button(page, "Add your camera").click()
    dialog = page.get_by_role("dialog")
    await dialog.get_by_label("Address").fill(f"rtsp://admin:s3cr#t@127.0.0.1:{free_port()}/main")
    await button(dialog, "Test").click()
    await expect(dialog).to_contain_text("The connection was refused")
    await expect(dialog).not_to_contain_text("s3cr")
    await expect_refusal(page, "cameras/try")
    await dialog.get_by_label("Address").fill(source)
    await button(dialog, "Test").click()
    await expect(dialog.get_by_alt_text("A frame from the camera")).to_have_js_property("naturalWidth", WIDTH)
    await button(dialog, "Add camera").click()
    await expect(page.get_by_text("Working", exact=True)).to_be_visible()


async def correct_first_visit(page):
    await page.get_by_role("link", name="Today").click()
    await page.locator(".tile").filter(has_not_text="Here now").last.click()
    await expect(page.locator("video")).to_have_js_property("videoWidth", WIDTH)
    await button(page, "Correct").click()
    await page.get_by_label("Species").fill("willow tit")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("heading", name="Willow Tit")).to_be_visible()
    await expect(page.get_by_role("dialog")).to_have_count(1)  # the name may change before the picker has closed
    await page.keyboard.press("Escape")
    await expect(page.locator(".faces")).to_contain_text("Willow Tit")


async def draw_zone(page, corners):
    await page.get_by_role("link", name="Live").click()
    picture = page.get_by_alt_text("What Feeder sees")
    await expect(picture).to_be_visible()
    await button(page, "Focus aid").click()
    await expect(page.get_by_text(re.compile(r"Birds are about \d+ pixels long"))).to_be_visible()
    await expect(page.locator(".loupe img")).to_have_js_property("naturalWidth", 480)
    await button(page, "Zones and masks").click()
    await button(page, "Add zone").click()
    frame = await picture.bounding_box()
    for x, y in corners:
        await page.mouse.click(frame["x"] + x * frame["width"], frame["y"] + y * frame["height"])
    await button(page, "Finish shape").click()
    await button(page, "Save").click()
    await expect(page.get_by_text("Zones and masks saved.")).to_be_visible()


@pytest.mark.parametrize("behind_a_prefix", [False, True], ids=["on its own", "behind a prefix"])
async def test_first_run_a_correction_a_zone_and_an_export(station, rtsp, page, behind_a_prefix):
    photo, corners = fetch(choose("sample", {}))["photo"], [(0.2, 0.2), (0.9, 0.25), (0.5, 0.9)]
    station.start()
    async with contextlib.AsyncExitStack() as stack:
        feeder = stack.enter_context(Publisher(rtsp.url("feeder"), (WIDTH, HEIGHT)))
        address = f"{station.url}/?token={station.token}"
        if behind_a_prefix:
            address = await stack.enter_async_context(ingress(station.url, station.token))
        stack.push_async_callback(page.close)
        await page.goto(address)
        await page.locator("input[type=file]").set_input_files(photo)
        await expect(page.locator("article").first).to_contain_text(re.compile("chickadee", re.IGNORECASE))

        await add_camera(page, rtsp.url("feeder"))
        feeder.play(sample_footage(photo))
        await correct_first_visit(page)
        await draw_zone(page, corners)
        (zone,) = station.get("settings")["settings"]["cameras"][0]["zones"]
        assert zone == [pytest.approx(corner, abs=0.01) for corner in corners]

        await page.get_by_role("link", name="Station").click()
        await page.get_by_role("link", name="Export").click()
        async with page.expect_download() as download:
            await button(page, "Download").click()
        saved = await (await download.value).path()
        rows = list(csv.DictReader(saved.read_text(encoding="utf-8-sig").splitlines()))
        assert [(row["common_name"], row["source"]) for row in rows if row["checked"] == "true"] == [
            ("Willow Tit", "Feeder")
        ]
