import json
import shutil

import av
import numpy as np
import pytest

from ornimetrics.errors import ModelError
from ornimetrics.inference.labels import labels_of
from ornimetrics.inference.manifest import choose, manifest_problems
from ornimetrics.kinds import Kind
from ornimetrics.settings.model import Settings
from ornimetrics.sight.loading import SightModelLoader
from ornimetrics.sight.networks.detector import Detector
from ornimetrics.sight.networks.species import SpeciesModel
from ornimetrics.taxonomy.plumages import read_label
from tests.inference.fixtures import (
    chickadee,
    default_file,
    load,
    manifest,
    ornimetrics,
    write_constant,
    write_yolov8,
)

pytestmark = pytest.mark.usefixtures("default_models")

PEOPLE = "/usr/share/doc/opencv-doc/examples/data/vtest.avi"
DETECTOR = {"role": "detector", "model": "own.onnx", "head": "yolo11", "size": 416, "labels": ["bird", "cat"]}


def analyzed(folder, *models):
    choices = [part for model in models for part in ("--model", model)]
    result = ornimetrics("analyze", "--json", default_file("sample", "photo"), "--data", folder.parent, *choices)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_an_ultralytics_export_finds_the_same_bird(folder):
    write_yolov8(folder / "own.onnx", [15, 14, 56])
    (folder / "data.yaml").write_text("names: {0: Cat, 1: tit, 2: chair}")
    manifest(folder, "own", **DETECTOR | {"labels": "data.yaml", "kinds": {"tit": "bird", "chair": "ignore"}})
    window = chickadee()[:, 60:]
    found, expected = (load(Detector, "detector", name).detect(window)[0] for name in ("own", None))
    assert found.kind is Kind.BIRD
    assert [*found.box, found.score] == pytest.approx([*expected.box, expected.score], abs=1e-3)


def test_people_are_still_found_with_a_detector_that_has_never_seen_one(folder):
    write_yolov8(folder / "own.onnx", [14, 15])
    manifest(folder, "own", **DETECTOR | {"labels": ["bird", "person"]})
    with av.open(PEOPLE) as video:
        street = next(video.decode(video=0)).to_ndarray(format="rgb24")
    assert load(Detector, "detector", "own").detect(street) == []
    models = SightModelLoader(lambda _: None).refresh(Settings(models={"detector": "own"}))
    assert Kind.PERSON in {found.kind for found in models.detectors.general.detect(street)}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"size": 640}, "expected an input of 1x3x640x640, found Nx3x416x416"),
        ({"labels": ["bird"]}, r"expected an output of 1x5x3549 \(yolo11, 1 classes\), or its grids, found 1x6x3549"),
        ({"head": "yolox"}, "expected an output of 1x3549x7"),
        ({"labels": ["bird", "rat"]}, "'rat' is not a kind of visitor"),
        ({"labels": "own.onnx"}, "own.onnx cannot be read as labels"),
        ({"model": "gone.onnx"}, "gone.onnx is not here. Put it in .*data/models"),
        ({"model": "own.pt"}, "own.model.yaml: model: expected an .onnx, .tflite or .hef file"),
        ({"head": "detr"}, "head: expected one of yolox, yolov8, yolo11"),
        ({"szie": 1}, "szie: there is no such key"),
        ({"kinds": {"cat": "feline"}}, "kinds: cat: expected one of bird"),
    ],
)
def test_a_file_that_does_not_fit_its_manifest_is_refused(folder, change, cause):
    write_yolov8(folder / "own.onnx", [14, 15])
    with pytest.raises(ModelError, match=cause):
        load(Detector, "detector", manifest(folder, "own", **DETECTOR | change))


def test_bad_manifests_are_named_and_disturb_no_other_model(folder):
    (folder / "torn.model.yaml").write_text("role: species\nlabels: [a\n")
    (folder / "empty.model.yaml").touch()
    manifest(folder, "yolox-nano", **DETECTOR)
    problems = manifest_problems()
    assert problems.keys() == {"torn", "empty", "yolox-nano"}
    assert "line 3" in problems["torn"]
    assert choose("detector", {"detector": "yolox-nano"}).default


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeffbird\r\ncat \r\n\r\n"),
        ("a.json", '["bird", "cat"]'),
        ("a.json", '{"1": "cat", "0": "bird"}'),
        ("a.yaml", "train: x\nnames: [bird, cat]"),
    ],
)
def test_labels_are_read_as_tools_write_them(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert labels_of(choose("species", {}), {"labels": tmp_path / name}) == ["bird", "cat"]


def test_a_tflite_classifier_that_gives_rounded_probabilities_names_the_bird(folder):
    shutil.copy(default_file("species"), folder / "own.tflite")
    manifest(folder, "own", role="species", model="own.tflite", size=224, labels=str(default_file("species", "labels")))
    model = load(SpeciesModel, "species", "own")
    assert model.species[model.score(chickadee()).argmax()] == "Poecile atricapillus"


def test_a_classifier_that_is_sure_of_everything_does_not_get_its_way(folder):
    write_constant(folder / "own.onnx", [900, 700])
    manifest(folder, "own", role="species", model="own.onnx", size=64, labels=["Blue Jay", "Mallard"])
    assert analyzed(folder, "species=own")["species"] in {None, "Poecile atricapillus"}


@pytest.mark.parametrize(
    ("scores", "labels", "cause"),
    [
        ([1, 2], ["Blue Jay"], "expected an output of 1x1, one for each label, found Nx2"),
        ([1, 2], ["first", "second"], "names a bird"),
        ([np.nan, 2], ["Blue Jay", "Mallard"], "not numbers"),
    ],
)
def test_an_unfit_classifier_is_refused(folder, scores, labels, cause):
    write_constant(folder / "own.onnx", scores)
    manifest(folder, "own", role="species", model="own.onnx", size=64, labels=labels)
    with pytest.raises(ModelError, match=cause):
        load(SpeciesModel, "species", "own").score(chickadee())


def test_the_nabirds_classifier_names_the_bird_and_its_age(nabirds, folder):
    found = analyzed(folder, "species=edge-nabirds")
    assert (found["species"], found["detail"]) == ("Poecile atricapillus", "adult")


def test_the_inaturalist_classifier_needs_the_users_labels(nabirds, folder):
    (folder / "species_classifier_inat.onnx").symlink_to(nabirds)
    with pytest.raises(ModelError, match=r"species_classifier_inat\.json is not here"):
        load(SpeciesModel, "species", "edge-inat")
    labels = ["Poecile atricapillus", "Parus major", "Cyanocitta cristata", "Junco hyemalis", "Junco hyemalis oreganus"]
    (folder / "species_classifier_inat.json").write_text(json.dumps({"classes": labels}))
    model = load(SpeciesModel, "species", "edge-inat")
    assert (len(model.species), model.species[model.score(chickadee()).argmax()]) == (4, "Poecile atricapillus")


@pytest.mark.parametrize(
    ("label", "species", "detail"),
    [
        ("Blue_Jay_ID_950", "Cyanocitta cristata", None),
        ("Allen_s_Hummingbird_Female_immature", "Selasphorus sasin", "female or immature"),
        ("American_Goldfinch_Female_Nonbreeding_Male", "Spinus tristis", "female or nonbreeding male"),
        ("Summer_Tanager_Adult_Male", "Piranga rubra", "adult male"),
        ("Red_tailed_Hawk_Light_morph_adult", "Buteo jamaicensis", "adult"),
        ("White_throated_Sparrow_Tan_striped_immature", "Zonotrichia albicollis", None),
        ("Northwestern_Crow_ID_799", "Corvus brachyrhynchos", None),
        ("White_winged_Scoter_Male", "Melanitta deglandi", "male"),
        ("House Finch (Adult Male)", "Haemorhous mexicanus", "adult male"),
        ("017.Northern_Cardinal", "Cardinalis cardinalis", None),
        ("Mallard x American Black Duck", None, None),
        ("Other bird", None, None),
    ],
)
def test_a_label_gives_a_species_and_its_sex_or_age(label, species, detail):
    assert read_label(label) == (species, detail)
