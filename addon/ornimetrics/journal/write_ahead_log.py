"""The slow part of a write, which the connection that writes leaves to a thread."""

import contextlib
import sqlite3
from pathlib import Path

from ornimetrics.files import sync
from ornimetrics.journal import hold
from ornimetrics.journal.database import FILE, MAX_LOG_BYTES


def flush(folder: Path) -> None:
    """Makes what has been committed outlast a power cut, and moves a long log into the database."""
    log = folder / f"{FILE}-wal"
    with contextlib.suppress(FileNotFoundError):  # `Journal.check_file` deals with that
        sync(log)  # SQLite holds no lock on the log, so closing it here releases none
        if log.stat().st_size > MAX_LOG_BYTES and not hold.is_held(folder):  # a file that shrinks fails a backup
            address = f"{(folder / FILE).absolute().as_uri()}?mode=rw"
            with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
                database.execute("PRAGMA wal_checkpoint(PASSIVE)")
