"""No slip on the page costs anything, and what is open follows the journal."""

import asyncio
import re
import time
from dataclasses import replace

from playwright.async_api import expect

from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Candidate
from ornimetrics.messages.sense import ModelStatus
from tests.support.process import eventually
from tests.support.scripted import TIT, bout, sighting
from tests.web.browsing import button, expect_refusal, forgive_late_pictures, in_both_browsers, show
from tests.web.test_page import enrol

COAL_TIT, PHONE = "Periparus ater", {"width": 360, "height": 740}


def drop_the_line():
    for task in asyncio.all_tasks():
        if task.get_name() == "WebSockets":
            task.cancel()


async def look():
    """As a person would, between two taps on one spot."""
    await asyncio.sleep(0.6)


@in_both_browsers
async def test_in_review_a_double_click_settles_one_and_each_change_is_undone_from_its_visit(api, page):
    async def checked():
        return [visit["common_name"] for visit in (await api.get("visits"))["visits"] if visit["corrected"]]

    species = (TIT, "Pica pica", None, "Parus major")
    visits = [sighting(species=one, at=time.time() - age, crops=()) for age, one in enumerate(species)]
    visits[2] = replace(visits[2], answer=replace(visits[2].answer, candidates=(Candidate(COAL_TIT, 0.45),)))
    await api.emit(*visits, elsewhere := sighting(Kind.FOX))
    await page.set_viewport_size(PHONE)
    await show(page, api, "review")
    await expect(page.locator(".tile").nth(2)).to_contain_text("Coal Tit? 45%")
    await page.locator(".tile").first.click()
    viewer = page.get_by_role("dialog", name="Visit", exact=True)
    await api.api("POST", "visits/delete", {"visits": [elsewhere.id]})
    await look()
    await button(viewer, "Confirm").dblclick(delay=200)
    await expect(viewer).to_contain_text("2 of 4")
    assert await checked() == ["Eurasian Blue Tit"]

    await button(viewer, "Delete").click()
    await expect(viewer).to_contain_text("3 of 4")
    await expect(button(viewer, "Confirm")).to_have_count(0)
    await look()
    await viewer.get_by_role("button", name="Coal Tit").click()
    await expect(viewer).to_contain_text("4 of 4")
    assert await checked() == ["Eurasian Blue Tit", "Coal Tit"]

    for words in ("You corrected this.", "You confirmed this."):
        await button(viewer, "Newer visit").click()
        await button(viewer.locator(".change", has_text=words), "Undo").press("Enter")
        await expect(viewer.locator(".change")).to_have_count(0)
    assert await checked() == []
    await expect(page).to_have_url(re.compile(f"#/visits/{visits[0].id}$"))
    await page.evaluate("history.back()")
    await expect(viewer).to_have_count(0)
    await expect(page.locator("h1")).to_have_text("To review")

    await page.goto(f"{api.url}/#/visits/{visits[1].id}")
    await expect_refusal(page, visits[1].id)
    await button(page, "Bring back").click()
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Save").click()
    assert re.fullmatch(r"Eurasian Magpie [-\d]+ [.\d]+\.jpg", (await download.value).suggested_filename)
    await button(page, "Share").click()
    await expect(page.get_by_role("dialog", name="Share")).to_contain_text("Hold the picture")
    forgive_late_pictures(page)


async def test_all_means_all_favourites_are_spared_and_the_deleted_come_back(api, page):
    async def total():
        return (await api.get("visits/count"))["total"]

    visits = [sighting(species=TIT, at=time.time() - age, crops=(), frame=None) for age in range(70)]
    await api.emit(*visits)
    await api.api("POST", "visits/favourite", {"visits": [visits[-1].id]})
    await show(page, api, "visits")
    await expect(page.locator(".total")).to_have_text("70 visits")
    for index in (0, 1):
        await page.get_by_role("checkbox").nth(index).click()
    for starred in (2, 0):
        await button(page, "Favourite").press("Enter")
        await expect(page.locator(".starred")).to_have_count(starred)
        await expect(button(page, "Favourite")).to_have_attribute("aria-pressed", "true" if starred else "false")
    await expect(button(page, "Undo")).to_have_count(2)
    await button(page, "All 70").click()
    await expect(page.get_by_role("toolbar")).to_contain_text("70 chosen")
    await button(page, "Delete").click()
    await expect(page.get_by_role("dialog", name="Delete 70 visits?")).to_contain_text("This includes 1 favourite.")
    await button(page, "Delete all but favourites").click()
    await expect(page.locator(".total")).to_have_text("1 visit")

    await page.get_by_role("link", name="Deleted").click()
    await expect(page.locator(".total")).to_have_text("69 visits")
    await page.locator(".tile").first.click()
    await button(page, "Delete for good").click()
    await button(page, "Delete").press("Enter")
    await expect(page.get_by_role("dialog")).to_contain_text("2 of 69")
    await page.keyboard.press("Escape")
    await page.get_by_role("checkbox").first.click()
    await button(page, "All 68").click()
    await expect(page.get_by_role("toolbar")).to_contain_text("68 chosen")
    await button(page, "Bring back").click()
    await expect(page.get_by_text("Nothing has been deleted")).to_be_visible()
    assert await total() == 69
    forgive_late_pictures(page)


async def test_open_views_follow_the_journal(api, page):
    def fact(name):
        return page.locator("dl div", has=page.get_by_text(name, exact=True)).locator("dd")

    await api.emit(bout(TIT, time.time() - 99), sighting(species="Pica pica", crops=()))
    await show(page, api, "species")
    await page.locator(".tile").click()
    await expect(page.get_by_role("heading", name="Best recording")).to_be_visible()
    await api.emit(*(tits := [sighting(species=TIT, crops=(), at=time.time() - 99) for _ in range(5)]))
    await expect(fact("Seen")).to_have_text("5")
    await expect(page.locator(".gallery a")).to_have_count(5)
    await expect(page.get_by_text("It mostly comes between")).to_be_visible()
    await page.locator(".tile").first.click()
    drop_the_line()
    await button(page, "Confirm").press("Enter")
    await expect(page.get_by_text("You confirmed this.")).to_be_visible()

    await page.goto(f"{api.url}/#/individuals/{enrol(api, *tits)}")
    await expect(fact("Visits")).to_have_text("5")
    await api.api("POST", "visits/delete", {"visits": [tits[0].id]})
    await expect(fact("Visits")).to_have_text("4")
    await page.goto(f"{api.url}/#/visits")
    await expect(page.get_by_label("Species", exact=True)).to_contain_text("Eurasian Magpie")

    await page.goto(f"{api.url}/#/rodents")
    await expect(page.get_by_text("None has been seen in 1 night.")).to_be_visible()
    await api.emit(sighting(Kind.RODENT))
    await expect(page.locator(".figure").first).to_have_text("1visit tonight")
    await page.get_by_label("Day of the change").fill((await api.get("rodents"))["nights"][-1]["night"])
    await expect(page.locator(".column.changed")).to_have_count(1)
    await page.get_by_label("Day of the change").press("Shift+Tab")
    await expect(page.get_by_label("Day of the change")).not_to_be_focused()
    forgive_late_pictures(page)


async def test_unsaved_work_is_not_dropped_and_messages_use_the_forms_words(api, page):
    await show(page, api, "settings")
    place = page.locator("form", has_text="Latitude")
    await page.get_by_label("Latitude").fill("52")
    await button(place, "Save").click()
    await expect(place.locator(".notice")).to_have_text("Longitude: this is required.")
    await expect_refusal(page, "settings")
    await page.get_by_role("link", name="Live").click()
    await button(page, "Discard").click()
    for name in ("Zones and masks", "Add mask", "Use a rectangle"):
        await button(page, name).press("Enter")
    for leave in (button(page, "Watch"), page.get_by_role("link", name="Today")):
        await leave.click()
        await button(page.get_by_role("dialog", name="Discard your changes?"), "Cancel").click()
    await expect(page).to_have_url(re.compile("#/live$"))
    await button(page, "Save").click()
    await eventually(lambda: api.core.settings.cameras[0].masks)

    await api.emit(ModelStatus("sound", "birdnet", "ready", 1, problem="perch cannot be used."))
    await page.get_by_role("link", name="Station").click()
    await expect(page.locator("li", has_text="cannot be used").locator(".badge")).to_have_text("Standing in")

    await button(page, "Add a camera").click()
    await page.get_by_label("Substream").click()
    await page.keyboard.type("rtsp://typed")
    for slip in (lambda: page.mouse.click(5, 5), lambda: page.keyboard.press("Escape")):
        await slip()
        await button(page.get_by_role("dialog", name="Discard your changes?"), "Cancel").press("Enter")
    await expect(page.get_by_label("Substream")).to_have_value("rtsp://typed")


async def test_identify_keeps_its_file_and_a_view_that_failed_comes_back_with_the_station(api, page, monkeypatch):
    examined = asyncio.Event()

    async def analyze(*_):
        await examined.wait()
        return ()

    monkeypatch.setattr(api.core, "analyze", analyze)
    await show(page, api, "identify")
    await page.locator("[type=file]").set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"a"})
    for name in ("Life list", "Identify"):
        await page.get_by_role("link", name=name).click()
        await expect(page.locator("h1")).to_have_text(name)
    await expect(page.get_by_text("Examining a.jpg")).to_be_visible()
    examined.set()
    await expect(page.get_by_text("No animal was found in a.jpg.")).to_be_visible()

    await page.route("**/*", lambda route: route.abort())
    drop_the_line()
    await expect(page.locator("#offline")).to_be_visible()
    await page.get_by_role("link", name="Rodents").click()
    await expect(page.get_by_text("This cannot be shown")).to_be_visible()
    await page.unroute("**/*")
    await expect(page.locator("h1")).to_have_text("Rodents")
    page.errors.clear()  # of the calls that were cut off


async def test_the_page_follows_the_stations_language_in_words_dates_and_plurals(api, page):
    await api.emit(sighting(species=TIT, strong=True, at=1_700_000_000, crops=()))
    await show(page, api, "visits")
    await api.api("PATCH", "settings", {"language": "de"})
    await expect(page.locator("h1")).to_have_text("Besuche")
    await expect(page.locator(".total")).to_have_text("1 Besuch")
    await expect(page.locator(".day")).to_have_text(re.compile(r"\w+, 1[45]\. November 2023"))
    await page.goto(f"{api.url}/#/settings")
    place = page.locator("form", has_text="Breitengrad")
    await page.get_by_label("Breitengrad").fill("52")
    await button(place, "Speichern").click()
    await expect(place.locator(".notice")).to_have_text("Längengrad: diese Angabe ist nötig.")
    await expect_refusal(page, "settings")
    await page.get_by_label("Breitengrad").fill("")
    await page.goto(f"{api.url}/#/today")
    for language, none in (("fr", "0visite d’oiseau vue"), ("fi", "0bird visits seen")):  # noqa: RUF001
        await api.api("PATCH", "settings", {"language": language})
        await expect(page.locator(".figure").first).to_have_text(none)
