"""Names, guesses and the language, in a browser."""

import time
from dataclasses import replace

from playwright.async_api import expect

from tests.support.process import eventually
from tests.support.scripted import TIT, bout, sighting
from tests.web.browsing import button

ROBIN = "Erithacus rubecula"


async def type_over(page, label, number):
    """In Firefox, `fill` adds to a number that is there."""
    await page.get_by_label(label).press("Control+a")
    await page.keyboard.type(number)


async def test_names_guesses_and_language(api, page, default_models):
    async def show(view):
        await page.goto(f"{api.url}/?token={api.core.identity.token}#/{view}")

    async def type_name(text):
        await show(f"visits/{visit.id}")
        await button(page, "Correct").click()
        await page.get_by_role("dialog", name="What was it?").get_by_label("Species").fill(text)
        await page.keyboard.press("Enter")

    async def becomes(kind, species):
        await eventually(lambda: ((now := api.core.visit_store.get(visit.id)).kind, now.species) == (kind, species))

    await api.api("PATCH", "settings", {"place": {"latitude": 52.2, "longitude": 0.12}})
    visit, old, faint = sighting(species=TIT, strong=True), sighting(at=time.time() - 99), bout(ROBIN, time.time() - 9)
    await api.emit(visit, old, replace(faint, answer=replace(faint.answer, confidence=0.3)))
    api.core.learning.correct([old.id], "bird", "Song thrus")  # as the first release did

    await type_name("starling")
    await becomes("bird", "Sturnus vulgaris")
    await type_name("grey squirrel")
    await becomes("squirrel", None)
    await type_name("Turdus merla")
    await expect(page.get_by_role("button", name="Eurasian Blackbird")).to_be_visible()
    await button(page, "Add “Turdus merla” as a new species").click()
    await button(page, "Add it").press("Enter")
    await becomes("bird", "Turdus merla")

    await show("species")
    await button(page, "Merge into Song Thrush").click()
    await expect(page.locator(".tile", has_text="Song Thrush")).to_be_visible()
    await expect(page.get_by_text("is in no list of birds")).to_have_count(0)

    await show("guesses")
    await expect(page.locator("main")).to_contain_text("European Robin?")
    await show("visits")
    await page.get_by_label("Confidence").select_option(label="60% or less")
    await expect(page.get_by_text("No visit fits")).to_be_visible()

    await show("settings")
    form = page.locator("form", has_text="Least confidence")
    await type_over(page, "Least confidence", "60")
    await form.get_by_label("Give a species its own").fill("robin")
    await page.keyboard.press("Enter")
    await type_over(page, "European Robin (%)", "95")
    await button(form, "Save").press("Enter")
    await eventually(lambda: api.core.settings.species.min_confidence_for == {ROBIN: 0.95})
    await expect(form).to_contain_text("Saved.")
    await button(form, "Remove European Robin").press("Enter")
    await button(form, "Save").press("Enter")
    await eventually(lambda: not api.core.settings.species.min_confidence_for)
    assert api.core.settings.species.min_confidence == 0.6

    await page.get_by_label("Language").select_option(label="Deutsch")
    await button(page.locator("form", has_text="Time zone"), "Save").press("Enter")
    await expect(page.locator("h1")).to_have_text("Einstellungen")
    await page.get_by_role("link", name="Vögel").first.click()
    await expect(page.locator(".tile", has_text="Singdrossel")).to_be_visible()
