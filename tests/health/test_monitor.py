import io
from dataclasses import replace
from itertools import cycle, pairwise

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.geometry import Box
from ornimetrics.health.cross_check import BirdRecord
from ornimetrics.health.monitor import HealthMonitor
from ornimetrics.health.problems import Debouncer
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.sense import ModelStatus
from ornimetrics.messages.sight import CameraMoved, CameraReport, Crop, Phase, Sighting
from ornimetrics.messages.sound import Bout, MicrophoneReport
from ornimetrics.settings.model import Camera, Microphone, Place, Power, Settings

HOUR, DAY = 3600, 86_400
MIDNIGHT = 20_600 * DAY  # late May
SETTINGS = Settings(Place(52, 0), (Camera("cam", "Cam", "a"),), (Microphone("mic", "Mic", "b"),))
SCENES = np.random.default_rng(0).integers(40, 200, (2, 48, 64), np.uint8)
BLACK = np.full((48, 64), 16, np.uint8)


class Simulation:
    def __init__(self, sysfs):
        self.now, self.scenes = MIDNIGHT, cycle(SCENES)
        self.monitor = HealthMonitor(SETTINGS, clock=lambda: self.now, sysfs=sysfs)

    def run(self, seconds, step=5, camera=None, microphone=None):
        """Every problem that showed in that time."""
        seen = set()
        for _ in range(seconds // step):
            self.now += step
            report = CameraReport("cam", self.now, None, frame_rate=15, analysed_rate=5, luma=next(self.scenes))
            self.monitor.observe(replace(report, **(camera or {})))
            self.monitor.observe(replace(MicrophoneReport("mic", self.now, None, -50), **(microphone or {})))
            seen |= self.codes()
        return seen

    def codes(self):
        healths = {"cam": self.monitor.camera("cam"), "mic": self.monitor.microphone("mic"), "": self.monitor.station()}
        return {f"{name} {problem.code}".strip() for name, health in healths.items() for problem in health.problems}

    def birds(self, sense, days, hours, each=3):
        source = "cam" if sense == "sight" else "mic"
        times = [MIDNIGHT + day * DAY + hour * HOUR for day in days for hour in hours] * each
        self.monitor.add_history(BirdRecord(sense, source, at) for at in times)


@pytest.fixture
def station(tmp_path):
    return Simulation(tmp_path)


def test_it_cannot_tell_until_reports_come(station):
    assert (station.codes(), station.monitor.camera("cam").can_tell) == (set(), False)
    assert station.run(600) == set()
    assert station.monitor.camera("cam").can_tell
    station.now += 90
    assert station.codes() == {"cam offline", "mic offline"}


@pytest.mark.parametrize(
    ("fault", "code", "can_tell"),
    [
        ({"camera": {"problem": "It did not answer."}}, "cam offline", False),
        ({"camera": {"luma": SCENES[0]}}, "cam frozen", False),
        ({"camera": {"luma": BLACK}}, "cam too_dark", False),
        ({"camera": {"luma": BLACK + 230}}, "cam washed_out", False),
        ({"camera": {"frame_rate": 4, "infrared": True}}, "cam smeared", True),
        ({"camera": {"dropped": 30}}, "cam overloaded", True),
        ({"camera": {"decode_errors": 3}}, "cam damaged_video", True),
        ({"camera": {"substream_problem": "The substream is offline."}}, "cam substream", True),
        ({"camera": {"main_problem": "The main stream is offline."}}, "cam main_stream", True),
        ({"microphone": {"problem": "It did not answer."}}, "mic offline", False),
        ({"microphone": {"level": -120}}, "mic silent", False),
        ({"microphone": {"clipped": 0.1}}, "mic clipping", True),
        ({"microphone": {"dropped": 1.0}}, "mic overloaded", True),
    ],
)
def test_a_fault_counts_only_when_it_lasts(station, fault, code, can_tell):
    assert station.run(60) | station.run(15, **fault) | station.run(60) == set()
    assert station.run(200, **fault) == {code}
    assert (station.monitor.camera("cam").can_tell and station.monitor.microphone("mic").can_tell) is can_tell
    station.run(150)
    assert station.codes() == set()


def test_a_wrong_address_shows_at_once(station):
    assert station.run(5, camera={"problem": "The password was refused."}) == {"cam offline"}
    assert station.monitor.camera("cam").reason == "The camera is offline. The password was refused."


def test_darkness_is_explained_by_the_time_of_day(station):
    station.run(200, camera={"luma": BLACK})
    assert "this camera cannot see at night, so it cannot see rats" in station.monitor.camera("cam").reason
    station.now += 12 * HOUR
    station.run(60)
    station.run(200, camera={"luma": BLACK})
    assert "covered" in station.monitor.camera("cam").reason


def test_a_still_scene_through_a_codec_is_not_frozen(station):
    random, file = np.random.default_rng(0), io.BytesIO()
    scene = np.kron(SCENES[0][:12, :16], np.ones((8, 8)))
    with av.open(file, "w", format="h264") as output:
        stream = output.add_stream("libx264", 1, {"g": "60", "crf": "35", "preset": "ultrafast"}, width=128, height=96)
        for _ in range(600):
            picture = (scene + random.normal(0, 1, scene.shape)).astype(np.uint8)
            output.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "gray").reformat(format="yuv420p")))
    file.seek(0)
    frames = [frame.to_ndarray(format="gray") for frame in av.open(file, format="h264").decode(video=0)][::5]
    assert np.mean([np.array_equal(*pair) for pair in pairwise(frames)]) > 0.2
    station.scenes = cycle(frames)
    assert station.run(550) == set()


@pytest.mark.parametrize(("picture", "word"), [(BLACK, "blank"), (SCENES[0], "frozen")])
def test_the_main_stream_is_judged_beside_the_substream(station, picture, word):
    assert station.run(240, step=30, camera={"main_key_frame": picture}) == {"cam main_stream"}
    assert word in station.monitor.camera("cam").reason
    assert station.monitor.camera("cam").can_tell
    station.run(30, step=30, camera={"main_key_frame": SCENES[1]})
    assert station.codes() == set()


def test_freezes_a_week_apart_each_show_as_soon(station):
    for _ in range(4):
        assert station.run(200, camera={"luma": SCENES[0]}) == {"cam frozen"}
        station.run(10)
        station.now += 7 * DAY
        station.run(10)


def test_a_microphone_that_mutes_its_own_lulls_stops_being_reported(station):
    raised = [bool(station.run(400, microphone={"level": -120}) | station.run(5)) for _ in range(4)]
    assert raised == [True, False, False, False]


@pytest.mark.parametrize(
    ("pixels", "species", "small"), [(40, None, True), (40, "Pica pica", False), (150, None, False)]
)
def test_birds_too_small_to_name(station, pixels, species, small):
    crop = Crop(b"", 0, Box(0, 0, 1, 1), pixels, 1, infrared=False, features=np.ones(2), model="m")
    for _ in range(10):
        assert station.codes() == set()
        answer = Answer(Kind.BIRD, 1, species)
        station.monitor.observe(Sighting("v", "cam", Phase.ENDED, MIDNIGHT, MIDNIGHT, answer, None, None, (crop,), ()))
    assert station.codes() == ({"cam birds_too_small"} if small else set())
    station.monitor.observe(CameraMoved("cam", 0))
    assert station.codes() == set()


def test_a_dead_sense_and_a_missing_model_blind_only_their_own(station):
    station.run(5)
    station.monitor.sense_died("sound")
    assert station.codes() == {"mic sense_down", "sense_down"}
    station.monitor.sense_returned("sound")
    station.monitor.observe(ModelStatus("backbone", "m", "missing"))
    assert station.run(5) == {"cam model_missing", "model_missing"}
    assert station.monitor.microphone("mic").can_tell


def test_a_model_that_is_not_vital_blinds_no_camera_and_is_a_problem_only_when_missing(station):
    status = ModelStatus("second_opinion", "siglip2", "downloading", 0.3, cost="Fewer kinds are known.")
    for harmless in (status, replace(status, model="off", state="ready")):
        station.monitor.observe(harmless)
        assert (station.run(5), station.monitor.camera("cam").can_tell) == (set(), True)
    station.monitor.observe(replace(status, state="missing", problem="It is cut off."))
    assert (
        station.monitor.station().reason == "The second opinion model is missing. It is cut off. Fewer kinds are known."
    )
    assert station.monitor.camera("cam").can_tell


def test_a_pause_is_no_problem_but_tells_nothing(station):
    station.run(5)
    station.monitor.apply(replace(SETTINGS, power=Power.PAUSED))
    station.now += HOUR
    assert (station.codes(), station.monitor.camera("cam").can_tell) == (set(), False)
    station.monitor.apply(SETTINGS)
    assert station.codes() == set()


def test_the_machine(station, tmp_path):
    files = {"class/thermal/thermal_zone0/temp": "84000", "devices/platform/soc/soc:firmware/get_throttled": "50005"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert station.run(70) == {"hot", "throttled", "under_voltage"}
    assert station.monitor.readings.temperature == 84
    for name in files:
        (tmp_path / name).write_text("50000\n")  # 50 °C, and flags that speak only of the past
    station.run(1000, step=20)
    assert station.codes() == set()


def test_the_disk(tmp_path, monkeypatch):
    assert [each.code for each in HealthMonitor(SETTINGS, tmp_path / "gone", sysfs=tmp_path).station().problems] == [
        "disk_unwritable"
    ]
    monkeypatch.setattr("ornimetrics.health.machine.LOW_DISK", 1e18)
    assert [each.code for each in HealthMonitor(SETTINGS, tmp_path, sysfs=tmp_path).station().problems] == ["disk_low"]


@pytest.mark.parametrize(("busy", "other", "code"), [("sound", "sight", "cam"), ("sight", "sound", "mic")])
def test_the_cross_check(station, busy, other, code):
    station.birds(other, range(-7, 0), range(6, 18))
    station.birds(busy, range(-7, 1), range(6, 18))
    assert station.run(9 * HOUR, step=600) == set()
    assert station.run(2 * HOUR, step=600) == {f"{code} no_birds"}
    station.birds(other, [0], [11])
    assert station.codes() == set()


@pytest.mark.parametrize(
    ("seen_today", "confidence", "codes"), [(0, 0.3, set()), (0, 0.9, {"cam no_birds"}), (1, 0.3, set())]
)
def test_guesses_by_ear_blame_neither_sense(station, seen_today, confidence, codes):
    station.birds("sight", range(-7, seen_today), range(6, 18))
    station.birds("sound", range(-7, 0), range(6, 18))
    answer = Answer(Kind.BIRD, confidence, "Meleagris gallopavo")
    for at in [MIDNIGHT + hour * HOUR for hour in range(6, 18)] * 3:
        station.monitor.observe(Bout("id", "mic", at, at + 3, answer, b"", b"", np.ones((1, 8)), "test"))
    assert station.run(12 * HOUR, step=600) == codes


@pytest.mark.parametrize(
    ("days", "hours_today", "each", "camera"),
    [
        pytest.param(7, range(6), 9, None, id="owls at night"),
        pytest.param(7, range(6, 18), 1, None, id="a quiet day"),
        pytest.param(2, range(6, 18), 9, None, id="a new camera"),
        pytest.param(7, range(6, 15), 9, {"problem": "Off."}, id="the camera was off"),
    ],
)
def test_the_cross_check_keeps_quiet(station, days, hours_today, each, camera):
    station.birds("sight", range(-days, 0), range(6, 18))
    station.birds("sound", range(-7, 0), range(24))
    station.birds("sound", [0], hours_today, each)
    assert "cam no_birds" not in station.run(15 * HOUR, step=600, camera=camera) | station.run(5 * HOUR, step=600)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.booleans(), min_size=20, max_size=100))
def test_a_debouncer_changes_only_after_an_unbroken_run(conditions):
    debouncer = Debouncer(3, 3)
    for now, holds in enumerate(conditions):
        before = debouncer.on
        debouncer.update(now, holds=holds)
        assert (debouncer.on != before) == (now >= 3 and conditions[now - 3 : now + 1] == [not before] * 4)
