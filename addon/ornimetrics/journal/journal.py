"""One journal: its database and its media folder."""

import contextlib
import logging
import sqlite3
from pathlib import Path

from ornimetrics.files import remove_partial_files
from ornimetrics.journal import recovery
from ornimetrics.journal.database import COPY, FILE, JOURNAL_ERRORS, connect, is_damage
from ornimetrics.journal.media import FOLDER, MediaFiles

_LOGGER = logging.getLogger(__name__)


class Journal:
    """The functions of the other modules here take one of these. Use it from one thread."""

    outside_changes = 0  # how often another process has been found to have written to it

    def __init__(self, folder: Path, *, sample: bool = False) -> None:
        self.folder, self.sample = folder, sample
        self.notice: str | None = None  # that it was recovered, and what was lost
        self.failure: Exception | None = OSError("it is not open")  # why an empty database in memory stands in
        self.harm: str | None = None  # what has happened to the file, until it is recovered
        self.generation = 0  # rises whenever another database takes the place of the last
        self._harmed: sqlite3.Connection | None = None
        self._inodes: list[int] = []
        self._use(connect(None))
        self.reopen()
        if self.harm:
            self.recover()
            self.reopen()

    @property
    def version(self) -> tuple[int, int]:
        """Differs after any write, whoever made it: SQLite counts the rows that its connection has changed."""
        return self.generation, self.database.total_changes + self.outside_changes

    def reopen(self) -> None:
        """Opens the file. The station must run even where that fails, so only a newer format is refused."""
        try:
            if not self.harm and (absence := self._absence()) and self._had_visits():
                self.give_up(absence)
            if self.harm:
                return
            database = connect(self.folder / FILE)
        except JOURNAL_ERRORS as error:
            self.failure = error
            if is_damage(error):
                self.give_up("damaged")
            return
        self.database.close()
        self.failure = None
        self._use(database)
        with contextlib.suppress(OSError):
            self._inodes = self._read_inodes()
            remove_partial_files(self.folder)
            remove_partial_files(self.media.folder)

    def check_file(self) -> None:
        """SQLite goes on writing to a file that has been deleted, and all of that would be lost when it closes."""
        with contextlib.suppress(OSError):
            if not self.failure and (self._absence() or self._read_inodes() != self._inodes):
                self.give_up(self._absence() or "deleted")

    def give_up(self, harm: str) -> None:
        """Stops using the file until `recover` has run."""
        if not self.failure:
            self._harmed = self.database
            self._use(connect(None))
        self.harm, self.failure = harm, OSError(f"the journal was {harm}, and is being recovered")

    def recover(self) -> None:
        """It may take minutes, so another thread may run it. Call `reopen` after it."""
        try:
            outcome = recovery.recover(self.folder, self._harmed)
        except JOURNAL_ERRORS as error:
            self.failure = error
            return
        self.notice, self.harm, self._harmed = f"The journal was {self.harm}. {outcome}", None, None
        _LOGGER.error(self.notice)

    def close(self) -> None:
        self.database.close()

    def _use(self, database: sqlite3.Connection) -> None:
        self.database, self.media = database, MediaFiles(database, self.folder / FOLDER)
        self.generation += 1

    def _absence(self) -> str | None:
        try:
            return None if (self.folder / FILE).stat().st_size else "emptied"
        except FileNotFoundError:
            return "deleted"

    def _had_visits(self) -> bool:
        return (self.folder / COPY).exists() or any(self.media.files())

    def _read_inodes(self) -> list[int]:
        paths = (self.folder / f"{FILE}{ending}" for ending in ("", "-wal", "-shm"))
        return [path.stat().st_ino for path in paths if path.exists()]
