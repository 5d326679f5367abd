import io
import logging
import os
import signal
import sys
import threading
import time
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from ornimetrics.core import core as core_module
from ornimetrics.core import days, sense_process, visit_store
from ornimetrics.journal import write_ahead_log
from ornimetrics.kinds import Kind
from ornimetrics.logs import _RedactingHandler
from ornimetrics.messages.sight import CameraAudio, CameraReport, Clip, Phase
from tests.support.process import eventually
from tests.support.scripted import FEEDER, TIT, bout, scripted_station, sighting


def moment(text):
    return datetime.fromisoformat(text).timestamp()


def announced(station):
    return [(event.entity, event.type) for event in station.events]


def test_days_follow_the_homes_clocks():
    start, end = days.today(moment("2026-10-25T12:00Z"), "Europe/London")
    assert end - start == 25 * 3600
    assert days.tonight(moment("2027-01-02T03:00+11:00"), "Australia/Sydney")[0] == moment("2027-01-01T12:00+11:00")


async def test_counts_start_at_local_midnight_and_survive_a_restart(tmp_path):
    now, settings = moment("2027-01-02T23:59+11:00"), FEEDER | {"time_zone": "Australia/Sydney"}
    async with scripted_station(tmp_path, settings, lambda: now) as station:
        await station.emit(sighting(species=TIT, at=now, strong=True), sighting(species="Parus major", at=now - 9))
        await station.emit(
            sighting(Kind.RODENT, at=now), sighting(species="Pica pica", at=now, strong=True, sample=True)
        )
        assert announced(station).count(("first_species", "seen")) == 1
        assert len((await station.get("visits"))["visits"]) == 4
    async with scripted_station(tmp_path, settings, lambda: now) as station:
        assert len((await station.get("visits"))["visits"]) == 3
        assert await station.value("station", "visits_today") == 2
        assert await station.value("feeder", "last_species") == "Eurasian Blue Tit"
        assert await station.state("station", "species_today") == {
            "value": 1,
            "attributes": {"species": ["Eurasian Blue Tit"], "unconfirmed": ["Great Tit"]},
        }
        now += 120
        await station.shows("station", "visits_today", 0)
        assert await station.value("station", "rodent_visits_tonight") == 1
        assert station.events == []


@pytest.mark.parametrize("fault", ["killed", "frozen", "stalled"])
async def test_a_dead_sense_is_reported_and_restarted_while_the_other_works(tmp_path, monkeypatch, fault):
    if fault == "frozen":
        monkeypatch.setattr(sense_process, "HEARTBEAT_TIMEOUT", 10)
    async with scripted_station(tmp_path) as station:
        core, rat = station.core, sighting(Kind.RODENT, phase=Phase.ARRIVED)
        assert await station.value("feeder", "cat") is None
        await station.emit(CameraReport("feeder", rat.started, None), rat)
        assert (await station.value("feeder", "rodent"), await station.value("feeder", "cat")) == (True, False)
        await core.sound.ask(("get", "stuck"))
        pid, other, seen = core.sight.pid, core.sound.pid, []
        core.sight.died.listen(lambda _: seen.append(core.problems()))
        if fault == "stalled":
            core.sight.tell(("set", "stuck", True))
        elif fault == "killed":
            os.kill(pid, signal.SIGKILL)
        else:
            os.kill(pid, signal.SIGSTOP)
            monkeypatch.undo()  # or a busy machine could cost the other sense its life too
        await eventually(lambda: seen)
        assert "sight process has stopped" in seen[0]["sense_down"]
        assert await station.value("feeder", "rodent") is None
        assert announced(station) == [("visit", "arrived"), ("intruder_alert", "rodent"), ("visit", "ended")]
        assert "Sight stopped" in (await station.get(f"visits/{rat.id}/clip", 404))["error"]
        await eventually(lambda: core.sight.running)
        assert "sense_down" not in core.problems()
        assert core.sound.pid == other


async def test_the_senses_meet_through_the_core(tmp_path, capsys):
    now, handler = 1.8e9, _RedactingHandler()
    logging.getLogger("ornimetrics").addHandler(handler)
    async with scripted_station(tmp_path, clock=lambda: now) as station:
        core = station.core
        await core.sound.ask(("print", "Opening rtsp://admin:s3cr#t@camera/main failed"))
        await station.emit(*(CameraAudio("feeder", at, 8000, np.zeros(4000)) for at in range(20)))
        await station.emit(bout(TIT, now), bout(TIT, now + 5), bout("Parus major", now + 10))
        core.refresh()
        while (audio := await core.sound.ask(("get", "audio")))[-1:] != [19]:
            pass
        assert audio == list(range(20))
        assert (await core.sight.ask(("get", "config"))).heard == {TIT: now + 8, "Parus major": now + 13}
        assert announced(station).count(("heard", "heard")) == 2
        assert await station.value("station", "species_heard_today") == 2
        assert await station.value("station", "last_heard") == "Eurasian Blue Tit"
        now += 61
        await station.shows("station", "last_heard", "Great Tit")
    logging.getLogger("ornimetrics").removeHandler(handler)
    assert "sound: Opening rtsp://admin:***@camera/main failed" in capsys.readouterr().err


async def test_a_disk_that_cannot_be_written_holds_back_no_alert_and_loses_no_visit(tmp_path, monkeypatch):
    monkeypatch.setattr(core_module, "MAINTAIN_EVERY", 1)
    async with scripted_station(tmp_path) as station:
        core, unsure = station.core, sighting(Kind.ANIMAL, phase=Phase.ARRIVED)
        core.visit_store.journal.database.execute("PRAGMA query_only = ON")
        rat = replace(unsure, phase=Phase.IDENTIFIED, answer=replace(unsure.answer, kind=Kind.RODENT))
        await station.emit(unsure, rat, replace(rat, phase=Phase.ENDED))
        assert announced(station).count(("intruder_alert", "rodent")) == 1
        assert await station.get(f"visits/{rat.id}/picture") == b"picture"
        assert await station.value("station", "last_visit") == rat.id
        assert "readonly" in (await station.state("station", "problem"))["attributes"]["reason"]
        core.visit_store.journal.database.execute("PRAGMA query_only = OFF")
        await eventually(lambda: "storage" not in core.problems())
        assert [visit["kind"] for visit in (await station.get("visits"))["visits"]] == ["rodent"]


async def test_a_long_disk_failure_loses_old_pictures_but_no_visit(tmp_path, monkeypatch):
    monkeypatch.setattr(core_module, "MAINTAIN_EVERY", 1)
    monkeypatch.setattr(visit_store, "MAX_UNSAVED", 2)
    async with scripted_station(tmp_path) as station:
        database, now = station.core.visit_store.journal.database, time.time()
        database.execute("PRAGMA query_only = ON")
        await station.emit(bout(TIT, now - 9), *(sighting(at=now - ago) for ago in (3, 2, 1)))
        database.execute("PRAGMA query_only = OFF")
        await eventually(lambda: "storage" not in station.core.problems())
        visits = (await station.get("visits"))["visits"]
        assert [(bool(one["media"]), one["withheld"]) for one in visits] == [(True, None)] * 2 + [(False, None)] * 2


def test_a_log_that_cannot_be_written_stops_nothing(monkeypatch):
    with Path("/dev/full").open("wb", buffering=0) as full:
        monkeypatch.setattr(sys, "stderr", io.TextIOWrapper(full, write_through=True))
        assert _RedactingHandler().handle(logging.makeLogRecord({"msg": "The disk is full."}))


@pytest.mark.parametrize("error", [-400 * 86400, 400 * 86400])
async def test_visits_under_a_wrong_clock_do_not_hide_those_after_it(tmp_path, error):
    now = time.time() + error
    async with scripted_station(tmp_path, clock=lambda: now) as station:
        early = sighting(species="Parus major", at=now), sighting(Kind.RODENT, at=now)
        await station.emit(CameraReport("feeder", now, None), *early)
        now -= error
        await station.emit(CameraReport("feeder", now, None), tit := sighting(species=TIT, at=now))
        assert await station.value("station", "last_visit") == tit.id
        assert await station.value("station", "last_species") == "Eurasian Blue Tit"
        assert await station.value("feeder", "camera_problem") is False
        today = await station.get("today")
        assert (today["seen"], today["intruders"]) == (1, [])
        assert len((await station.get("visits"))["visits"]) == 3


async def test_an_offline_camera_is_logged_once_by_its_name(tmp_path, caplog):
    async with scripted_station(tmp_path) as station:
        await station.emit(*(CameraReport("feeder", at, "The connection was refused.") for at in range(3)))
        await station.emit(*(CameraReport("feeder", at, None, substream_problem="It fails.") for at in range(3)))
    assert caplog.messages == ["Camera Feeder is offline. The connection was refused.", "Camera Feeder: It fails."]


async def test_a_disk_that_takes_for_ever_to_sync_holds_back_no_alert_and_no_request(tmp_path, monkeypatch):
    def slow_sync(descriptor):
        assert threading.current_thread() is not threading.main_thread()
        disk_wakes.wait(60)
        synced.add(Path(f"/proc/self/fd/{descriptor}").readlink().name)

    disk_wakes, synced, rat = threading.Event(), set(), sighting(Kind.RODENT)
    async with scripted_station(tmp_path) as station:
        database = station.core.visit_store.journal.database
        assert database.execute("PRAGMA synchronous").fetchone()[0] == 1  # SQLite's own commits do not wait either
        monkeypatch.setattr(os, "fsync", slow_sync)
        await station.emit(rat, Clip(rat.id, b"clip"))
        assert ("intruder_alert", "rodent") in announced(station)
        assert await station.get(f"visits/{rat.id}/picture") == b"picture"
        disk_wakes.set()
        await eventually(lambda: {"journal.db-wal", *(path.name for path in tmp_path.glob("media/*/*"))} <= synced)


async def test_the_log_is_emptied_into_the_database_and_a_file_that_a_power_cut_emptied_is_dropped(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(write_ahead_log, "MAX_LOG_BYTES", 0)
    async with scripted_station(tmp_path) as station:
        await station.emit(visit := sighting())
        await eventually(lambda: (tmp_path / "journal.db").stat().st_size > 100_000)
        station.core.visit_store.journal.media.path(visit.id, "frame").write_bytes(b"")
    async with scripted_station(tmp_path) as station:
        assert (await station.get(f"visits/{visit.id}"))["media"].keys() == {"picture", "crop-0"}
