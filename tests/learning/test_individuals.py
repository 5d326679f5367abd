import numpy as np
import pytest

from ornimetrics.journal import individuals
from ornimetrics.learning import metric
from ornimetrics.learning.embeddings import VisitEmbedding
from ornimetrics.learning.gallery import Gallery
from tests.learning.fixtures import CARDINAL, MODEL, SPARROW, scattered, visit_by
from tests.support.process import eventually
from tests.support.scripted import scripted_station, sighting

NOON, HOUR, DAY = 1_800_014_400, 3600, 86400
COUNTERS = ("individuals_today", "individuals_known", "individuals_new", "individuals_returning", "most_at_once")


@pytest.fixture
def look(photos):
    """Two looks that are far apart, as a male's and a female's are."""
    rng = np.random.default_rng(0)
    return lambda bird: scattered(photos.features((CARDINAL, SPARROW)[bird], 0), rng)


async def see(station, *visits):
    await station.emit(*visits)
    return [await station.learns(visit) for visit in visits]


async def counters(station):
    return [await station.value("station", key) for key in COUNTERS]


async def test_birds_are_enrolled_counted_named_and_known_again_after_a_restart(tmp_path, look):
    async with scripted_station(tmp_path, clock=lambda: NOON) as station:
        await station.emit(blurred := visit_by(CARDINAL, look(0), NOON - 300, quality=0.3))
        ids = await see(station, *(visit_by(CARDINAL, look(n % 2), NOON + [0, 1, 60, 120][n]) for n in range(4)))
        assert ids[:2] == ids[2:]
        assert (await station.get(f"visits/{blurred.id}"))["individual"] is None
        assert await counters(station) == [2, 2, 2, 0, 2]
        await station.api("PATCH", f"individuals/{ids[1]}", {"name": " <b>Ruby</b> "})
        first = await station.get("individuals?species=northern cardinal&limit=1")
        second = await station.get(f"individuals?limit=1&before={first['next']}")
        assert [(one["name"], one["visits"]) for page in (first, second) for one in page["individuals"]] == [
            ("<b>Ruby</b>", 2),
            (None, 2),
        ]
        assert await station.get(first["individuals"][0]["picture"].removeprefix("api/v1/")) == b"picture"
    async with scripted_station(tmp_path, clock=lambda: NOON + DAY) as station:
        assert await see(station, *(visit_by(CARDINAL, look(1), NOON + DAY + 60 * n) for n in range(2))) == [ids[1]] * 2
        assert [event.data["name"] for event in station.events if event.entity == "named_bird"] == ["<b>Ruby</b>"]
        assert await counters(station) == [1, 2, 0, 1, 1]


async def test_merging_splitting_correcting_and_expiry(tmp_path, look):
    async with scripted_station(tmp_path, clock=lambda: NOON) as station:
        visits = [visit_by(CARDINAL, look(n // 2), NOON + HOUR * n) for n in range(4)]
        male, _, female, _ = await see(station, *visits)
        (sparrow,) = await see(station, visit_by(SPARROW, look(1), NOON))
        await station.api("POST", "individuals/merge", {"individuals": [male, sparrow]}, 400)
        await station.api("POST", "individuals/merge", {"individuals": [male, 99]}, 404)
        await station.api("PATCH", f"individuals/{female}", {"name": "Ruby"})
        merged = await station.api("POST", "individuals/merge", {"individuals": [male, female]})
        assert (merged["name"], merged["visits"]) == ("Ruby", 4)
        split, ids = f"individuals/{merged['id']}/split", [visit.id for visit in visits]
        for refused in (ids, [ids[0], "another"]):
            await station.api("POST", split, {"visits": refused}, 400)
        other = await station.api("POST", split, {"visits": ids[:2]}, 201)
        assert await see(station, visit_by(CARDINAL, look(0), NOON + 5 * HOUR)) == [other["id"]]

        batch = await station.api("POST", "corrections", {"visits": ids[2:], "not_an_animal": True}, 201)
        await station.get(f"individuals/{merged['id']}", 404)
        await station.api("DELETE", f"corrections/{batch['id']}")
        assert (await station.get(f"individuals/{merged['id']}"))["visits"] == 2
    async with scripted_station(tmp_path, clock=lambda: NOON + 8 * DAY) as station:
        await eventually(lambda: individuals.get(station.core.visit_store.journal, sparrow) is None)
        assert {one["id"] for one in (await station.get("individuals"))["individuals"]} == {merged["id"], other["id"]}


def test_birds_in_view_together_are_never_one(look):
    gallery = Gallery(MODEL, [(VisitEmbedding(1, CARDINAL, look(0), "feeder", 0, 10), 7)])
    assert gallery.match(VisitEmbedding(2, CARDINAL, look(0), "feeder", 5, 15)).new
    assert gallery.match(VisitEmbedding(2, CARDINAL, look(0), "feeder", 11, 15)).individual == 7


@pytest.mark.parametrize("has_backgrounds", [True, False])
def test_a_projection_is_kept_only_if_it_does_better(has_backgrounds):
    """Without backgrounds the birds of the newer half are others, so nothing learned from the older half helps."""
    rng = np.random.default_rng(0)
    birds, places = rng.normal(size=(8, 1280)), rng.normal(size=(3, 1280))
    entries = []
    for n in range(120):
        bird = n % 4 if has_backgrounds or n < 60 else n % 4 + 4
        place = places[rng.integers(3)]
        rows = birds[bird] + (place if has_backgrounds else 0) + rng.normal(0, 0.5, (2, 1280))
        entries.append((VisitEmbedding(n + 1, CARDINAL, rows, "feeder", n // 2 * 60, n // 2 * 60 + 9), bird + 1))
    assert (metric.fit("other", entries).projection is not None) == has_backgrounds


async def test_a_named_bird_survives_corrections_and_merges_and_is_named_on_its_visits(tmp_path, look):
    async with scripted_station(tmp_path, clock=lambda: NOON) as station:
        visits = [visit_by(CARDINAL, look(n // 2), NOON + 60 * n) for n in range(4)]
        rex, _, ruby, _ = await see(station, *visits)
        for bird, name in ((rex, "Rex"), (ruby, "Ruby")):
            await station.api("PATCH", f"individuals/{bird}", {"name": name})

        async def correct(some, species):
            await station.api("POST", "corrections", {"visits": [one.id for one in some], "species": species}, 201)
            return [(await station.get(f"visits/{one.id}"))["individual_name"] for one in some]

        assert await correct(visits[2:], SPARROW) == [None, None]
        assert await station.learns(visits[3]) != ruby
        assert await correct(visits[2:], CARDINAL) == ["Ruby", "Ruby"]
        await correct(visits[3:], SPARROW)
        merged = await station.api("POST", "individuals/merge", {"individuals": [rex, ruby]})
        assert (merged["id"], merged["name"]) == (rex, "Rex / Ruby")
        assert await correct(visits[3:], CARDINAL) == ["Rex / Ruby"]
        assert (await station.get("exports/csv")).count(b",Rex / Ruby,") == 4


async def test_counters_are_at_least_what_is_certain(tmp_path):
    async with scripted_station(tmp_path, clock=lambda: NOON) as station:
        yesterday = [sighting(species=SPARROW, at=NOON - DAY, crops=()) for _ in range(3)]
        today = [(CARDINAL, 0), (CARDINAL, 1), (SPARROW, 60), ("Parus major", 120), ("Pica pica", 180)]
        await station.emit(*yesterday, *(sighting(species=name, at=NOON + at, crops=()) for name, at in today))
        assert await counters(station) == [5, 7, 4, 1, 2]
