import contextlib
import shutil
import sqlite3
import time
from dataclasses import replace

import pytest

from ornimetrics.core import core as core_module
from ornimetrics.journal.privacy import clear_set_aside
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import CapturedWindow, Clip, Phase
from ornimetrics.settings.model import Privacy
from tests.journal.test_backup import FORMAT_1
from tests.support.process import eventually
from tests.support.scripted import FEEDER, TIT, bout, near_miss, scripted_station, sighting

KEEPING = FEEDER | {"privacy": {"keep_people": True, "keep_speech": True}}


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch):
    monkeypatch.setattr(core_module, "TICK", 0.02)


def files(data, visit):
    return {path.stem.removeprefix(f"{visit.id}-") for path in data.glob(f"media/*/{visit.id}-*")}


async def test_turning_people_off_removes_their_pictures_and_what_may_show_them(tmp_path):
    at = time.time() - 9000
    earlier, person, beside = sighting(at=at - 900), sighting(Kind.PERSON, at=at), sighting(Kind.DOG, at=at + 1)
    alone, starred = sighting(at=at + 600), sighting(at=at + 900)
    async with scripted_station(tmp_path) as station:
        await station.emit(earlier, Clip(earlier.id, b"clip"))
    async with scripted_station(tmp_path, KEEPING) as station:
        for visit in (person, beside, alone, starred):
            await station.emit(visit, Clip(visit.id, b"clip"), CapturedWindow("feeder", visit.started, b"jpeg", ()))
        await station.api("POST", "visits/favourite", {"visits": [beside.id, starred.id]})
        assert await station.get(f"visits/{person.id}/picture") == b"picture"
    async with scripted_station(tmp_path) as station:  # it was turned off while the station was stopped
        await eventually(lambda: not files(tmp_path, person))
        whole = {"picture", "crop-0", "frame", "clip"}
        kept = [files(tmp_path, visit) for visit in (earlier, beside, alone, starred)]
        assert kept == [whole, set(), {"picture", "crop-0"}, whole]
        assert len(list(tmp_path.glob("captures/*"))) == 2
        assert "no longer kept" in (await station.get(f"visits/{alone.id}/clip", 404))["error"]


async def test_a_visit_that_is_open_when_it_is_turned_off_loses_its_late_clip_too(tmp_path):
    person = sighting(Kind.PERSON, phase=Phase.ARRIVED)
    async with scripted_station(tmp_path, KEEPING) as station:
        await station.emit(person)
        await station.api("PATCH", "settings", {"privacy": None})
        await eventually(lambda: not files(tmp_path, person))
        await station.emit(replace(person, phase=Phase.ENDED), Clip(person.id, b"clip"))
        await eventually(lambda: not files(tmp_path, person))


async def test_turning_speech_off_removes_only_the_recordings_that_hold_it(tmp_path):
    song, talk, person = bout(TIT, 0), replace(bout(TIT, 9), speech=True), sighting(Kind.PERSON)
    async with scripted_station(tmp_path, KEEPING) as station:
        await station.emit(song, talk, person)
        await station.api("PATCH", "settings", {"privacy": {"keep_people": True}})
        await eventually(lambda: not files(tmp_path, talk))
        assert (len(files(tmp_path, song)), len(files(tmp_path, person))) == (2, 3)


async def test_a_person_whom_the_first_release_only_hid_is_removed(tmp_path):
    data = shutil.copytree(FORMAT_1, tmp_path / "data")
    with contextlib.closing(sqlite3.connect(data / "journal.db")) as database, database:
        number, person = database.execute(
            "UPDATE visits SET kind = 'person', corrected = 0 WHERE kind = 'rodent' RETURNING number, id"
        ).fetchone()
        database.execute(
            "UPDATE observations SET answer = json_set(answer, '$.kind', 'person') WHERE visit = ?", (number,)
        )
    assert list(data.glob(f"media/*/{person}*"))
    async with scripted_station(data, None):
        await eventually(lambda: not list(data.glob(f"media/*/{person}*")))
    assert list(data.glob("media/*/*-picture.jpg"))


async def test_no_correction_lets_a_person_outlast_the_setting(tmp_path):
    person = sighting(Kind.PERSON, at=time.time() - 9000)
    beside = near_miss(at=person.started + 1)
    async with scripted_station(tmp_path, KEEPING) as station:
        await station.emit(person, beside, CapturedWindow("feeder", person.started, b"jpeg", ()))
        await station.api("POST", "corrections", {"visits": [person.id], "not_an_animal": True}, 201)
        await station.api("POST", f"near-misses/{beside.sighting.id}/visit", {"kind": "dog"}, 201)
        await station.api("PATCH", "settings", {"privacy": None})
        await eventually(lambda: not list(tmp_path.rglob("*.jpg")))


async def test_what_a_recovery_set_aside_goes_only_if_people_were_kept_then(tmp_path):
    def set_aside(name):
        (folder := tmp_path / "media" / name).mkdir(parents=True)
        (folder / "lost-picture.jpg").touch()
        return folder

    before = set_aside("damaged-1")
    async with scripted_station(tmp_path, {}) as station:
        await eventually((before / "may-hold.txt").exists)
        during = set_aside("damaged-2")
        await station.api("PATCH", "settings", {"privacy": {"keep_people": True}})
        await eventually((during / "may-hold.txt").exists)
        await station.api("PATCH", "settings", {"privacy": None})
        await eventually(lambda: not list(during.glob("*.jpg")))
    assert list(before.glob("*.jpg"))


def test_set_aside_speech_goes_with_its_spectrogram_and_a_users_archive_is_no_obstacle(tmp_path):
    (folder := tmp_path / "media" / "damaged-1").mkdir(parents=True)
    (tmp_path / "damaged-1.zip").touch()
    for name in ("a-recording.mp3", "a-spectrogram.jpg", "b-picture.jpg"):
        (folder / name).touch()
    for allowed in (Privacy(keep_speech=True), Privacy()):
        clear_set_aside(tmp_path, allowed)
    assert {path.name for path in folder.iterdir()} == {"b-picture.jpg", "may-hold.txt"}
