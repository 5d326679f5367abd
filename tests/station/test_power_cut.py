import contextlib
import itertools
import random
import sqlite3
import threading

import requests

from tests.support.process import until


def test_every_announced_visit_survives_a_kill(station):
    kill_and_check(station, 4)


def kill_and_check(station, kills):
    announced, moments = [], random.Random(0)
    for _ in range(kills):
        station.start()
        announced.append(station.api("POST", "test-visit", {})["visit"])
        station.api("PATCH", "settings", {"name": "Feeder before"})  # a busy machine may manage no other
        threading.Timer(moments.uniform(0, 0.3), station.process.kill).start()
        with contextlib.suppress(requests.RequestException):
            for number in itertools.count():
                announced.append(station.api("POST", "test-visit", {})["visit"])
                station.api("PATCH", "settings", {"name": f"Feeder {number}"})
        until(station.process.poll)
    station.start()
    assert all(station.request("GET", f"visits/{visit}/picture").content.endswith(b"\xff\xd9") for visit in announced)
    assert not any(visit["open"] for visit in station.get("visits")["visits"])
    assert station.get("settings")["settings"]["name"].startswith("Feeder ")
    assert list(station.data.rglob("*.partial")) == []
    with contextlib.closing(sqlite3.connect(station.data / "journal.db")) as journal:
        assert journal.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
