import os
import re
import shutil

import numpy as np
import pytest
from scipy.io import wavfile

from ornimetrics.cli.checks.capacity import check_capacity, judge
from ornimetrics.inference.manifest import choose
from tests.inference.fixtures import default_file, manifest, ornimetrics, write_hef, write_yolov8
from tests.support.broker import Subscriber
from tests.support.process import free_port

pytestmark = pytest.mark.usefixtures("default_models")


def test_an_offline_folder_is_all_that_a_station_needs(folder, tmp_path):
    result = ornimetrics("models", "download", "--to", folder)
    assert (result.returncode, "CC BY-NC-SA 4.0" in result.stdout) == (0, True)
    offline = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "ORNIMETRICS_MODELS": "", "HF_ENDPOINT": "http://127.0.0.1:1"}
    result = ornimetrics("analyze", folder / "bird.bmp", "--data", folder.parent, env=offline)
    assert ("Black-capped Chickadee" in result.stdout, result.stderr) == (True, "")

    result = ornimetrics("models", "download", "edge-nabirds", "--data", folder.parent, env=offline)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    os.truncate(folder / "yolox_nano.onnx", 1000)
    result = ornimetrics("models", "verify", "--data", folder.parent, env=offline)
    assert result.returncode == 1
    assert re.findall("FAIL.*?:", result.stdout) == ["FAIL  Detector model yolox-nano:"]
    shutil.rmtree(folder)


def test_the_list_has_sizes_licences_and_the_users_own_models(folder):
    manifest(folder, "mine", role="species", model="mine.onnx", size=64, labels=["Mallard"])
    (folder / "torn.model.yaml").write_text("[")
    result = ornimetrics("models", "--data", folder.parent)
    for row in (
        r"efficientnetv2-s\* .*193.3 MB +Apache-2.0 +here",
        "edge-detector .*AGPL-3.0",
        "mine .*needs mine.onnx",
    ):
        assert re.search(row, result.stdout)
    assert "torn.model.yaml" in result.stderr


@pytest.mark.parametrize(
    ("choice", "cause"),
    [("detector", "a role and an id"), ("nose=x", "no role called"), ("detector=edge-inat", "Choose from: yolox-nano")],
)
def test_a_wrong_model_option_gives_one_line(choice, cause):
    result = ornimetrics("analyze", "a.jpg", "--model", choice)
    assert (result.returncode, len(result.stderr.splitlines()), cause in result.stderr) == (1, 1, True)


def test_evaluate_scores_the_chosen_detector(folder, tmp_path):
    write_yolov8(folder / "own.onnx", [14])
    manifest(folder, "own", role="detector", model="own.onnx", head="yolov8", size=416, labels=["bird"])
    (tmp_path / "frames/bird").mkdir(parents=True)
    shutil.copy(default_file("sample", "photo"), tmp_path / "frames/bird")
    arguments = (
        "evaluate",
        tmp_path / "frames",
        "--data",
        folder.parent,
        "--model",
        "detector=own",
        "--report",
        tmp_path,
    )
    assert ornimetrics(*arguments).returncode == 0
    assert "The detector model is `own`." in (tmp_path / "report.md").read_text()
    (folder / "own.onnx").write_text("damaged")
    result = ornimetrics(*arguments)
    assert (result.returncode, "own.onnx cannot be loaded" in result.stderr) == (1, True)


def test_doctor_checks_everything_and_shows_no_secret(hailo, folder, broker, shared_data, tmp_path):
    write_hef(folder / "yolov8s_hailo8l.hef", "nms", 640)
    wavfile.write(tmp_path / "muted.wav", 48000, np.zeros(48000, np.int16))
    (folder.parent / "settings.yaml").write_text(f"""
place: {{latitude: 52.2345, longitude: 0.1234}}
models: {{detector: yolov8s-hailo8l}}
cameras:
  - {{name: Window, source: "{shared_data}/clips/window-03.mp4"}}
  - {{name: Gate, source: "rtsp://admin:s3cr#t@127.0.0.1:{free_port()}/s3cretkey"}}
microphones: [{{name: Muted, source: "{tmp_path}/muted.wav"}}]
mqtt: {{url: "{broker.url}", username: birds, password: s3cret}}
""")
    with Subscriber(broker) as heard:
        result = ornimetrics("doctor", "--data", folder.parent)
    assert (result.returncode, result.stderr, heard.messages) == (1, "", [])
    assert re.findall("FAIL  (.*?):", result.stdout) == ["Camera 'Gate'", "Microphone 'Muted'"]
    for line in ("HAILO8L, driver 4.21.0", r"yolov8s-hailo8l: \d+ ms", r"birdnet: \d+ ms", "GB free", "ok +Broker"):
        assert re.search(line, result.stdout)
    for line in (
        r"Decoder: .* [\d.]+% of a core at 1080p",
        r"Capacity: About \d+ camera",
        r"Window'.* h264, \d+ a second",
    ):
        assert re.search(line, result.stdout)
    assert not re.search("s3cr|admin|52.23", result.stdout)


@pytest.mark.parametrize(
    ("busy", "cores", "cameras", "verdict", "words"),
    [
        (0.6, 4, 3, "ok", "About 3 cameras"),
        (0.6, 4, 4, "note", "It has 4, so it may skip"),
        (0.6, 2, 0, "ok", "About 1 camera of"),
        (0.6, 1, 0, "note", "About 0 cameras"),
        (1.5, 4, 1, "note", "more than one camera can use"),
    ],
)
def test_doctor_says_when_the_cameras_are_too_many(busy, cores, cameras, verdict, words):
    check = judge(busy, cores, cameras)
    assert (check.verdict, words in check.finding) == (verdict, True)


def test_doctor_does_not_guess_the_capacity_without_the_models():
    _, check = check_capacity({"backbone": (choose("backbone", {}), None)}, 1)
    assert (check.verdict, check.finding) == ("note", "Unknown, until these have been timed: efficientnetv2-s.")
