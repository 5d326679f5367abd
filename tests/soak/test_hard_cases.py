"""The hard cases of tests/sight, live: over RTSP, through `serve` and mosquitto, into a real Home Assistant."""

import pytest

from ornimetrics.geometry import Box
from tests.sight.footage import chickadee, film, frames_of, perching, unsure_animal_then_rat
from tests.station.test_serve import COUNT_ALERTS
from tests.support.process import until
from tests.support.rtsp import Publisher

MASK = [list(corner) for corner in Box(0.3, 0.05, 0.9, 0.93).corners]
pytestmark = pytest.mark.timeout(600)


@pytest.fixture
def watch(broker, rtsp, home_assistant, station):
    def visits_and_alerts(clip, **camera):
        first = frames_of(clip)[0]
        with Publisher(rtsp.url("yard"), first.shape[1::-1], scene=first) as yard:
            cameras = [{"name": "Yard", "source": yard.url, **camera}]
            station.start("--mqtt", broker.url, "--lat", 42.44, "--lon", -76.5, settings={"cameras": cameras})
            home = home_assistant.start(COUNT_ALERTS, broker=broker)
            until(lambda: home.state("binary_sensor.yard_rodent") in {"on", "off"})
            until(lambda: station.get("status")["models"].get("second_opinion", {}).get("state") == "ready")
            assert yard.play(clip).wait(200)
        until(lambda: not any(visit["open"] for visit in station.get("visits?limit=200")["visits"]))
        return station.get("visits?limit=200")["visits"][::-1], int(home.state("counter.alerts"))

    return visits_and_alerts


def kinds_of(visits):
    return sorted(visit["kind"] for visit in visits)


def test_a_rat_that_is_unclear_and_then_clear(watch, shared_data):
    visits, alerts = watch(shared_data / "failing/rat-unclear-then-clear.mp4")
    assert (kinds_of(visits), alerts) == (["rodent"], 1)


@pytest.mark.parametrize("name", ["mouse-near-bird", "mouse-beside-bird"])
def test_a_mouse_and_a_bird(watch, shared_data, name):
    visits, alerts = watch(shared_data / f"failing/{name}.mp4")
    assert (kinds_of(visits), alerts) == (["bird", "rodent"], 1)


def test_a_rat_after_an_unsure_animal(watch, shared_data, tmp_path):
    visits, alerts = watch(unsure_animal_then_rat(tmp_path / "two.mp4"))
    assert (len(visits), visits[-1]["kind"]) == (2, "rodent")
    assert alerts == kinds_of(visits).count("rodent")


def test_a_busy_feeder(watch, shared_data):
    visits, alerts = watch(shared_data / "failing/busy-feeder.mp4")
    assert 62 <= kinds_of(visits).count("bird") <= 76
    assert (kinds_of(visits).count("rodent"), alerts) == (1, 1)


def test_a_bird_in_a_mask(watch, shared_data):
    assert watch(shared_data / "failing/tit-in-mask.mp4", masks=[MASK]) == ([], 0)


def test_a_bird_that_is_there_from_the_first_frame_has_its_clip(watch, station, tmp_path):
    (visit,), _ = watch(film(tmp_path / "there.mp4", 6, perching(chickadee(), 0, 9, (300, 200))))
    until(lambda: station.request("GET", f"visits/{visit['visit']}/clip").ok)
