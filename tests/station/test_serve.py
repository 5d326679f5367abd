import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.broker import Subscriber
from tests.support.process import free_port, until
from tests.support.rtsp import Publisher

COUNT_ALERTS = """
counter: {alerts: {}}
automation:
  - triggers:
      - trigger: event.received
        target: {entity_id: event.ornimetrics_intruder_alert}
        options: {event_type: [rodent]}
    mode: queued
    actions: [{action: counter.increment, target: {entity_id: counter.alerts}}]
"""


def serve(*arguments):
    command = [sys.executable, "-m", "ornimetrics", "serve", "--host", "127.0.0.1", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)


def test_a_cameras_visitors_appear_in_home_assistant(shared_data, broker, rtsp, home_assistant, station):
    with Publisher(rtsp.url("feeder"), (1280, 720)) as feeder, Publisher(rtsp.url("floor"), (640, 480)) as floor:
        cameras = [{"name": "Feeder", "source": feeder.url}, {"name": "Floor", "source": floor.url}]
        station.start("--mqtt", broker.url, "--lat", 52.2, "--lon", 0.12, settings={"cameras": cameras})
        home = home_assistant.start(COUNT_ALERTS, broker=broker)
        until(lambda: home.state("binary_sensor.ornimetrics_intruder") == "off")
        until(lambda: station.get("status")["models"].get("backbone", {}).get("state") == "ready")

        feeder.play(shared_data / "clips/tube-feeder.mp4")
        until(lambda: home.state("sensor.feeder_last_species") == "Eurasian Blue Tit")
        assert home.state("counter.alerts") == "0"

        with Subscriber(broker) as heard:
            floor.play(shared_data / "clips/indoor-rodent.mp4")
            until(lambda: home.state("binary_sensor.floor_rodent") == "on")
            floor.clear()
            until(lambda: home.state("binary_sensor.floor_rodent") == "off")
            (alert,) = heard.objects("/intruder_alert/state")
    assert home.state("counter.alerts") == "1"
    picture = station.request("GET", f"visits/{alert['visit']}/picture").content
    assert picture.startswith(b"\xff\xd8")
    shown = f"visits/{station.state('floor', 'last_visit')['value']}/picture"
    assert (
        home.request("GET", "/api/image_proxy/image.floor_last_visit").content == station.request("GET", shown).content
    )


def test_home_assistant_accepts_every_entity(broker, home_assistant, station):
    source = f"rtsp://admin:s3cr#t@127.0.0.1:{free_port()}/main"
    station.start("--mqtt", broker.url, settings={"cameras": [{"name": "Gate", "source": source, "listen": True}]})
    home = home_assistant.start(COUNT_ALERTS, broker=broker)
    until(lambda: home.state("binary_sensor.gate_camera_problem") == "on", 120)
    rows = [row for row in home.ws("config/entity_registry/list") if row["platform"] == "mqtt"]
    assert {row["unique_id"] for row in rows} == {one["unique_id"] for one in station.get("catalogue")["entities"]}
    states = home.states()
    assert [row["entity_id"] for row in rows if states[row["entity_id"]]["state"] == "unavailable"] == []
    assert "connection was refused" in states["binary_sensor.gate_camera_problem"]["attributes"]["reason"]
    assert states["binary_sensor.gate_rodent"]["state"] == "unknown"

    station.api("POST", "test-visit", {"kind": "rodent", "seconds": 300})
    until(lambda: (home.state("binary_sensor.gate_rodent"), home.state("counter.alerts")) == ("on", "1"))
    home.call("select.select_option", entity_id="select.ornimetrics_power", option="saver")
    until(lambda: home.state("select.ornimetrics_power") == "saver")

    senses = psutil.Process(station.process.pid).children()
    station.process.kill()
    until(lambda: home.state("binary_sensor.gate_rodent") == "unavailable")
    assert home.state("event.ornimetrics_intruder_alert") != "unavailable"  # its return would show as an alert
    until(lambda: all(not sense.is_running() or sense.status() == psutil.STATUS_ZOMBIE for sense in senses))
    assert "s3cr" not in station.log + str(states)
    assert [line for line in home.log.splitlines() if "components.mqtt" in line] == []


def test_the_printed_link_opens_the_page_and_the_core_stays_small(station):
    station.start()
    link = until(lambda: next((word for word in station.log.split() if "?token=" in word), None))
    loaded = " ".join(region.path for region in psutil.Process(station.process.pid).memory_maps())
    assert [name for name in ("onnxruntime", "litert", "scipy", "cv2", "libavcodec") if name in loaded] == []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path="/usr/bin/chromium").new_page()
        page.goto(link)
        expect(page.get_by_role("button", name="Add your camera")).to_be_visible(timeout=60_000)
    assert "Another station" in serve("--data", station.data).stderr
    assert "already in use" in serve("--data", station.folder / "other", "--port", station.port).stderr
    station.stop()
    assert station.process.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [((), "settings.yaml, line 1: power: expected one of"), (("--lat", 1), "--lon"), (("--mqtt", "x"), "mqtt://")],
)
def test_a_bad_start_gives_one_line(tmp_path, arguments, cause):
    (tmp_path / "settings.yaml").write_text("power: turbo")
    result = serve("--data", tmp_path, *arguments)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert cause in result.stderr
