import contextlib
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import requests

from tests.support import supervisor
from tests.support.broker import Subscriber
from tests.support.process import until
from tests.support.rtsp import Publisher
from tests.support.station import RunningStation


class StationOnSmallDisk(RunningStation):
    """Its data folder is a tmpfs of 8 MB, in a mount namespace that outlives it."""

    def __init__(self, folder):
        super().__init__(folder)
        (folder / "data").mkdir()
        mount = 'mount -t tmpfs -o size=8m none "$0" && echo ready && exec cat'
        command = ["unshare", "--mount", "--map-root-user", "sh", "-c", mount, folder / "data"]
        self.holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        if not self.holder.stdout.readline():
            pytest.skip("needs a mount namespace")
        self._enter = ["nsenter", f"--target={self.holder.pid}", "--user", "--mount", "--preserve-credentials"]

    @property
    def data(self):
        return Path(f"/proc/{self.holder.pid}/root{self.folder}/data")

    def serve(self, broker):
        arguments = ("--data", self.folder / "data", "--host", "127.0.0.1", "--port", self.port, "--mqtt", broker.url)
        self.launch(*self._enter, sys.executable, "-m", "ornimetrics", "serve", *arguments)

    def remount(self, mode):
        command = ["mount", "--options-mode=ignore", "-o", f"remount,bind,{mode}", self.folder / "data"]
        subprocess.run([*self._enter, *command], check=True)


@pytest.fixture
def small(tmp_path):
    station = StationOnSmallDisk(tmp_path / "station")
    with station.holder:
        yield station
        station.stop()


def alert(station, broker):
    """A rodent's visit, once its alert has reached the broker and its picture can be had."""
    with Subscriber(broker) as heard:
        until(lambda: heard.last("/status") == b"online")
        visit = station.api("POST", "test-visit", {"kind": "rodent", "seconds": 0})["visit"]
        until(lambda: [one for one in heard.objects("/intruder_alert/state") if one["visit"] == visit])
    assert station.request("GET", f"visits/{visit}/picture").content.endswith(b"\xff\xd9")
    return visit


def stored(station):
    with contextlib.suppress(requests.RequestException):
        return {visit["visit"] for visit in station.get("visits")["visits"] if visit["picture"]}


def test_a_full_disk(small, broker):
    small.serve(broker)
    visits = {alert(small, broker)}
    with pytest.raises(OSError, match="No space"):
        (small.data / "filler").write_bytes(bytes(8 << 20))
    visits |= {alert(small, broker) for _ in range(3)}
    assert any(cause in small.get("status")["problems"]["storage"] for cause in ("no space", "disk is full"))
    assert small.state("station", "problem")["value"] is True
    assert "cannot be written: No space" in small.request("PATCH", "settings", json={"name": "New"}).text
    (small.data / "filler").unlink()
    until(lambda: stored(small) == visits and "storage" not in small.get("status")["problems"])

    small.stop()
    with pytest.raises(OSError, match="No space"):
        (small.data / "filler").write_bytes(bytes(8 << 20))
    small.serve(broker)
    visits.add(alert(small, broker))
    assert "storage" in small.get("status")["problems"]
    (small.data / "filler").unlink()
    until(lambda: stored(small) == visits)
    assert [*small.data.rglob("*.partial"), *small.data.glob("damaged-*")] == []


def test_a_full_disk_can_be_backed_up(small, broker, station, tmp_path):
    small.serve(broker)
    visits = {alert(small, broker)}
    with pytest.raises(OSError, match="No space"):
        (small.data / "filler").write_bytes(bytes(8 << 20))
    supervisor.back_up_running(small.data, tmp_path / "backup.tar")
    assert list(small.data.glob("backup*")) == []
    supervisor.restore(tmp_path / "backup.tar", station.data)
    assert stored(station.start()) == visits


def test_a_start_on_a_read_only_disk(small, broker):
    small.serve(broker)
    visits = {alert(small, broker)}
    small.stop()
    small.remount("ro")
    small.serve(broker)
    visits.add(alert(small, broker))
    assert {"disk_unwritable", "storage"} <= small.get("status")["problems"].keys()
    small.remount("rw")
    until(lambda: stored(small) == visits)
    until(lambda: not {"disk_unwritable", "storage"} & small.get("status")["problems"].keys())


def test_an_idle_station_writes_nothing(station, broker, rtsp):
    def written():
        files = {path: (path.stat().st_size, path.stat().st_mtime_ns) for path in station.folder.rglob("*")}
        core = psutil.Process(station.process.pid)
        return files, sum(process.io_counters().write_bytes for process in (core, *core.children()))

    with Publisher(rtsp.url("feeder")) as camera:
        station.start("--camera", camera.url, "--mqtt", broker.url)
        until(lambda: station.get("status")["cameras"]["camera"]["can_tell"], 120)
        time.sleep(10)
        before = written()
        time.sleep(35)  # two rounds of housekeeping
        assert written() == before
        assert station.get("status")["cameras"]["camera"]["can_tell"]
