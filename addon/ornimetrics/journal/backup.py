"""Copies a data folder while its station runs."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

from ornimetrics.errors import OrnimetricsError
from ornimetrics.files import PARTIAL
from ornimetrics.journal import hold, hot_backup, kept_clips
from ornimetrics.journal.database import COPY, FILE
from ornimetrics.journal.read_only import ReadOnlyJournal

PASSING = (COPY, f"*{PARTIAL}*", hold.FILE, "cache", "upload", "pushed", "import", "outbox.json")
"""What no backup needs, and what may come and go during one. The add-on's `backup_exclude` has these too."""

_LEFT_OUT = shutil.ignore_patterns(*PASSING, f"{FILE}*", hot_backup.FOLDER, kept_clips.FOLDER, "damaged-*")


def back_up(data: Path, copy: Path) -> None:
    """The copy is a data folder too. It gets its name only when it is whole."""
    if copy.exists():
        raise OrnimetricsError(f"{copy} is there already. Name a new folder.")
    if copy.resolve().is_relative_to(data.resolve()):
        raise OrnimetricsError(f"{copy} is inside the data folder. Name a folder outside it.")
    partial = copy.with_name(copy.name + PARTIAL)
    try:
        with contextlib.closing(ReadOnlyJournal(data)) as journal, contextlib.ExitStack() as undo:
            partial.mkdir(0o700, parents=True)  # it holds passwords
            undo.callback(shutil.rmtree, partial, ignore_errors=True)
            # A file is written before its row, so the journal goes first.
            journal.database.execute("VACUUM INTO ?", (str(partial / FILE),))
            _copy_files(data, partial)
            partial.rename(copy)
    except (OSError, sqlite3.Error) as error:
        raise OrnimetricsError(f"{data} cannot be copied to {copy}: {error}.") from None


def _copy_files(source: Path, target: Path) -> None:
    with contextlib.suppress(FileNotFoundError):  # the station has cleaned it up meanwhile
        if not source.is_dir():
            shutil.copy(source, target)
            return
        names = [path.name for path in source.iterdir()]
        target.mkdir(exist_ok=True)
        for name in set(names) - _LEFT_OUT(source, names):
            _copy_files(source / name, target / name)
