"""Writes that leave the old file or the new one, never half of either."""

import os
from pathlib import Path

PARTIAL = ".partial"


def write_atomically(path: Path, content: bytes, mode: int = 0o644, staging: Path | None = None) -> None:
    """The file is written in `staging`, by default its own folder, and then moved."""
    partial = (staging or path.parent) / (path.name + PARTIAL)
    try:
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        if partial.exists():
            partial.unlink()


def sync(path: Path) -> None:
    """Waits until a file, or the names in a folder, would outlast a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def remove_partial_files(folder: Path) -> None:
    """Clears what a power cut left."""
    for path in folder.glob(f"*{PARTIAL}"):
        path.unlink()
