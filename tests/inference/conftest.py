import fcntl
import gc
import json
import os
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from ornimetrics.inference import hailo_probe
from ornimetrics.sight.networks.backbone import class_table
from tests.inference.fixtures import default_file, write_efficientnet

STAND_IN = Path(__file__).parent / "stand_in"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The `models` folder of the data folder that the `station` fixture uses."""
    models = tmp_path / "station/data/models"
    models.mkdir(parents=True)
    monkeypatch.setenv("ORNIMETRICS_DATA", str(models.parent))
    return models


class Chip:
    def __init__(self, root):
        self.root = root

    def set(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def claim(self):
        """As another program would. None if the chip is in use."""
        node = (self.root / "dev/hailo0").open()
        try:
            fcntl.flock(node, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            node.close()
            return None
        return node

    def is_free(self):
        if node := self.claim():
            node.close()
        return node is not None


@pytest.fixture
def hailo(tmp_path, monkeypatch):
    """A Hailo-8L, for this process and those that it starts."""
    plugged = Chip(tmp_path / "root")
    for name, text in {"dev/hailo0": "", "sys/module/hailo_pci/version": "4.21.0\n", "architecture": "HAILO8L"}.items():
        plugged.set(name, text)
    monkeypatch.setattr(hailo_probe, "ROOT", plugged.root)
    monkeypatch.syspath_prepend(STAND_IN)
    monkeypatch.setenv("HAILO_ROOT", str(plugged.root))
    monkeypatch.setenv("PYTHONPATH", str(STAND_IN), prepend=os.pathsep)
    yield plugged
    gc.collect()
    misuse = plugged.root / "misuse"
    assert not misuse.exists(), misuse.read_text()


@pytest.fixture(scope="session")
def nabirds_files(tmp_path_factory):
    """A classifier whose head is the backbone's own rows for a few birds, with labels in the NABirds style."""
    made = tmp_path_factory.mktemp("nabirds")
    plumages = {
        "Black_capped_Chickadee_Adult": ("black-capped chickadee", 0),
        "Black_capped_Chickadee_Female_juvenile": ("black-capped chickadee", -4),
        "Blue_Jay_ID_950": ("blue jay", 0),
        "Dark_eyed_Junco_Oregon": ("dark-eyed junco", 0),
        "Dark_eyed_Junco_Pink_sided": ("dark-eyed junco", 0),
    }
    birds = class_table()["birds"]
    rows = [next(bird["row"] for bird in birds if name in bird["names"]) for name, _ in plumages.values()]
    head = load_file(default_file("backbone", "weights"))["classifier.weight"][rows]
    write_efficientnet(
        made / "species_classifier_nabirds.onnx", head, np.array([bias for _, bias in plumages.values()])
    )
    (made / "species_classifier_nabirds.json").write_text(json.dumps({"input_size": 256, "classes": list(plumages)}))
    return made


@pytest.fixture
def nabirds(nabirds_files, folder):
    for path in nabirds_files.iterdir():
        (folder / path.name).symlink_to(path)
    return folder / "species_classifier_nabirds.onnx"
