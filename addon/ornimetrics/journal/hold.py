"""Holds a data folder's files in place while Home Assistant archives it: one that vanishes fails the whole backup.

The hold is a file, so that it reaches every process and outlasts a crash. It lists what is to be removed afterwards.
"""

import contextlib
import fcntl
import json
import os
from collections.abc import Iterable
from pathlib import Path

from ornimetrics.files import sync

FILE = "backup.hold"


def begin(data: Path) -> None:
    (data / FILE).touch()
    sync(data)


def is_held(data: Path) -> bool:
    return (data / FILE).exists()


def discard(data: Path, path: Path) -> None:
    """Removes a file of the data folder, and its folder if that is then empty: now, or when the hold ends."""
    try:
        with os.fdopen(os.open(data / FILE, os.O_WRONLY | os.O_APPEND), "w", encoding="utf-8") as hold:
            fcntl.flock(hold, fcntl.LOCK_EX)
            (data / FILE).stat()  # fails if the hold has ended meanwhile
            hold.write(json.dumps([str(path.relative_to(data)), *_identity(path)]) + "\n")
    except OSError:  # there is no hold, or no room to note it, and then room matters more
        _remove(path)


def end(data: Path) -> None:
    with contextlib.suppress(FileNotFoundError), (data / FILE).open("rb") as hold:
        _remove_listed(data, hold)  # the most, without keeping the station waiting for the lock
        hold.seek(0)
        fcntl.flock(hold, fcntl.LOCK_EX)
        _remove_listed(data, hold)
        (data / FILE).unlink()


def _remove_listed(data: Path, lines: Iterable[bytes]) -> None:
    for line in lines:
        with contextlib.suppress(OSError, ValueError):  # it has gone, or a power cut has cut the line short
            name, *identity = json.loads(line)
            if identity == _identity(data / name):  # else a new file has taken the name
                _remove(data / name)


def _identity(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_ino, status.st_mtime_ns]


def _remove(path: Path) -> None:
    # Neither a file that cannot go nor a folder that still holds something may stop a clean-up.
    with contextlib.suppress(OSError):
        path.unlink()
        path.parent.rmdir()
