"""The Supervisor's steps for an add-on's backup and restore, after its `apps/app.py`, with its own archiver."""

import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import yaml
from securetar import atomic_contents_add

from tests.support.process import ROOT

CONFIG = yaml.safe_load((ROOT / "addon/config.yaml").read_text())


def run_step(step, folder):
    """`backup_pre` or `backup_post`. Any exit status but 0 fails the backup."""
    program, *arguments = (str(folder) if word == "/config" else word for word in shlex.split(CONFIG[step]))
    subprocess.run([sys.executable, "-m", program, *arguments], check=True)


def archive(folder, backup, config=CONFIG, before_adding=lambda _: None):
    """All that a stopped add-on gets. `before_adding` is told each file between its listing and its reading."""

    def is_excluded(name):
        path = folder / name.relative_to("config")
        if any(path.match(glob) for glob in config["backup_exclude"]):
            return True
        before_adding(path)
        return False

    with tarfile.open(backup, "w") as tar:
        atomic_contents_add(tar, folder, is_excluded, "config")


def back_up_running(folder, backup, before_adding=lambda _: None):
    assert CONFIG["backup"] == "hot"
    run_step("backup_pre", folder)
    try:
        archive(folder, backup, before_adding=before_adding)
    finally:
        run_step("backup_post", folder)


def restore(backup, folder):
    """The add-on has been stopped. Its folder is emptied first, and hard links become copies."""
    with tempfile.TemporaryDirectory() as unpacked, tarfile.open(backup) as tar:
        tar.extractall(unpacked, filter="tar")
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(Path(unpacked, "config"), folder, symlinks=True)
    return folder
