import numpy as np
from playwright.async_api import expect

from ornimetrics.inference.manifest import choose
from ornimetrics.learning.lessons import Example, FittedLessons
from tests.support.scripted import TIT, scripted_station, sighting

JANUARY = 1_800_014_400
MARSH_TIT, CRESTED_TIT, GREAT_TIT, SWIFT = "Poecile palustris", "Lophophanes cristatus", "Parus major", "Apus apus"
FRANKFURT = {"place": {"latitude": 50.11, "longitude": 8.68}}


async def test_the_birds_to_expect_and_what_can_name_each(tmp_path, page):
    async def listed():
        return {one["species"]: (one["sight"], one["sound"]) for one in (await station.get("expected"))["species"]}

    async with scripted_station(tmp_path, clock=lambda: JANUARY) as station:
        assert await station.get("expected") == {"needs": "place", "species": []}
        await station.api("PATCH", "settings", FRANKFURT)
        birds = await listed()
        assert (birds[TIT], birds[MARSH_TIT]) == (("models", "models"), ("second_opinion", "models"))
        assert list(birds).index(GREAT_TIT) < list(birds).index(CRESTED_TIT)
        assert SWIFT not in birds  # it is in Africa

        rules = {"allow": [SWIFT], "block": [GREAT_TIT]}
        await station.api("PATCH", "settings", {"species": rules, "models": {"second_opinion": "off"}})
        example = Example("bird", CRESTED_TIT, np.ones((1, 1280), np.float32), choose("backbone", {}).id)
        station.core.set_lessons(FittedLessons.fit([example]))
        birds = await listed()
        assert (birds[MARSH_TIT][0], birds[CRESTED_TIT][0]) == (None, "taught")
        assert (SWIFT in birds, GREAT_TIT in birds) == (True, False)

        await station.emit(sighting(species=TIT, at=JANUARY - 60, strong=True))
        await page.set_viewport_size({"width": 360, "height": 740})
        await page.goto(f"{station.url}/?token={station.core.identity.token}#/species")
        await page.get_by_role("link", name="To expect").click()
        await expect(page.get_by_role("listitem").filter(has_text=MARSH_TIT)).to_contain_text("Must be taught by sight")
        await expect(page.get_by_role("listitem").get_by_role("link")).to_have_text("Eurasian Blue Tit")
        assert await page.evaluate("document.documentElement.scrollWidth") <= 360

        await station.api("PATCH", "settings", {"species": {"use_range": False}})
        await page.reload()
        await expect(page.get_by_text("The range model is turned off.")).to_be_visible()
        await page.close()
