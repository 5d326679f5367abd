"""Run inside the add-on's image: starts it as the Supervisor would, and waits for the sample bird to be named."""

import json
import shutil
import subprocess
import time
from pathlib import Path

import requests

Path("/data").mkdir(exist_ok=True)
Path("/data/options.json").write_text('{"doctor": true}')
Path("/config/settings.yaml").write_text("cameras: [{source: sample}]\nplace: {latitude: 43, longitude: -76}")
assert shutil.which("parec")


def named_visits():
    try:
        token = json.loads(Path("/config/identity.json").read_bytes())["token"]
        reply = requests.get("http://127.0.0.1:8099/api/v1/visits", headers={"Authorization": f"Bearer {token}"})
    except OSError:
        return []
    return [visit for visit in reply.json()["visits"] if visit["species"]]


with subprocess.Popen(["sh", "/app/start"]) as station:
    try:
        deadline = time.monotonic() + 600
        while not (visits := named_visits()):
            assert station.poll() is None, "the station has stopped"
            assert time.monotonic() < deadline, "no bird was named"
            time.sleep(1)
        subprocess.run(["ornimetrics", "backup-step", "pre", "--data", "/config"], check=True)
        assert Path("/config/backup-snapshot/journal.db").exists()
        subprocess.run(["ornimetrics", "backup-step", "post", "--data", "/config"], check=True)
    finally:
        station.terminate()
assert visits[0]["species"].startswith("Poecile"), visits
assert station.returncode == 0
subprocess.run(["ornimetrics", "models", "verify"], check=True)
