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


def make(journal: Journal) -> None:
    """It reads and checks everything, so call it in a thread. Only a sound copy takes the place of the last."""
    folder = journal.folder
    if shutil.disk_usage(folder).free < (folder / FILE).stat().st_size + MIN_FREE_BYTES:
        return  # visits come first, and the disk's own problem shows
    partial = folder / (COPY + PARTIAL)
    try:
        journal.database.execute("VACUUM INTO ?", (str(partial),))
        with contextlib.closing(sqlite3.connect(partial)) as copy:
            # Near misses have pictures, which must not outlive a change of the privacy settings.
            copy.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA secure_delete = ON; "
                "DELETE FROM near_miss_crops; DELETE FROM near_misses;"
            )
            if (finding := copy.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                raise DamageError(finding)
        sync(partial)
        partial.replace(folder / COPY)
    finally:
        partial.unlink(missing_ok=True)
