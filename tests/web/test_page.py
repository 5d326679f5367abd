"""The views in a browser, on a station whose visits the test decides."""

import re
import time

import pytest
from playwright.async_api import expect

from ornimetrics.inference import hailo_probe
from ornimetrics.inference.manifest import choose
from ornimetrics.journal import individuals
from ornimetrics.kinds import DEFAULT_INTRUDERS, Kind
from ornimetrics.messages.sense import ModelStatus
from ornimetrics.messages.sight import CameraReport, Clip, Motionless, Phase
from tests.history.files import bird_db
from tests.support.process import eventually
from tests.support.scripted import TIT, bout, near_miss, sighting
from tests.web.browsing import button, expect_refusal, forgive_late_pictures, show

VIEWS = """today live visits review guesses near-misses deleted species expected individuals identify rodents setup
    settings system import export""".split()  # noqa: SIM905
MARKUP = "<img src=x onerror=alert(1)>" + "W" * 32
# A label takes the taps for its box, and a link in a sentence has the sentence around it.
SMALL_TARGETS = """[...document.querySelectorAll("button, .button, nav a, select, summary, label:has(input)")]
    .filter((one) => one.checkVisibility() && !one.closest(".unseen"))
    .filter((one) => Math.min(one.offsetWidth, one.offsetHeight) < 44).map((one) => one.outerHTML)"""


def enrol(api, *visits):
    journal = api.core.visit_store.journal
    individual = individuals.enrol(journal, TIT)
    with journal.database as database:
        database.executemany("UPDATE visits SET individual = ? WHERE id = ?", [(individual, one.id) for one in visits])
    return individual


@pytest.mark.parametrize(("browser", "language"), [("chromium", "en"), ("firefox", "de")])
async def test_every_view_fits_a_phone_empty_and_full_and_shows_names_as_text(api, page, language):
    async def walk(views):
        for view in views:
            await page.evaluate(
                "view => { document.querySelector('main').ariaBusy = true; location.hash = view }", f"#/{view}"
            )
            await expect(page.locator("main[aria-busy=false] h1")).to_have_count(1)
            assert await page.evaluate("document.documentElement.scrollWidth") <= 360, view
            assert await page.evaluate(SMALL_TARGETS) == [], view
            assert await page.locator("img[src=x]").count() == 0
            assert not re.search("undefined|null|false|NaN|object Object", await page.inner_text("main")), view

    await page.set_viewport_size({"width": 360, "height": 740})
    await api.api("PATCH", "settings", {"language": language})
    await show(page, api, "export")
    await walk(VIEWS)
    await api.api("PATCH", "settings", {"cameras": [{"id": "feeder", "name": MARKUP, "source": "rtsp://127.0.0.1:9"}]})
    tit = sighting(species=TIT, strong=True, crops=())
    await api.emit(tit, sighting(), sighting(Kind.RODENT), sighting(Kind.PERSON, picture=None), bout(TIT, time.time()))
    await api.emit(near_miss(Kind.POULTRY, MARKUP))
    individual = enrol(api, tit)
    await api.api("PATCH", f"individuals/{individual}", {"name": MARKUP})
    details = [f"visits/{tit.id}", f"species/{TIT}", "rodents?around=2026-01-01", f"individuals/{individual}"]
    await walk(VIEWS + details)
    await expect(page.locator("h1")).to_have_text(MARKUP)


async def test_today_follows_visits_alerts_and_flags_as_they_come(api, page):
    await show(page, api, "today")
    await expect(page.get_by_text("No visitor yet today")).to_be_visible()
    await api.emit(ModelStatus("backbone", "efficientnetv2-s", "downloading", 0.42))
    await expect(page.get_by_text("Downloading “Backbone”: 42%")).to_be_visible()
    still = sighting(species=TIT, phase=Phase.IDENTIFIED)
    await api.emit(still, Motionless(still.id, "feeder", time.time(), 3600), sighting(Kind.RODENT))
    await expect(page.locator(".tile")).to_have_count(2)
    await expect(page.locator(".hero")).to_contain_text("Eurasian Blue Tit")
    await expect(page.locator(".face")).to_contain_text("Eurasian Blue Tit")
    alerts = page.locator(".alerts")
    await expect(alerts.locator("summary")).to_contain_text(re.compile("Rodent .*Blue Tit: have a look"))
    assert (await alerts.bounding_box())["height"] == 44
    await button(page, "Dismiss alerts").dblclick(delay=150)
    await expect(alerts).not_to_contain_text("Rodent")
    await expect(page.locator(".toast")).to_have_count(1)
    await page.reload()
    await alerts.locator("summary").click()
    await expect(alerts).not_to_contain_text("Rodent")
    await expect(page.get_by_text("It has not moved for 60 minutes.")).to_be_visible()
    await button(page, "Looks fine").click()
    await expect(alerts.get_by_text("have a look")).to_have_count(0)
    assert (await api.get("welfare"))["flags"] == []
    await api.api("POST", "corrections", {"visits": [still.id], "not_an_animal": True}, 201)
    await expect(page.locator(".tile, .hero, .face")).to_have_count(1)


async def test_many_visits_are_corrected_undone_starred_filtered_and_deleted(api, page):
    await api.emit(*(sighting(species=TIT, at=time.time() - age) for age in range(65)))
    await show(page, api, "visits")
    tiles, boxes = page.locator(".tile"), page.get_by_role("checkbox")
    await button(page, "Show more").click()
    await expect(tiles).to_have_count(65)
    await boxes.nth(0).click()
    await boxes.nth(2).click(modifiers=["Shift"])
    await button(page, "Correct").click()
    await button(page, "Squirrel").click()
    await expect(tiles.filter(has_text="Squirrel")).to_have_count(3)
    await button(page, "Undo").click()
    await expect(tiles.filter(has_text="Blue Tit")).to_have_count(65)

    await boxes.nth(1).click()
    await button(page, "Favourite").click()
    await expect(page.locator(".starred")).to_have_count(1)
    await button(page, "Favourites").click()
    await expect(tiles).to_have_count(1)
    await tiles.click()
    await button(page, "Delete").click()
    await button(page.get_by_role("dialog", name="Delete this visit?"), "Delete").click()
    await expect(page.get_by_text("No visit fits")).to_be_visible()
    assert len((await api.get("visits?limit=100"))["visits"]) == 64
    forgive_late_pictures(page)


async def test_the_review_queue_and_a_mask_by_keyboard(api, page):
    odd = sighting(at=time.time() - 99, crops=())
    await api.emit(odd, sighting(species=TIT, at=time.time() - 9), sighting(Kind.ANIMAL))
    with api.core.visit_store.journal.database as database:
        database.execute("UPDATE visits SET review = 'welfare' WHERE id = ?", (odd.id,))
    await show(page, api, "review")
    await page.locator(".tile").first.press("Enter")
    await button(page, "Correct").press("Enter")
    await button(page, "Not an animal").press("Enter")
    await expect(page.get_by_role("heading", name="Eurasian Blue Tit")).to_be_visible()
    await button(page, "Confirm").press("Enter")
    await expect(page.get_by_role("dialog")).to_contain_text("not a diagnosis")
    await button(page, "Looks fine").press("Enter")
    await expect(page.get_by_text("Nothing to review")).to_be_visible()
    await expect(page).to_have_url(re.compile("#/review$"))
    assert [bird["species"] for bird in (await api.get("species"))["species"]] == [TIT]

    await page.get_by_role("link", name="Live").press("Enter")
    for name in ("Zones and masks", "Add mask", "Use a rectangle"):
        await button(page, name).press("Enter")
    await button(page, "Mask 1, corner 1").press("Shift+ArrowLeft")
    await button(page, "Save").press("Enter")
    (mask,) = await eventually(lambda: api.core.settings.cameras[0].masks)
    assert mask[0] == (0.25, 0.3)
    assert "s3cr#t" in api.core.settings.cameras[0].source


async def test_individuals_are_merged_named_and_split(api, page):
    visits = [sighting(species=TIT, strong=True, crops=()) for _ in range(3)]
    await api.emit(*visits)
    enrol(api, *visits[:2])
    enrol(api, visits[2])
    await show(page, api, "individuals")
    for index in (0, 1):
        await page.get_by_role("checkbox").nth(index).click()
    await button(page, "Merge").click()
    await button(page.get_by_role("dialog"), "Merge").click()
    await page.locator(".tile", has_text="3 visits").click()
    await page.get_by_label("Name").fill("Pip")
    await button(page, "Save name").click()
    await expect(page.locator("h1")).to_have_text("Pip")
    await page.get_by_role("checkbox").first.click()
    await button(page, "Another bird").click()
    await expect(page.locator(".tile")).to_have_count(2)
    birds = (await api.get("individuals"))["individuals"]
    assert [(bird["name"], bird["visits"]) for bird in birds] == [("Pip", 2), (None, 1)]


async def test_settings_are_checked_and_only_changes_are_stored(api, page):
    await show(page, api, "settings")
    general, species = (page.locator("form", has_text=text) for text in ("Time zone", "Never name"))
    await page.get_by_label("Time zone").fill("Middle/Earth")
    await button(general, "Save").click()
    await expect(general).to_contain_text("Time zone: expected a time zone such as")
    await expect_refusal(page, "settings")
    await page.get_by_label("Time zone").fill("asia/tokyo")
    await button(general, "Save").click()
    await expect(general).to_contain_text("Saved.")
    await page.get_by_label("Never name").fill("Great Tit")
    await page.keyboard.press("Enter")
    await expect(button(page, "Remove Great Tit")).to_be_visible()
    await button(species, "Save").click()
    await expect(species).to_contain_text("Saved.")

    await page.get_by_role("link", name="System").click()
    await expect(page.locator("li", has_text="BirdNET 2.4 range model")).to_contain_text("Non-commercial")
    await button(page, "Use Perch 2.0").click()
    await expect(page.get_by_role("dialog")).to_contain_text("Apache-2.0")
    await button(page, "Use it").click()
    await button(page, "Use BirdNET 2.4").wait_for()
    stored = api.core.settings_store.document
    assert stored.keys() == {"cameras", "time_zone", "species", "models"}
    assert (stored["species"]["block"], stored["models"]) == (["Parus major"], {"sound": "perch"})
    await button(page, "Use BirdNET 2.4").click()
    await button(page, "Use it").click()
    await eventually(lambda: not api.core.settings.models)


async def test_a_hailo_is_offered_with_its_licence_and_never_taken_unasked(api, page, monkeypatch):
    monkeypatch.setattr(hailo_probe, "is_present", lambda: True)
    await show(page, api, "setup")
    offer = page.locator(".notice", has_text="Hailo")
    await expect(offer).to_contain_text("AGPL-3.0")
    assert not api.core.settings.models
    await offer.get_by_role("button").click()
    await button(page, "Use it").click()
    await expect(offer).to_be_hidden()
    assert "hailo" in api.core.settings.models["detector"]


async def test_a_camera_gets_intruders_of_its_own_and_keeps_them(api, page):
    def own():
        return api.core.settings.cameras[0].intruders

    async def change_camera(*labels, name="Feeder"):
        await button(page, "Change Feeder").click()
        for label in labels:
            await page.get_by_role("checkbox", name=re.compile(f"^{label}")).click()
        await page.get_by_label("Name", exact=True).fill(name)
        await button(page.get_by_role("dialog"), "Save").click()
        await expect(page.get_by_role("dialog")).to_be_hidden()
        await page.reload()

    await show(page, api, "settings")
    assert {await box.get_attribute("value") for box in await page.locator("[name=intruders]").all()} == set(Kind)
    await show(page, api, "setup")
    await change_camera("Its own list", "Cat")
    assert own() == DEFAULT_INTRUDERS - {Kind.CAT}
    await change_camera("Its own list")
    assert own() is None
    await api.api(
        "PATCH", "settings", {"cameras": [api.core.settings_store.document["cameras"][0] | {"intruders": []}]}
    )
    await page.reload()
    await change_camera(name="Patio")
    assert own() == set()
    await show(page, api, "settings")
    await expect(page.get_by_text("a list of their own instead: Patio")).to_be_visible()


async def test_near_misses_become_visits_with_one_tap_and_go_back(api, page):
    async def kinds():
        return [visit["kind"] for visit in (await api.get("visits"))["visits"]]

    await page.set_viewport_size({"width": 360, "height": 740})
    await api.emit(*(near_miss(at=time.time() - age) for age in range(3)))
    for view in ("review", "rodents"):
        await show(page, api, view)
        await page.get_by_role("link", name="3 near misses").click()
        await expect(page.locator("h1")).to_have_text("Near misses")
    rat, other, leaf = await page.get_by_role("article").all()
    await expect(rat).to_contain_text(re.compile("Best guess: Rodent.*Feeder.*single frame"))
    await button(rat, "That was a rat").dblclick(delay=150)
    await expect(rat).to_contain_text("Now a visit: Rodent")
    await button(other, "Other…").click()
    await button(page, "Poultry").click()
    await expect(other).to_contain_text("Now a visit: Poultry")
    await button(leaf, "Dismiss").click()
    await expect(leaf).to_contain_text("Dismissed")
    assert await kinds() == ["rodent", "poultry"]
    for card in (rat, leaf):
        await button(card, "Undo").dblclick(delay=150)
        await expect(button(card, "That was a rat")).to_be_visible()
    assert (await kinds(), len((await api.get("near-misses"))["near_misses"])) == (["poultry"], 2)


async def test_a_model_says_what_it_costs_while_it_downloads_is_missing_or_is_off(api, page):
    cost = choose("second_opinion", {}).without
    await api.emit(ModelStatus("second_opinion", "siglip2", "downloading", 0.3, cost=cost))
    await show(page, api, "system")
    await expect(page.locator(".notice", has_text="Downloading “Second opinion”: 30%")).to_contain_text(cost)
    await expect(page.get_by_role("heading", name="Second opinion")).to_be_visible()
    await api.emit(ModelStatus("second_opinion", "siglip2", "missing", problem="It is cut off.", cost=cost))
    await expect(page.locator("li", has_text="SigLIP 2")).to_contain_text(f"It is cut off. {cost}")
    await button(page, "Use No second opinion").click()
    await expect(page.get_by_role("dialog", name="Turn off “Second opinion”?")).to_contain_text(cost)
    await button(page, "Turn it off").click()
    await eventually(lambda: api.core.settings.models == {"second_opinion": "off"})
    await api.emit(ModelStatus("second_opinion", "off", "ready", 1, cost=cost))
    for view in ("system", "setup"):
        await show(page, api, view)
        await expect(page.locator("li", has_text=cost).locator(".badge")).to_have_text("Off")
    await api.emit(CameraReport("feeder", 0, None))
    assert (api.core.problems(), await api.value("feeder", "rodent")) == ({}, False)


async def test_a_lower_cap_says_first_what_it_deletes(api, page):
    await api.emit(visit := sighting(), Clip(visit.id, bytes(2_000_000)))
    await show(page, api, "settings")
    storage = page.locator("form", has_text="Most for media")
    await page.get_by_label("Most for media").press("Control+a")  # in Firefox, `fill` would add to the number
    await page.keyboard.type("0.001")
    for answer, outcome, cap in (("Cancel", "Nothing was changed.", 5), ("Delete", "Saved.", 0.001)):
        await button(storage, "Save").click()
        await expect(page.get_by_role("dialog")).to_contain_text("This deletes 1 clip, 0 recordings, 0 pictures")
        await button(page.get_by_role("dialog"), answer).click()
        await expect(storage).to_contain_text(outcome)
        assert api.core.settings.storage.max_gb == cap


async def test_a_removed_cameras_visits_keep_its_name_and_stay_in_the_filter(api, page):
    await api.emit(sighting(species=TIT))
    await api.api("PATCH", "settings", {"cameras": []})
    await show(page, api, "visits")
    await page.get_by_label("Source").select_option(label="Feeder (removed)")
    await expect(page).to_have_url(re.compile("source=feeder"))
    await expect(page.get_by_role("link", name="Clear filters")).to_be_visible()


async def test_turning_people_off_asks_first(api, page):
    await api.api("PATCH", "settings", {"privacy": {"keep_people": True}})
    await show(page, api, "settings")
    await page.get_by_label("Keep pictures and clips of people").uncheck()
    await button(page.locator("form", has_text="Capture mode"), "Save").click()
    await expect(page.get_by_role("dialog")).to_contain_text("This deletes the pictures and clips of people")
    await button(page.get_by_role("dialog"), "Delete").click()
    await eventually(lambda: not api.core.settings.privacy.keep_people)


async def test_importing_records_comparing_their_years_and_undoing_it(api, page, tmp_path_factory):
    path = tmp_path_factory.mktemp("history") / "BirdDB.txt"
    path.write_text(bird_db([(f"{year}-05-01 06:00:00", TIT) for year in (2023, 2025)] + [("never", TIT)]))
    await show(page, api, "import")
    await page.locator("[name=files]").set_input_files(path)
    await button(page, "Import").dblclick(delay=200)
    await expect(page.locator("main")).to_contain_text("2 visits added, 0 there already, 0 left out, 1 unreadable")
    await page.goto(f"{api.url}/#/species/{TIT}")
    await expect(page.get_by_text("1 visit, from 1 May to 1 May")).to_have_count(2)
    await page.get_by_label("Year", exact=True).select_option("2023")
    await expect(page.get_by_role("heading", name="2023, by week")).to_be_visible()
    await page.goto(f"{api.url}/#/import")
    await button(page, "Undo").click()
    await button(page, "Remove its visits").click()
    await expect(page.locator("main")).to_contain_text("2 visits removed")
    assert (await api.get("species"))["species"] == []
