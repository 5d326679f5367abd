import asyncio
import errno
import time

import pytest

from ornimetrics.core import core as core_module
from ornimetrics.journal import media, near_misses, retention
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import CameraReport, Clip
from tests.support.process import eventually
from tests.support.scripted import FEEDER, TIT, near_miss, scripted_station, sighting

DAY = 86400
SECRET = b"a picture of somebody " * 500
PEOPLE = FEEDER | {"privacy": {"keep_people": True}}


@pytest.fixture(autouse=True)
def frequent_maintenance(monkeypatch):
    monkeypatch.setattr(core_module, "MAINTAIN_EVERY", 1)


async def listed(station):
    return [one["id"] for one in (await station.get("near-misses"))["near_misses"]]


async def promote(station, miss, status=201, **answer):
    return await station.api("POST", f"near-misses/{miss.sighting.id}/visit", answer or {"kind": "rodent"}, status)


def stored(station):
    return [entry.id for entry in near_misses.entries(station.core.visit_store.journal)]


def on_disk(folder, content=SECRET[:200]):
    return any(content in path.read_bytes() for path in folder.rglob("*") if path.is_file())


async def test_near_misses_outlast_a_restart_and_are_never_counted_announced_or_exported(tmp_path):
    old, new = near_miss(at=time.time() - 60), near_miss(Kind.FOX, "It stood still.")
    async with scripted_station(tmp_path) as station:
        await station.emit(new, old, old, near_miss(sample=True))
        assert (station.events, (await station.get("visits"))["visits"]) == ([], [])
        assert await station.value("station", "last_visit") is None
        assert len((await station.get("exports/csv")).splitlines()) == 1
    async with scripted_station(tmp_path) as station:
        first, second = (await station.get("near-misses"))["near_misses"]
        about = [first[key] for key in ("id", "source_name", "best_guess", "why", "p_animal")]
        assert about == [new.sighting.id, "Feeder", "fox", "It stood still.", 0.4]
        assert await station.get(f"/{second['picture']}") == b"picture"
        await station.api("DELETE", f"near-misses/{old.sighting.id}")
        await station.api("DELETE", f"near-misses/{old.sighting.id}", status=404)
        await promote(station, old, 404)
        assert (await station.get("near-misses"))["near_misses"] == [first]
    async with scripted_station(tmp_path, clock=lambda: time.time() + 3700) as station:
        await station.api("POST", f"near-misses/{old.sighting.id}/restore", status=404)
        station.core.near_misses.trim()
        assert stored(station) == [new.sighting.id]


async def test_a_windy_camera_pushes_out_only_its_own_and_old_ones_expire(tmp_path):
    now = 1.8e9
    async with scripted_station(tmp_path, clock=lambda: now) as station:
        calm = [near_miss(camera="calm", at=now - 2 * DAY + step) for step in range(3)]
        windy = [near_miss(at=now - 200 + step) for step in range(retention.MAX_NEAR_MISSES + 5)]
        await station.emit(*calm, *windy)
        assert stored(station) == [one.sighting.id for one in (*calm, *windy[8:])]
        now += 6 * DAY
        assert await listed(station) == [one.sighting.id for one in reversed(windy[8:])]
        now += 2 * DAY
        await eventually(lambda: not stored(station))


async def test_near_misses_keep_to_the_storage_limits(tmp_path):
    async with scripted_station(tmp_path, FEEDER | {"storage": {"max_gb": 50e-6, "keep_free_gb": 0}}) as station:
        misses, seen = [near_miss(picture=bytes(1000)) for _ in range(4)], sighting()
        await station.emit(*misses, seen, Clip(seen.id, bytes(49_000)))
        assert stored(station) == [one.sighting.id for one in misses[2:]]
        await eventually(lambda: "clip" not in station.core.visit_store.get(seen.id).media)
        assert 2000 < (await station.get("status"))["media_bytes"] < 3000
        await station.api("PATCH", "settings", {"storage": {"keep_free_gb": 100_000}})
        await station.emit(near_miss())
        assert len(stored(station)) == 2


async def test_that_was_a_rat_makes_one_quiet_visit_and_a_lesson_and_can_be_undone(tmp_path):
    now = 1.8e9
    async with scripted_station(tmp_path, clock=lambda: now) as station:
        miss = near_miss(at=now - 600)
        visit = miss.sighting.id
        await station.emit(CameraReport("feeder", now, None), miss)
        taps = [station.http.post(f"near-misses/{visit}/visit", json={"kind": "rodent"}) for _ in range(2)]
        made, refused = sorted(await asyncio.gather(*taps), key=lambda reply: reply.status)
        assert (made.status, refused.status) == (201, 409)
        refused.release()

        rat = await station.get(f"visits/{visit}")
        assert [rat[key] for key in ("kind", "corrected", "open", "review")] == ["rodent", True, False, None]
        assert (rat["path"], rat["media"].keys()) == ([{"at": now - 600, "x": 0.25, "y": 0.5}], {"picture", "crop-0"})
        assert "near miss" in (await station.get(f"visits/{visit}/clip", 404))["error"]
        assert await station.value("station", "rodent_visits_tonight") == 1
        assert (station.events, await station.value("feeder", "rodent"), await listed(station)) == ([], False, [])
        assert (await station.lessons()).heads["test"].kinds.keys() == {"rodent"}

        again = await station.api("POST", "corrections", {"visits": [visit], "kind": "cat"}, 201)
        batch = (await made.json())["id"]
        await station.api("DELETE", f"corrections/{batch}", status=409)
        for correction in (again["id"], batch):
            await station.api("DELETE", f"corrections/{correction}")
        await station.api("DELETE", f"corrections/{batch}", status=404)
        assert (await station.get("visits"))["visits"] == (await station.get("visitors"))["visitors"] == []
        assert (await listed(station), list(tmp_path.glob("media/*/*"))) == ([visit], [])
        await station.lessons(lambda lessons: lessons is None)


async def test_a_near_miss_can_be_a_first_record_and_its_undo_leaves_nothing_however_late(tmp_path):
    now = time.time()
    async with scripted_station(tmp_path, clock=lambda: now) as station:
        bird, rat = near_miss(), near_miss()
        await station.emit(bird, rat)
        for bad in ({"kind": "rat"}, {"species": "Blue Tat"}, {"not_an_animal": True}, {"kind": "cat", "species": TIT}):
            await promote(station, bird, 400, **bad)
        batch = (await promote(station, bird, species="Eurasian Blue Tit"))["id"]
        assert [(event.entity, event.data["species"]) for event in station.events] == [("first_species", TIT)]
        await promote(station, rat)
        await station.api("POST", "visits/delete", {"visits": [rat.sighting.id]})
        assert stored(station) == [bird.sighting.id]
        now += 8 * DAY
        await eventually(lambda: not stored(station))
        await station.api("DELETE", f"corrections/{batch}")
        assert (await station.get("visits"))["visits"] == (await station.get("species"))["species"] == []


async def test_one_that_is_marked_as_a_person_is_hidden_at_once_and_gone_after_a_day(tmp_path, monkeypatch):
    monkeypatch.setattr(core_module, "EXPIRE_EVERY", 1)
    now = time.time()
    async with scripted_station(tmp_path, clock=lambda: now) as station:
        await station.emit(miss := near_miss(picture=SECRET))
        await promote(station, miss, kind="person")
        for place in ("visits", "near-misses"):
            await station.get(f"{place}/{miss.sighting.id}/picture", 404)
        now += 1.1 * DAY
        await eventually(lambda: not stored(station))
        assert not on_disk(tmp_path)


@pytest.mark.parametrize("running", [True, False])
async def test_those_stored_while_people_were_kept_go_when_that_is_turned_off(tmp_path, running):
    checked, unchecked = near_miss(), near_miss(picture=SECRET)
    async with scripted_station(tmp_path) as station:
        await station.emit(checked)
    async with scripted_station(tmp_path, PEOPLE) as station:
        await station.emit(unchecked)
        assert on_disk(tmp_path)
        if running:
            on_its_way = near_miss(picture=SECRET)
            await station.api("PATCH", "settings", {"privacy": None})
            await station.emit(on_its_way)
            assert (stored(station), on_disk(tmp_path)) == ([checked.sighting.id], False)
    async with scripted_station(tmp_path) as station:
        await station.get(f"near-misses/{unchecked.sighting.id}/picture", 404)
        await eventually(lambda: stored(station) == [checked.sighting.id])
        assert not on_disk(tmp_path)


async def test_a_failing_disk_costs_near_misses_but_no_alert(tmp_path):
    async with scripted_station(tmp_path, PEOPLE) as station:
        await station.emit(near_miss())
        station.core.visit_store.journal.database.execute("PRAGMA query_only = ON")
        await station.emit(near_miss(), sighting(Kind.RODENT), near_miss())
        assert [event.entity for event in station.events] == ["visit", "intruder_alert"]
        assert len(await listed(station)) == 1
        await station.api("PATCH", "settings", {"privacy": None})
        assert await listed(station) == []


async def test_a_visit_that_cannot_be_stored_stays_a_near_miss(tmp_path, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    async with scripted_station(tmp_path) as station:
        await station.emit(miss := near_miss())
        with monkeypatch.context() as patch:
            patch.setattr(media, "write_atomically", full_disk)
            assert "No space left" in (await promote(station, miss, 503))["error"]
        assert ((await station.get("visits"))["visits"], await listed(station)) == ([], [miss.sighting.id])
        await promote(station, miss)
