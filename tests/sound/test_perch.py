"""Perch and Bird-finder do not download here. These stand-ins have their inputs, outputs and file formats."""

import io
import json
import pickle
import sys
import zipfile
from collections import OrderedDict
from types import ModuleType

import numpy as np
import onnx
import pytest

from models.convert_bird_finder import convert, read_state
from ornimetrics.errors import ModelError
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.settings.model import Settings
from ornimetrics.sound.files import RecordingAnalyzer
from tests.sound.fixtures import RATE, WREN, tone, write

GRAPH = """<ir_version: 8, opset_import: ["": 13]>
perch (float[B,160000] inputs) => (float[B,1536] embedding, float[B,1] spatial_embedding, float[B,1] spectrogram,
                                   float[B,14795] label) {
    spectrogram = ReduceMax<axes=[1]>(inputs)
    spatial_embedding = Identity(spectrogram)
    embedding = MatMul(spectrogram, features)
    label = MatMul(spectrogram, logits)
}"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Its Perch takes anything loud for label 7, the jackdaw under its newer name."""
    model = onnx.parser.parse_model(GRAPH)
    for name, row in {"features": np.eye(1, 1536), "logits": np.eye(1, 14795, 7) * 40}.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(row.astype(np.float32), name))
    onnx.save(model, tmp_path / "perch_v2_no_dft.onnx")
    labels = ["Coloeus monedula" if number == 7 else f"Sound_{number}" for number in range(14795)]
    (tmp_path / "perch_v2_labels.csv").write_text("\n".join(["inat2024_fsd50k", *labels]) + "\n")
    write(tmp_path / "calls.wav", tone(12) * (np.arange(12 * RATE) % RATE < RATE / 4))
    monkeypatch.setenv("ORNIMETRICS_MODELS", str(tmp_path))
    return tmp_path


def analyze(folder, model):
    return list(RecordingAnalyzer(WorkerConfig(Settings(models={"sound": model})), print).analyze(folder / "calls.wav"))


@pytest.fixture
def torch_save(monkeypatch):
    """Writes what `torch.save` does: a zip of a pickle, whose tensors point to raw storages beside it."""
    storage_type = type("FloatStorage", (), {"__module__": "torch"})
    rebuild = type("_rebuild_tensor_v2", (), {"__module__": "torch._utils"})
    for member in (storage_type, rebuild):
        module = ModuleType(member.__module__)
        setattr(module, member.__name__, member)
        monkeypatch.setitem(sys.modules, member.__module__, module)

    def save(path, state):
        with zipfile.ZipFile(path, "w") as archive:

            class Pickler(pickle.Pickler):
                def reducer_override(self, tensor):
                    if not isinstance(tensor, np.ndarray):
                        return NotImplemented
                    storage, strides = memoryview(tensor.tobytes()), tuple(step // 4 for step in tensor.strides)
                    return rebuild, (storage, 0, tensor.shape, strides, False, OrderedDict())

                def persistent_id(self, storage):
                    if not isinstance(storage, memoryview):
                        return None
                    key = str(len(archive.namelist()))
                    archive.writestr(f"head/data/{key}", bytes(storage))
                    return "storage", storage_type, key, "cpu", len(storage) // 4

            tensors = OrderedDict((name, np.array(value, np.float32)) for name, value in state.items())
            Pickler(index := io.BytesIO(), 2).dump({"state_dict": tensors})
            archive.writestr("head/data.pkl", index.getvalue())

    return save


def test_perch_names_species_as_birdnet_does(folder):
    (finding,) = analyze(folder, "perch")
    assert (finding.answer.species, finding.start, finding.end) == ("Corvus monedula", 0, pytest.approx(12, abs=2))


def test_labels_that_do_not_fit_are_refused(folder):
    (folder / "perch_v2_labels.csv").write_text("heading\nPica pica\nParus major\n")
    with pytest.raises(ModelError, match="one for each label"):
        analyze(folder, "perch")


@pytest.mark.parametrize(
    ("label", "bird", "expected"), [("Eurasian Wren", 5, [WREN]), ("unknown bird", 5, [None]), ("no bird", -5, [])]
)
def test_bird_finder(folder, torch_save, label, bird, expected):
    with pytest.raises(ModelError, match=r"bird_finder\.npz is not here"):
        analyze(folder, "bird-finder")
    torch_save(folder / "species_head.pt", {"fc.weight": np.eye(93, 1536)[::-1].copy() / 100, "scale": 20})
    torch_save(folder / "bird_head.pt", {"fc.weight": np.zeros((2, 1536)), "fc.bias": [0, bird]})
    (folder / "label_map.json").write_text(json.dumps({label: 92} | {f"other {n}": n for n in range(92)}))
    convert(folder, folder)
    assert [finding.answer.species for finding in analyze(folder, "bird-finder")] == expected


def test_a_head_that_holds_more_than_tensors_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "head.pt", "w") as archive:
        archive.writestr("head/data.pkl", pickle.dumps({"state_dict": tmp_path}))
    with pytest.raises(ValueError, match="only tensors are read"):
        read_state(tmp_path / "head.pt")
