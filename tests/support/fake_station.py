"""A real station whose senses are scripted, in another process, so that it serves tests on either Python."""

import json
import os

import requests
import yaml

from tests.support.process import ENVIRONMENTS, ROOT, Server
from tests.support.station import RunningStation

TIT, ROBIN, WREN = "Cyanistes caeruleus", "Erithacus rubecula", "Troglodytes troglodytes"
CAMERA = {"name": "Feeder", "source": "rtsp://admin:s3cret@127.0.0.1:9/feeder", "listen": True}


class FakeStationServer(Server):
    def start(self):
        python = ENVIRONMENTS / "development/bin/python"
        path = {"PYTHONPATH": f"{ROOT}:{ROOT / 'addon'}"}  # this checkout's station, whichever one is installed
        self.launch(python, "-m", "tests.support.fake_station_server", self.port, env=os.environ | path)


class FakeStation(RunningStation):
    def __init__(self, folder, station_server, station="a1b2c3d4", now=None, **settings):
        super().__init__(folder)
        self._server, self._now, self._running = station_server, now, False
        self.data.mkdir()
        (self.data / "settings.yaml").write_text(yaml.safe_dump({"cameras": [CAMERA]} | settings))
        (self.data / "identity.json").write_text(json.dumps({"id": station, "token": f"token-of-{station}"}))

    def do(self, command, **fields):
        """The commands are the methods of `fake_station_server.Controls`."""
        reply = requests.post(f"http://127.0.0.1:{self._server.port}/{self.port}/{command}", json=fields, timeout=90)
        assert reply.ok, self._server.log
        return reply.json()

    def start(self):
        self.do("start", data=str(self.data), port=self.port, now=self._now)
        self._running = True

    def stop(self):
        if self._running:
            self._running = False
            self.do("stop")

    def restart(self, **identity):
        self.stop()
        (self.data / "identity.json").write_text(json.dumps(self.identity | identity))
        self.start()
