"""A copy of the database, at most a day old, for what a damaged one no longer gives."""

import contextlib
import shutil
import sqlite3
import time
from pathlib import Path

from ornimetrics.files import PARTIAL, sync
from ornimetrics.journal.database import COPY, FILE, DamageError
from ornimetrics.journal.journal import Journal

MAX_AGE = 86400.0  # seconds
MIN_FREE_BYTES = 100_000_000


def is_due(folder: Path) -> bool:
    try:
        return abs(time.time() - (folder / COPY).stat().st_mtime) >= MAX_AGE
    except FileNotFoundError:
        return True


def has_room(folder: Path) -> bool:
    """If not, visits come first, and the disk's own problem shows."""
    size = sum(path.stat().st_size for path in folder.glob(f"{FILE}*"))
    return shutil.disk_usage(folder).free >= size + MIN_FREE_BYTES


def make(journal: Journal) -> None:
    """It reads and checks everything, so call it in a thread."""
    if has_room(journal.folder):
        # Near misses have pictures, which must not outlive a change of the privacy settings.
        write(journal, journal.folder / COPY, "DELETE FROM near_miss_crops; DELETE FROM near_misses;")


def write(journal: Journal, path: Path, changes: str = "") -> None:
    """Only a sound copy gets the name."""
    partial = path.with_name(path.name + PARTIAL)
    try:
        journal.database.execute("VACUUM INTO ?", (str(partial),))
        with contextlib.closing(sqlite3.connect(partial)) as copy:
            copy.executescript(f"PRAGMA journal_mode = OFF; PRAGMA secure_delete = ON; {changes}")
            if finding := damage_in(copy):
                raise DamageError(finding)
        sync(partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def damage_in(database: sqlite3.Connection) -> str | None:
    (finding,) = database.execute("PRAGMA integrity_check(1)").fetchone()
    return None if finding == "ok" else str(finding)
