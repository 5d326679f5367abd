"""These need the package index, so they cannot run under scripts/isolated."""

import json
import subprocess
import wave

import numpy as np
import pytest

from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch
from tests.support.process import ENVIRONMENTS, ROOT, until

UV = ENVIRONMENTS / "development/bin/uv"
PYTHONS = {"3.11": ENVIRONMENTS / "development/bin/python", "3.14": ENVIRONMENTS / "home-assistant/bin/python"}
CHICKADEE = "Poecile atricapillus"


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([UV, "build", "--quiet", "--wheel", "--out-dir", folder, ROOT], check=True)
    return {"wheel": next(folder.glob("*.whl")), "git": f"git+{ROOT.as_uri()}"}


@pytest.mark.parametrize("origin", ["wheel", "git"])
@pytest.mark.parametrize("python", PYTHONS)
def test_an_installed_station_names_a_bird(packages, python, origin, station, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.chdir(tmp_path)
    subprocess.run([UV, "venv", "--quiet", "--python", PYTHONS[python], "venv"], check=True)
    subprocess.run([UV, "pip", "install", "--quiet", "--python", "venv/bin/python", packages[origin]], check=True)
    command, (photo,) = tmp_path / "venv/bin/ornimetrics", fetch(choose("sample", {})).values()
    hiss, place = tmp_path / "hiss.wav", ("--lat", "42.4", "--lon", "-76.5")
    with wave.open(str(hiss), "wb") as file:
        file.setparams((1, 2, 48000, 0, "NONE", ""))
        file.writeframes(np.random.default_rng(0).integers(-300, 300, 48000 * 4, np.int16).tobytes())
    lines = subprocess.run(
        [command, "analyze", "--json", *place, photo, hiss], check=True, stdout=subprocess.PIPE
    ).stdout
    assert [json.loads(line)["species"] for line in lines.splitlines()] == [CHICKADEE]

    where = ("--data", station.data, "--host", "127.0.0.1", "--port", station.port)
    station.launch(command, "serve", "--camera", "sample", *place, *where)
    until(lambda: any(visit["species"] == CHICKADEE for visit in station.get("visits")["visits"]), 90)
    assert station.request("GET", "../../page/main.js").ok
