"""Writes that leave the old file or the new one, never half of either."""

import contextlib
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

_LOGGER = logging.getLogger(__name__)
PARTIAL = ".partial"
_SYNCING = ThreadPoolExecutor(1, "sync")  # Python waits for it before it exits


def write_atomically(
    path: Path, content: bytes, mode: int = 0o644, staging: Path | None = None, *, wait: bool = True
) -> None:
    """The file is written in `staging`, by default its own folder, and then moved.

    Without `wait`, a thread waits for the disk instead, and a power cut in that moment may leave the file empty.
    """
    partial = (staging or path.parent) / (path.name + PARTIAL)
    try:
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as file:
            file.write(content)
        if wait:
            sync(partial)
        partial.replace(path)
        if not wait:
            _SYNCING.submit(_sync_if_there, path)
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


def _sync_if_there(path: Path) -> None:
    try:
        with contextlib.suppress(FileNotFoundError):
            sync(path)
    except OSError as error:
        _LOGGER.error("%s may not have reached the disk: %s.", path, error.strerror)  # noqa: TRY400 - no traceback


def remove_partial_files(folder: Path) -> None:
    """Clears what a power cut left."""
    for path in folder.glob(f"*{PARTIAL}"):
        path.unlink()
