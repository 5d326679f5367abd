"""Deleted visits, where they meet everything else that the journal does."""

import contextlib
import shutil
import time
from dataclasses import replace

import pytest

from ornimetrics.core import core as core_module
from ornimetrics.journal import (
    corrections,
    daily_copy,
    imports,
    individuals,
    reading,
    trash,
    trimming,
    unlisted,
    writing,
)
from ornimetrics.journal.journal import Journal
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import CapturedWindow, Clip, Motionless, Phase
from ornimetrics.settings.model import Privacy, Settings
from tests.journal.test_backup import FORMAT_1
from tests.journal.test_privacy import KEEPING, files
from tests.journal.test_recovery import recovered, root_page, spoil
from tests.support.process import eventually
from tests.support.scripted import TIT, bout, near_miss, scripted_station, sighting

WHOLE = {"picture", "frame", "crop-0"}


@pytest.fixture
def journal(tmp_path):
    with contextlib.closing(Journal(tmp_path)) as opened:
        yield opened


def saved(journal, count=1, **fields):
    visits = [sighting(species=TIT, strong=True, at=1000 + index, **fields) for index in range(count)]
    for visit in visits:
        writing.save(journal, visit)
    return visits


async def test_a_deleted_visit_is_nowhere_and_comes_back_whole_without_an_event(tmp_path):
    async def everything():
        paths = ("visits", "today", "species", "welfare", "individuals", "statistics", "exports/csv", "highlights")
        return {path: await station.get(path) for path in paths}

    async with scripted_station(tmp_path) as station:
        nothing = await everything()
        tit, song = sighting(species=TIT, phase=Phase.IDENTIFIED), bout(TIT, time.time())
        await station.emit(tit, Motionless(tit.id, "feeder", time.time(), 3600), song)
        await station.emit(replace(tit, phase=Phase.ENDED), Clip(tit.id, b"clip"))
        both = {"visits": [tit.id, song.id]}
        await station.api("PATCH", f"individuals/{await station.learns(tit)}", {"name": "Pip"})
        await station.api("POST", "visits/favourite", both)
        await station.api("POST", "visits/confirm", both, 201)
        await station.lessons()
        before, events = await everything(), len(station.events)

        await station.api("POST", "visits/delete", both)
        assert await everything() == nothing
        await station.lessons(lambda lessons: lessons is None)
        first = await station.get("deleted-visits?limit=1")
        (second,) = (await station.get(f"deleted-visits?before={first['next']}"))["visits"]
        assert {first["visits"][0]["visit"], second["visit"]} == {tit.id, song.id}
        assert await station.get((await station.get(f"deleted-visits/{tit.id}"))["picture"][7:]) == b"picture"

        await station.api("POST", "deleted-visits/restore", {"visits": [tit.id, "unknown"]}, 404)
        await station.api("POST", "deleted-visits/restore", both)
        assert (await everything(), len(station.events)) == (before, events)
        assert await station.get(f"visits/{tit.id}/clip?original") == b"clip"
        assert await station.get("deleted-visits/count") == {"total": 0}
        await station.lessons()


def test_after_a_week_it_goes_for_good(journal):
    (visit,) = saved(journal)
    writing.delete(journal, visit.id, 0)
    trash.expire(journal, trash.KEPT_SECONDS - 1, Privacy())
    assert (trash.count(journal), files(journal.folder, visit)) == (1, WHOLE)
    trash.expire(journal, trash.KEPT_SECONDS + 1, Privacy())
    assert (trash.count(journal), files(journal.folder, visit), journal.media.total_bytes) == (0, set(), 0)


def test_its_files_count_towards_the_cap_and_never_cost_a_favourite_its_own(journal):
    visits = saved(journal, 20)
    used = journal.media.total_bytes
    for visit in visits:
        writing.set_favourite(journal, visit.id, favourite=True)
    for visit in visits[10:]:
        writing.delete(journal, visit.id, 0)
    assert journal.media.total_bytes == used
    trimming.remove(journal, trimming.surplus(journal, Settings(), used, cap=used / 2))
    assert [files(journal.folder, visit) for visit in visits] == [WHOLE] * 10 + [set()] * 10
    trash.restore(journal, visits[-1].id)
    assert reading.get(journal, visits[-1].id).media == set()


def test_it_follows_its_bird_through_a_merge_and_keeps_it_from_expiring(journal):
    visits, birds = saved(journal, 3), [individuals.enrol(journal, TIT) for _ in range(2)]
    for number, bird in enumerate([birds[0], birds[0], birds[1]], 1):
        individuals.assign(journal, number, bird, [], [])
    for visit in visits:
        writing.delete(journal, visit.id, 0)
    individuals.expire(journal, 9e9, 9e9)
    individuals.assign(journal, 99, birds[0], [birds[1]], [])
    for visit in visits:
        trash.restore(journal, visit.id)
    assert individuals.get(journal, birds[0]).visits == 3


def test_a_visit_that_gets_back_a_merged_name_by_itself_leaves_its_bird(journal):
    (deleted, undone, stays), bird = saved(journal, 3), individuals.enrol(journal, TIT)
    for number in (1, 2, 3):
        individuals.assign(journal, number, bird, [], [])
    writing.delete(journal, deleted.id, 0)
    unlisted.move_individuals(journal, TIT, "Parus major")
    corrections.correct(journal, 1, [undone.id, stays.id], "bird", "Parus major", 0)
    corrections.set_apart(journal, 1, undone.id, 2)
    corrections.undo(journal, 2)
    trash.restore(journal, deleted.id)
    assert individuals.get(journal, bird)[2:4] == ("Parus major", 1)


def test_a_stay_that_goes_on_takes_its_visit_back(journal):
    (visit,) = saved(journal)
    writing.delete(journal, visit.id, 0)
    writing.save(journal, visit)
    trash.expire(journal, 9e9, Privacy())
    assert files(journal.folder, visit) == WHOLE


def test_a_clip_that_comes_after_the_deletion_is_there_when_it_comes_back(journal):
    visit, other = saved(journal, 2)
    writing.delete(journal, visit.id, 7)
    writing.save_clip(journal, Clip(visit.id, b"clip"))
    assert (trash.get(journal, visit.id).deleted, reading.get(journal, visit.id)) == (7, None)
    assert reading.get(journal, other.id).first_record
    trash.restore(journal, visit.id)
    assert journal.media.read(visit.id, "clip") == b"clip"


def test_an_import_does_not_repeat_it_and_its_undo_takes_it_along(journal):
    (own,) = saved(journal)
    records = [imports.Record(at, at, "sight", "old", "bird", TIT, 1, True) for at in (1, 2)]
    number, _, _ = imports.add(journal, "old", "CSV", records)
    for visit in reading.find(journal, reading.VisitFilter(), 2):
        writing.delete(journal, visit.id, 0)
    assert imports.add(journal, "again", "CSV", [*records, records[0]._replace(id=own.id)]) == (None, 0, 3)
    imports.undo(journal, number)
    assert [one.visit.id for one in trash.page(journal, (1, ""), 9)] == [own.id]


@pytest.mark.parametrize("part", ["crops", "trash", "trash_media", "deleted_visits"])
def test_a_recovery_keeps_the_deleted_and_those_that_were_brought_back(tmp_path, part):
    with contextlib.closing(Journal(tmp_path)) as journal:
        back, gone, _ = saved(journal, 3)
        for visit in (back, gone):
            writing.delete(journal, visit.id, 0)
        daily_copy.make(journal)
        trash.restore(journal, back.id)
    spoil(tmp_path, root_page(tmp_path, part))
    with contextlib.closing(recovered(tmp_path)) as journal:
        assert (trash.count(journal), "Lost visits" in journal.notice) == (1, False)
        trash.restore(journal, gone.id)
        assert [visit.media for visit in reading.find(journal, reading.VisitFilter(), 9)] == [WHOLE] * 3


async def test_turning_people_off_reaches_a_deleted_person_and_who_was_beside_them(tmp_path, monkeypatch):
    monkeypatch.setattr(core_module, "TICK", 0.02)
    at = time.time() - 9000
    person, beside, alone = sighting(Kind.PERSON, at=at), sighting(Kind.DOG, at=at + 1), sighting(at=at + 600)
    async with scripted_station(tmp_path, KEEPING) as station:
        await station.emit(person, beside, alone, CapturedWindow("feeder", at, b"jpeg", ()))
        await station.api("POST", "visits/delete", {"visits": [person.id]})
        assert await station.get(f"deleted-visits/{person.id}/picture") == b"picture"
        await station.api("PATCH", "settings", {"privacy": None})
        await station.get(f"deleted-visits/{person.id}/picture", 404)
        await eventually(lambda: not list(tmp_path.glob("captures/*")))
        assert [files(tmp_path, one) for one in (person, beside, alone)] == [set(), set(), {"picture", "crop-0"}]


async def test_undoing_a_near_miss_that_has_gone_leaves_a_visit_to_bring_back(tmp_path):
    async with scripted_station(tmp_path) as station:
        await station.emit(miss := near_miss())
        made = await station.api("POST", f"near-misses/{miss.sighting.id}/visit", {"kind": "rodent"}, 201)
        for call in ("visits/delete", "deleted-visits/restore"):
            await station.api("POST", call, {"visits": made["visits"]})
        await station.api("DELETE", f"corrections/{made['id']}?visit={miss.sighting.id}")
        assert (await station.get(f"deleted-visits/{miss.sighting.id}"))["kind"] == "rodent"


def test_what_the_first_release_stored_can_be_brought_back_and_undone(tmp_path):
    with contextlib.closing(Journal(shutil.copytree(FORMAT_1, tmp_path / "data"))) as journal:
        for visit in (before := reading.find(journal, reading.VisitFilter(), 9)):
            writing.delete(journal, visit.id, 0)
        for visit in before:
            trash.restore(journal, visit.id)
        assert reading.find(journal, reading.VisitFilter(), 9) == before
        assert any(visit.corrected for visit in reading.find(journal, reading.VisitFilter(), 9))
        while batches := [one.correction for one in reading.find(journal, reading.VisitFilter(), 9) if one.corrected]:
            corrections.undo(journal, max(batches))
        assert all(one.species == one.answer.species for one in reading.find(journal, reading.VisitFilter(), 9))
