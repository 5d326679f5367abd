import contextlib
import os
import shutil
import sqlite3
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.core import core as core_module
from ornimetrics.core import upkeep
from ornimetrics.journal import counts, daily_copy, imports, near_misses, reading, received, writing
from ornimetrics.journal.database import COPY, FILE, is_damage
from ornimetrics.journal.journal import Journal
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import Clip
from tests.support.process import eventually
from tests.support.scripted import TIT, near_miss, scripted_station, sighting

PAGE = 4096


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch):
    monkeypatch.setattr(core_module, "TICK", 0.02)


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """Visits 0 to 59 are in the daily copy, and 60 to 62 came after it."""
    with contextlib.closing(Journal(tmp_path_factory.mktemp("history"))) as journal:
        near_misses.save(journal, near_miss(picture=b"a neighbour"), may_show_people=True)
        for number in range(63):
            if number == 60:
                daily_copy.make(journal)
            writing.save(journal, sighting(species=TIT, id=str(number), at=number, strong=True, frame=None))
    return journal.folder


@pytest.fixture
def data(history, tmp_path):
    return shutil.copytree(history, tmp_path / "data")


def spoil(data, page):
    with (data / FILE).open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(b"\xff" * PAGE)


def root_page(data, name):
    with contextlib.closing(sqlite3.connect(data / FILE)) as database:
        return database.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", (name,)).fetchone()[0]


def recovered(data):
    """Damage that opening does not meet is met by some later statement."""
    journal = Journal(data)
    if not journal.notice:
        journal.give_up("damaged")
        journal.recover()
        journal.reopen()
    return journal


def visits_of(journal):
    """Their numbers, once it is clear that the journal agrees with itself and with its files."""
    assert journal.database.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
    assert journal.database.execute("PRAGMA foreign_key_check").fetchall() == []
    visits = reading.find(journal, reading.VisitFilter(), 100)
    assert sum(tally.visits for tally in counts.tallies(journal, 0, 9000)) == len(visits)
    assert all(journal.media.read(visit.id, "picture") == b"picture" for visit in visits)
    assert journal.media.total_bytes == sum(path.stat().st_size for path, _, _ in journal.media.files())
    return {int(visit.id) for visit in visits}


@pytest.mark.parametrize(("content", "harm"), [(None, "deleted"), (b"", "emptied"), (b"no database" * 99, "damaged")])
def test_a_journal_that_is_gone_comes_back_from_the_copy_and_the_loss_is_named(data, content, harm):
    (data / FILE).unlink()
    if content is not None:
        (data / FILE).write_bytes(content)
    with contextlib.closing(Journal(data)) as journal:
        assert visits_of(journal) == set(range(60))
        assert journal.notice.startswith(f"The journal was {harm}. The visits that could not be read are back as")
        assert "Lost visits with pictures: 3" in journal.notice
    assert len(list(data.glob("media/damaged-*/*-picture.jpg"))) == 3
    assert [path.read_bytes() for path in data.glob(f"damaged-*/{FILE}")] == ([] if content is None else [content])


def test_with_no_copy_the_loss_is_still_reported(data):
    (data / COPY).unlink()
    (data / FILE).write_bytes(b"")
    with contextlib.closing(Journal(data)) as journal:
        assert "There was no copy yet" in journal.notice
        assert "Lost visits with pictures: 63" in journal.notice
    with contextlib.closing(Journal(data)) as journal:
        assert journal.notice is None


@settings(derandomize=True, max_examples=15)
@given(st.data())
def test_whichever_page_is_spoilt_nothing_older_than_the_copy_is_lost(history, tmp_path_factory, choice):
    data = shutil.copytree(history, tmp_path_factory.mktemp("spoilt") / "data")
    page = choice.draw(st.integers(1, (data / FILE).stat().st_size // PAGE))
    if choice.draw(st.booleans()):
        spoil(data, page)
    else:
        os.truncate(data / FILE, (page - 1) * PAGE)
    with contextlib.closing(recovered(data)) as journal:
        found = visits_of(journal)
        assert found >= set(range(63 if "nothing was lost" in journal.notice else 60))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"CREATE TABLE crops", b"CREATE \xffABLE crops"),
        (b"rank INTEGER", b"rnak INTEGER"),
        (b'"reasons"', b'"raesons"'),
    ],
)
def test_changed_letters_are_made_good_from_the_copy(data, old, new):
    (data / FILE).write_bytes((data / FILE).read_bytes().replace(old, new))
    with contextlib.closing(recovered(data)) as journal:
        assert visits_of(journal) >= set(range(60))
        assert "back as they were" in journal.notice


def test_the_copy_holds_no_picture_and_a_damaged_journal_does_not_replace_it(data):
    before = (data / COPY).read_bytes()
    assert b"a neighbour" not in before
    spoil(data, root_page(data, "crops"))
    with contextlib.closing(Journal(data)) as journal, pytest.raises(sqlite3.Error) as caught:
        daily_copy.make(journal)
    assert is_damage(caught.value)
    assert (data / COPY).read_bytes() == before


@pytest.mark.parametrize(("part", "outcome"), [("visits_by_kind", "nothing was lost"), ("crops", "The crops that")])
async def test_damage_that_shows_while_running_costs_no_visit_and_no_alert(data, part, outcome):
    spoil(data, root_page(data, part))
    async with scripted_station(data) as station:
        await station.emit(sighting(Kind.RODENT, id="63", at=63))
        assert station.events[-1].entity == "intruder_alert"
        assert await station.get("visits/63/picture") == b"picture"
        await eventually(lambda: not station.core.visit_store.failing)
        assert outcome in station.core.problems()["journal_damaged"]
        assert visits_of(station.core.visit_store.journal) == set(range(64))


@pytest.mark.parametrize("gone", [FILE, f"{FILE}-wal", f"{FILE}*"])
async def test_a_journal_that_is_deleted_while_running_loses_nothing(data, gone):
    async with scripted_station(data) as station:
        await station.emit(sighting(id="63", at=63))
        for path in list(data.glob(gone)):
            path.unlink()
        await station.emit(sighting(id="64", at=64))
        notice = await eventually(lambda: station.core.problems().get("journal_damaged"))
        assert notice.startswith("The journal was deleted. It has been rebuilt, and nothing was lost.")
        await eventually(lambda: not station.core.visit_store.failing)
    with contextlib.closing(Journal(data)) as journal:
        assert (visits_of(journal), journal.notice) == (set(range(65)), None)


async def test_a_station_renews_the_copy_after_a_day(data, monkeypatch):
    monkeypatch.setattr(upkeep, "COPY_RETRY", 0)
    os.utime(data / COPY, (0, time.time() - daily_copy.MAX_AGE))
    async with scripted_station(data):
        await eventually(lambda: not daily_copy.is_due(data))
    (data / FILE).unlink()
    with contextlib.closing(Journal(data)) as journal:
        assert visits_of(journal) == set(range(63))


@pytest.mark.parametrize(("disk_away", "listed"), [(False, False), (True, True)])
async def test_clips_that_a_restore_left_out_are_forgotten_but_not_those_of_a_missing_disk(data, disk_away, listed):
    with contextlib.closing(Journal(data)) as journal:
        writing.save_clip(journal, Clip("0", bytes(100_000)))
        journal.media.path("0", "clip").unlink()
    if disk_away:
        shutil.rmtree(data / "media")
    async with scripted_station(data) as station:
        assert ("clip" in (await station.get("visits/0"))["media"]) == listed
        assert ((await station.get("status"))["media_bytes"] > 100_000) == listed


async def test_a_clip_that_comes_during_a_recovery_is_kept(data):
    async with scripted_station(data) as station:
        station.core.visit_store.journal.give_up("damaged")
        station.core.visits.sighting(sighting(Kind.RODENT, id="63", at=63))
        station.core.visits.clip(Clip("63", b"clip"))
        await eventually(lambda: not station.core.visit_store.failing)
        assert station.core.visit_store.read("63", "clip") == b"clip"


def test_a_visit_that_can_be_read_outlasts_its_answer(data):
    (data / COPY).unlink()
    spoil(data, root_page(data, "observations"))
    with contextlib.closing(recovered(data)) as journal:
        assert visits_of(journal) == set(range(63))
        assert reading.get(journal, "62").species == TIT
        assert "the observations that could not be read are lost" in journal.notice


@pytest.mark.parametrize("part", ["visits", "observations", "crops"])
def test_a_deleted_visit_neither_returns_nor_lends_its_answer_to_the_next(data, part):
    with contextlib.closing(Journal(data)) as journal:
        daily_copy.make(journal)
        writing.delete(journal, "62")
        writing.save(journal, sighting(Kind.RODENT, id="63", at=63, frame=None))
    spoil(data, root_page(data, part))
    with contextlib.closing(recovered(data)) as journal:
        assert visits_of(journal) - {63} == set(range(62))
        assert part == "visits" or reading.get(journal, "63").answer.kind == Kind.RODENT


@pytest.mark.parametrize("part", ["visits", "imports"])
def test_imports_can_still_be_undone_and_delivered_files_are_still_known(data, part):
    def add(at):
        return imports.add(journal, "old", "CSV", [imports.Record(at, at, "sight", "old", "bird", TIT, 1, True)])[0]

    with contextlib.closing(Journal(data)) as journal:
        undone = add(100)
        daily_copy.make(journal)
        imports.undo(journal, undone)
        kept = add(200)
        imports.undo(journal, last := add(300))
        received.add(journal, "trail", [b"digest"])
    spoil(data, root_page(data, part))
    with contextlib.closing(recovered(data)) as journal:
        imports.undo(journal, kept)
        assert visits_of(journal) == set(range(63))
        assert received.has(journal, "trail", b"digest")
        assert add(400) > last
