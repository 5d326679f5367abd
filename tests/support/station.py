import json
import os
import sys

import requests
import yaml

from tests.support.process import Server


class RunningStation(Server):
    """`ornimetrics serve`, in a process of its own."""

    @property
    def data(self):
        return self.folder / "data"

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def identity(self):
        return json.loads((self.data / "identity.json").read_text())

    @property
    def token(self):
        return self.identity["token"]

    def start(self, *arguments, settings=None, env=None):
        if settings is not None:
            self.data.mkdir(exist_ok=True)
            (self.data / "settings.yaml").write_text(yaml.safe_dump(settings))
        serve = ("serve", "--data", self.data, "--host", "127.0.0.1", "--port", self.port)
        self.launch(sys.executable, "-m", "ornimetrics", *serve, *arguments, env=os.environ | (env or {}))
        return self

    def request(self, method, path, **options):
        headers = {"Authorization": f"Bearer {self.token}"}
        return requests.request(method, f"{self.url}/api/v1/{path}", headers=headers, timeout=90, **options)

    def api(self, method, path, body=None):
        reply = self.request(method, path, json=body)
        assert reply.ok, reply.text
        return reply.json()

    def get(self, path):
        return self.api("GET", path)

    def state(self, device, key):
        """An entity's `value` and `attributes`. The station's own device is called "station"."""
        return self.get("states")["states"][f"{self.identity['id']}_{device}_{key}"]
