import shutil
import subprocess
import sys

from ornimetrics.learning import examples
from tests.learning.fixtures import CARDINAL


def train(folder, data):
    command = [sys.executable, "-m", "ornimetrics", "train", folder, "--data", data]
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=240)


def test_training_installs_only_what_does_better(tmp_path, photos, shared_data):
    """The cardinals stand in for a species that the models lack."""
    folder, data = tmp_path / "labelled/Superb Fairywren", tmp_path / "data"
    folder.mkdir(parents=True)
    for path in photos.paths(CARDINAL)[-6:]:
        shutil.copy(path, folder)
    shutil.copy(shared_data / "sounds/birds/XC536501.mp3", folder)
    (folder / "broken.jpg").write_bytes(b"not a photo")
    first = train(folder.parent, data)
    assert (first.returncode, "broken.jpg" in first.stderr, "Installed" in first.stdout) == (1, True, True), first
    assert "present: 0 right" in first.stdout
    installed = examples.installed(data)
    assert (len(installed), len({one.model for one in installed})) == (7, 2)

    rows = (f"{folder.name}/{path.name},Northern Cardinal,{n}" for n, path in enumerate(photos.paths(CARDINAL)[-3:]))
    (folder.parent / "labels.csv").write_text("\n".join(["file,species,camera", *rows]))
    again = train(folder.parent, tmp_path / "fresh")
    assert (again.returncode, "Not installed" in again.stdout) == (0, True), again
    assert not (tmp_path / "fresh" / examples.FILE).exists()
