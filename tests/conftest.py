import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from ornimetrics.inference.manifest import known_models
from ornimetrics.inference.store import locate
from tests.support.broker import Mosquitto
from tests.support.home_assistant import HomeAssistant
from tests.support.process import ROOT
from tests.support.rtsp import RtspServer
from tests.support.station import RunningStation

# A sense's process imports the scripted sense from the tests.
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (str(ROOT), os.environ.get("PYTHONPATH"))))

# Hypothesis fails a test whose examples are slow to draw or to run, which on a busy machine is any test.
settings.register_profile("untimed", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("untimed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has everything that the tests need, so there a skip would hide a fault."""
    report = yield
    if os.environ.get("CI") == "true" and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Skips fail in CI. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def shared_data() -> Path:
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the labelled photos, footage and recordings in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def default_models():
    files = (file for spec in known_models().values() if spec.default for file in spec.files.values())
    if missing := [file.name for file in files if not locate(file)]:
        pytest.skip(f"needs {', '.join(missing)}, by download or in ../shared/models")


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path / "mosquitto") as server:
        yield server


@pytest.fixture
def rtsp(tmp_path):
    with RtspServer(tmp_path / "mediamtx") as server:
        yield server


@pytest.fixture
def home_assistant(tmp_path):
    """Not started yet, so that a test can choose its configuration."""
    server = HomeAssistant(tmp_path / "home-assistant")
    yield server
    server.stop()


@pytest.fixture
def station(tmp_path):
    """Not started yet, so that a test can choose its arguments."""
    server = RunningStation(tmp_path / "station")
    yield server
    server.stop()
