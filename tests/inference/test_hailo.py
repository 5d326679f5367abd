import json
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ornimetrics.errors import ModelError
from ornimetrics.inference.loader import Loader
from ornimetrics.inference.manifest import choose, known_models
from ornimetrics.kinds import Kind
from ornimetrics.settings.model import Settings
from ornimetrics.sight.loading import SightModelLoader
from ornimetrics.sight.networks.detector import Detector
from ornimetrics.sight.networks.species import SpeciesModel
from tests.inference.fixtures import chickadee, load, manifest, ornimetrics, write_hef
from tests.support.process import until

pytestmark = pytest.mark.usefixtures("default_models")


def own_hef(folder, form="nms", head="yolov8", **hef):
    write_hef(folder / "chip.hef", form, **hef)
    entry = {"model": "chip.hef", "head": head, "size": 416, "order": "rgb", "labels": "coco", "finds_people": True}
    return manifest(folder, "chip", role="detector", **entry)


def settled(loader, **choices):
    return until(lambda: (models := loader.refresh(Settings(models=choices))) and not loader.fetching and models)


@pytest.mark.parametrize(
    ("form", "head"), [("nms", "yolov8"), ("yolox-grids", "yolox"), ("grids", "yolo11"), ("grids-of-logits", "yolov8")]
)
def test_each_output_layout_gives_the_processors_box(hailo, folder, form, head):
    window = chickadee()[:, 60:]  # not square, so that x and y cannot be swapped unnoticed
    expected = load(Detector, "detector").detect(window)[0]
    detector = load(Detector, "detector", own_hef(folder, form, head))
    found = detector.detect(window)[0]
    assert (found.kind, found.score) == (Kind.BIRD, pytest.approx(expected.score, abs=1e-3))
    assert list(found.box) == pytest.approx(list(expected.box), abs=2e-3)
    assert detector.detect(np.zeros_like(window)) == []


def test_a_real_clip_gives_the_same_visits_on_the_chip(hailo, folder, shared_data):
    def visits(*arguments):
        result = ornimetrics(
            "analyze", "--json", "--data", folder.parent, shared_data / "clips/window-03.mp4", *arguments
        )
        assert (result.returncode, result.stderr) == (0, "")
        rows = map(json.loads, result.stdout.splitlines())
        return [[row[key] for key in ("kind", "species", "start", "end")] for row in rows]

    assert visits("--model", f"detector={own_hef(folder)}") == visits() != []


def test_the_research_models_share_the_chip_between_threads_and_give_it_back(hailo, folder, nabirds):
    hailo.set("architecture", "HAILO8")
    write_hef(folder / "model_feeder4.hef", "grids", arch="HAILO8", classes=[14, 15, 0, 16])
    (folder / "detector.names").write_text("bird\nsquirrel\nperson\ndog\n")
    write_hef(nabirds.with_suffix(".hef"), "classifier", 256, "HAILO8", onnx=nabirds)
    detector = load(Detector, "detector", "edge-detector")
    species = load(SpeciesModel, "species", "edge-nabirds-hailo")
    windows = [chickadee(), np.zeros((99, 99, 3), np.uint8)] * 3
    with ThreadPoolExecutor(4) as threads:
        scores = threads.submit(species.score, windows[0])
        assert [found[0].kind if found else None for found in threads.map(detector.detect, windows)] == [
            "bird",
            None,
        ] * 3
    assert scores.result() == pytest.approx(load(SpeciesModel, "species", "edge-nabirds").score(windows[0]), abs=1e-3)
    del detector
    assert not hailo.is_free()
    del species
    assert hailo.is_free()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("driver", "driver is 4.23.0 and HailoRT is 4.21.0"),
        ("library", "needs HailoRT 4.21.0, which is not installed"),
        ("unplugged", "No Hailo was found"),
        ("architecture", "is a Hailo-8L, which cannot run a HEF for the Hailo-8"),
        ("pages", "Put 'options hailo_pci force_desc_page_size=4096'"),
        ("garbage", "chip.hef cannot be loaded on the Hailo: Invalid HEF"),
        ("size", "expected an input of 1x416x416x3, found 1x640x640x3"),
        ("classes", "expected boxes for 80 classes, found 2 classes"),
    ],
)
def test_a_chip_that_cannot_be_used_says_why_and_is_not_kept(hailo, folder, monkeypatch, fault, cause):
    hef = {"architecture": {"arch": "HAILO8"}, "size": {"size": 640}, "classes": {"classes": [0, 1]}}.get(fault, {})
    name = own_hef(folder, **hef)
    match fault:
        case "driver":
            hailo.set("sys/module/hailo_pci/version", "4.23.0")
        case "library":
            monkeypatch.setitem(sys.modules, "hailo_platform", None)
        case "unplugged":
            (hailo.root / "dev/hailo0").unlink()
        case "pages":
            monkeypatch.setattr("mmap.PAGESIZE", 16384)
        case "garbage":
            (folder / "chip.hef").write_text("<html>")
    sent = []
    loader = Loader(Detector, sent.append)
    assert loader.fill(choose("detector", {"detector": name})) is None
    assert cause in sent[-1].problem
    assert fault != "pages" or "Hailo-8L" not in sent[-1].problem
    assert fault == "unplugged" or hailo.is_free()


@pytest.mark.parametrize(("fault", "cause"), [("error", "HAILO_DRIVER_OPERATION_FAILED"), ("hang", "timeout")])
def test_a_failure_at_work_loses_no_frame_and_is_tried_again(hailo, folder, nabirds, monkeypatch, fault, cause):
    monkeypatch.setattr("ornimetrics.inference.loader.FIRST_RETRY", 0)
    write_hef(nabirds.with_suffix(".hef"), "classifier", 256, onnx=nabirds)
    sent, choices = [], {"detector": own_hef(folder), "species": "edge-nabirds-hailo"}
    loader = SightModelLoader(sent.append, live=True)
    models = settled(loader, **choices)
    hailo.set("fault", fault)
    for _ in range(2):
        assert models.detectors.general.detect(chickadee())[0].kind is Kind.BIRD
        scores = models.classifier.species.score(chickadee())
        assert models.namer.species[scores.argmax()] == "Poecile atricapillus"
    assert hailo.is_free()
    loader.refresh(Settings(models=choices))
    assert {(one.model, one.state, cause in one.problem) for one in sent[-2:]} == {
        ("yolox-nano", "ready", True),
        ("inat-birds", "ready", True),
    }
    (hailo.root / "fault").unlink()
    assert settled(loader, **choices).detectors.general.detect(chickadee())[0].kind is Kind.BIRD
    assert {(one.model, one.problem) for one in sent[-2:]} == {("chip", None), ("edge-nabirds-hailo", None)}


def test_files_are_never_judged_by_another_model_than_the_one_asked_for(hailo, folder):
    with hailo.claim(), pytest.raises(ModelError, match="such as Frigate"):
        SightModelLoader(lambda _: None).refresh(Settings(models={"detector": own_hef(folder)}))


def test_no_hailo_model_is_listed_without_a_chip():
    assert [name for name, spec in known_models().items() if spec.needs_hailo] == []


def test_a_station_offers_the_chip_takes_it_when_asked_and_reports_a_fall_back(hailo, folder, station):
    def detector():
        return station.get("status")["models"].get("detector", {}).get("model")

    write_hef(folder / "yolov8s_hailo8l.hef", "nms", 640)
    station.start("--camera", "sample")
    until(lambda: detector() == "yolox-nano")
    offer = next(model for model in station.get("models")["models"] if model["id"] == "yolov8s-hailo8l")
    assert (offer["licence"], offer["chosen"], hailo.is_free()) == ("AGPL-3.0", False, True)

    station.api("PATCH", "settings", {"models": {"detector": offer["id"]}})
    until(lambda: detector() == offer["id"])
    assert not hailo.is_free()
    station.api("PATCH", "settings", {"models": {}})
    until(hailo.is_free)

    station.api("PATCH", "settings", {"models": {"detector": offer["id"]}})
    until(lambda: detector() == offer["id"])
    sight = station.get("status")["senses"]["sight"]
    hailo.set("fault", "error")
    reason = until(lambda: station.get("status")["problems"].get("model_fallback"), 120)
    assert "The Hailo failed while it ran yolov8s_hailo8l.hef" in reason
    assert (detector(), station.get("status")["senses"]["sight"]) == ("yolox-nano", sight)
    station.api("PATCH", "settings", {"models": {}})
    until(lambda: "model_fallback" not in station.get("status")["problems"])
