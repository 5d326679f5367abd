import asyncio
import contextlib
import errno
import os
import shutil
import sqlite3
import tarfile
import time

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from ornimetrics.cli.backup import _Step, backup_step
from ornimetrics.core import backups
from ornimetrics.journal import backup, daily_copy, hold, hot_backup, kept_clips, welfare, write_ahead_log
from ornimetrics.journal.media import MediaFiles
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import CapturedWindow, Clip
from tests.support import supervisor
from tests.support.process import ROOT, eventually
from tests.support.scripted import FEEDER, TIT, near_miss, scripted_station, sighting

OLD_CONFIG = {"backup_exclude": ["cache", "*.mp4"]}  # of 0.1.0, which was stopped for its backups


@pytest.fixture(autouse=True)
async def as_add_on(monkeypatch):
    async with TestServer(web.Application()) as server:
        monkeypatch.setenv("SUPERVISOR", f"127.0.0.1:{server.port}")
        monkeypatch.setenv("SUPERVISOR_TOKEN", "granted")
        monkeypatch.setattr(backups, "EVERY", 0.05)
        yield


@pytest.fixture
def live(tmp_path):
    (tmp_path / "live/cache/ornimetrics/models").mkdir(parents=True)
    return tmp_path / "live"


@pytest.fixture
def tar(tmp_path):
    return tmp_path / "backup.tar"


async def filmed(station, *arguments, **fields):
    visit = sighting(*arguments, **fields)
    await station.emit(visit, Clip(visit.id, f"clip of {visit.id}".encode()))
    return visit.id


async def fill(station):
    """Gives the visits whose clips are protected, and one whose clip is not."""
    first = await filmed(station, species=TIT, strong=True)
    favourite, flagged, plain = [await filmed(station) for _ in range(3)]
    await station.api("POST", "visits/favourite", {"visits": [favourite], "favourite": True})
    welfare.raise_flag(station.core.visit_store.journal, welfare.Flag(flagged, time.time(), "Still.", "motionless"))
    return [first, favourite, flagged], plain


async def visits_of(station):
    return {one["visit"] for one in (await station.get("visits"))["visits"]}


async def assert_whole(station, protected, others):
    assert await visits_of(station) == {*protected, *others}
    for visit in protected:
        assert await station.get(f"visits/{visit}/clip?original") == f"clip of {visit}".encode()
    for visit in others:
        await station.get(f"visits/{visit}/clip", 404)
    for visit in (*protected, *others):
        assert await station.get(f"visits/{visit}/picture") == b"picture"
    media = station.core.visit_store.journal.media
    assert media.total_bytes == sum(path.stat().st_size for path in media.folder.rglob("*.*"))
    assert station.core.problems() == {}
    assert not (station.core.data / hot_backup.FOLDER).exists()


def while_archiving(name, work):
    """Runs `work` on the station's loop, once, when the archiver has listed a file with that in its path."""
    loop, waiting = asyncio.get_running_loop(), [work]

    def before_adding(path):
        if name in str(path) and waiting:
            asyncio.run_coroutine_threadsafe(waiting.pop()(), loop).result()

    return before_adding


def crashed_copy(live, copy):
    """The folder as a power cut would leave it now."""
    return shutil.copytree(live, copy, ignore=shutil.ignore_patterns("*.partial"))


def no_room(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_the_add_on_leaves_out_all_that_comes_and_goes():
    assert set(backup.PASSING) <= set(supervisor.CONFIG["backup_exclude"])


async def test_alerts_go_on_and_a_torn_journal_is_restored_from_its_snapshot(live, tar):
    async def rat_comes():
        await station.emit(sighting(Kind.RODENT), CapturedWindow("feeder", time.time(), b"later", ()))
        assert [event for event in station.events if event.entity == "intruder_alert"]

    async with scripted_station(live) as station:
        protected, plain = await fill(station)
        deleted = await filmed(station)
        await station.api("POST", "visits/delete", {"visits": [deleted]})
        await station.emit(miss := near_miss(), CapturedWindow("feeder", time.time(), b"window", ()))
        await asyncio.to_thread(supervisor.back_up_running, live, tar, while_archiving("", rat_comes))
        assert not list(live.glob("backup*"))
    supervisor.restore(tar, live)
    assert not (live / "cache").exists()
    (live / "journal.db-wal").write_bytes(os.urandom(9000))
    async with scripted_station(live, None) as restored:
        await restored.api("POST", "deleted-visits/restore", {"visits": [deleted]})
        await assert_whole(restored, protected, [plain, deleted])
        assert restored.core.identity == station.core.identity
        assert await restored.get(f"near-misses/{miss.sighting.id}/picture") == b"picture"
        assert [path.read_bytes() for path in (live / "captures").iterdir()] == [b"window"]


async def test_nothing_vanishes_or_shrinks_under_the_archiver_and_it_goes_afterwards(live, tar, monkeypatch):
    async def remove_much():
        log = (live / "journal.db-wal").stat().st_size
        await station.api("POST", "visits/favourite", {"visits": [protected[1]], "favourite": False})
        await station.api("DELETE", "captures")
        await station.api("PATCH", "settings", {"privacy": {"keep_people": False}})
        await eventually(lambda: not station.core.visit_store.read(person, "picture"))
        monkeypatch.setattr(write_ahead_log, "MAX_LOG_BYTES", 0)
        database = (live / "journal.db").read_bytes()
        write_ahead_log.flush(live)
        assert (live / "journal.db").read_bytes() == database
        assert (live / "journal.db-wal").stat().st_size >= log
        assert [path for path in files if not path.exists()] == []

    async with scripted_station(live, FEEDER | {"privacy": {"keep_people": True}}) as station:
        protected, _ = await fill(station)
        person = await filmed(station, Kind.PERSON, at=time.time() - 3 * 86400)
        await station.emit(near_miss(picture=b"a face"), CapturedWindow("feeder", time.time(), b"window", ()))
        await eventually(lambda: len(list(live.glob(f"{kept_clips.FOLDER}/*"))) == 3)
        files = list(live.glob("*/**/*"))
        await asyncio.to_thread(supervisor.back_up_running, live, tar, while_archiving(person, remove_much))
        await eventually(lambda: not list(live.glob(f"{kept_clips.FOLDER}/{protected[1]}*")))
        assert [*live.rglob(f"{person}*"), *live.glob("captures/*")] == []
        station.core.near_misses.trim()
        assert not any(b"a face" in path.read_bytes() for path in live.glob("journal.db*"))
    async with scripted_station(supervisor.restore(tar, live)) as restored:  # an older snapshot, and no keep_people
        await eventually(lambda: not list(live.rglob(f"{person}*")))
        await eventually(lambda: not any(b"a face" in path.read_bytes() for path in live.glob("journal.db*")))
        assert person in await visits_of(restored)


def test_a_file_that_takes_a_discarded_ones_name_stays(tmp_path):
    path = tmp_path / "picture.jpg"
    path.write_bytes(b"old")
    hold.begin(tmp_path)
    hold.discard(tmp_path, path)
    (tmp_path / "new").write_bytes(b"new")
    (tmp_path / "new").replace(path)
    hold.end(tmp_path)
    assert path.read_bytes() == b"new"


async def test_a_stopped_add_on_gets_no_steps_and_is_backed_up_whole(live, tar, monkeypatch):
    monkeypatch.setattr(backups, "EVERY", 3600)  # so the favourite is newer than its last round
    async with scripted_station(live) as station:
        protected, plain = await fill(station)
    supervisor.archive(live, tar)
    with tarfile.open(tar) as names:
        assert not [name for name in names.getnames() if name.endswith(".mp4")]
    async with scripted_station(supervisor.restore(tar, live), None) as restored:
        await assert_whole(restored, protected, [plain])


async def test_a_snapshot_that_a_crash_has_left_costs_no_later_visit(live, tar, tmp_path):
    async with scripted_station(live) as station:
        protected, plain = await fill(station)
        await asyncio.to_thread(hot_backup.begin, live)
        await station.emit(later := sighting())
        await station.api("POST", "visits/favourite", {"visits": [plain], "favourite": True})
        await eventually(lambda: list(live.glob(f"{kept_clips.FOLDER}/{plain}*")))
        crashed = crashed_copy(live, tmp_path / "crashed")
    assert not list(live.glob("backup*"))
    supervisor.archive(crashed, tar)  # the next night, while it is still stopped
    for folder in (crashed, supervisor.restore(tar, tmp_path / "restored")):
        async with scripted_station(folder, None) as station:
            await assert_whole(station, [*protected, plain], [later.id])
            assert not hold.is_held(folder)


async def test_a_journal_that_was_archived_later_than_the_pictures_gives_way_to_the_snapshot(live, tar):
    async with scripted_station(live) as station:
        protected, plain = await fill(station)
        await asyncio.to_thread(hot_backup.begin, live)
        await station.emit(later := sighting())
        exclusions = {"backup_exclude": [*supervisor.CONFIG["backup_exclude"], f"{later.id}*"]}
        await asyncio.to_thread(supervisor.archive, live, tar, exclusions)
    async with scripted_station(supervisor.restore(tar, live), None) as restored:
        await assert_whole(restored, protected, [plain])


async def test_a_backup_that_never_ends_is_given_up(live, monkeypatch):
    async with scripted_station(live):
        await asyncio.to_thread(hot_backup.begin, live)
        monkeypatch.setattr(hot_backup, "MAX_SECONDS", 0)
        await eventually(lambda: not list(live.glob("backup*")))


async def test_a_disk_with_no_room_for_a_snapshot_is_backed_up_without_one(live, tar, monkeypatch):
    monkeypatch.setattr(daily_copy, "MIN_FREE_BYTES", 10**18)
    async with scripted_station(live) as station:
        protected, plain = await fill(station)
        assert await asyncio.to_thread(hot_backup.begin, live) == "the disk is too full"
        await asyncio.to_thread(supervisor.archive, live, tar)
    async with scripted_station(supervisor.restore(tar, live), None) as restored:
        await assert_whole(restored, protected, [plain])


async def test_a_backup_waits_until_the_restored_station_has_started(live, tar):
    async with scripted_station(live) as station:
        protected, plain = await fill(station)
        await asyncio.to_thread(hot_backup.begin, live)
        await asyncio.to_thread(supervisor.archive, live, tar)
    (supervisor.restore(tar, live) / "journal.db").write_bytes(b"torn")
    backing_up = asyncio.create_task(asyncio.to_thread(supervisor.back_up_running, live, tar))
    await asyncio.sleep(1)
    async with scripted_station(live, None):
        await backing_up
    async with scripted_station(supervisor.restore(tar, live), None) as restored:
        await assert_whole(restored, protected, [plain])


async def test_a_restore_that_fails_half_way_does_not_roll_a_later_start_back(live, tar, monkeypatch):
    async with scripted_station(live) as station:
        await asyncio.to_thread(hot_backup.begin, live)
        await station.emit(during := sighting())
        await asyncio.to_thread(supervisor.archive, live, tar)
    with monkeypatch.context() as full:
        full.setattr(MediaFiles, "drop_unmatched", no_room)
        async with scripted_station(supervisor.restore(tar, live), None) as station:
            await station.emit(later := sighting())
    next(live.rglob(f"{during.id}-picture*")).unlink()
    async with scripted_station(live, None) as station:
        assert await visits_of(station) == {during.id, later.id}


async def test_no_step_fails_the_backup(live, monkeypatch, capsys):
    monkeypatch.setitem(backup_step.__globals__, "START_SECONDS", 1)
    await asyncio.to_thread(backup_step, _Step.PRE, data=live)
    assert "no station has started" in capsys.readouterr().out
    async with scripted_station(live):
        monkeypatch.setattr(hold, "begin", no_room)
        monkeypatch.setattr(hot_backup, "end", no_room)
        for step in _Step:
            backup_step(step, data=live)
            assert "No space left" in capsys.readouterr().out


async def test_a_journal_whose_schema_is_damaged_stops_neither_the_backup_nor_the_station(live):
    async with scripted_station(live) as station:
        with contextlib.closing(sqlite3.connect(live / "journal.db")) as database:
            database.executescript(
                "PRAGMA writable_schema = ON; "
                "UPDATE sqlite_schema SET sql = 'CREATE ' || CAST(x'ff' AS TEXT) WHERE name = 'captures'"
            )
        assert await asyncio.to_thread(hot_backup.begin, live) == "its schema is unreadable"
        await asyncio.sleep(4 * backups.EVERY)
        await station.emit(sighting(Kind.RODENT))
        assert [event for event in station.events if event.entity == "intruder_alert"]


async def test_a_backup_made_by_the_first_release_is_restored(live, tar):
    supervisor.archive(ROOT / "tests/journal/format-1", tar, OLD_CONFIG)
    async with scripted_station(supervisor.restore(tar, live), None) as restored:
        visits = (await restored.get("visits"))["visits"]
        assert [one["favourite"] for one in visits] == [False, False, True]
        assert (await restored.get(f"visits/{visits[2]['visit']}/picture")).startswith(b"\xff\xd8")
        assert (restored.core.identity.id, restored.core.problems()) == ("f1f1f1f1", {})
