"""One journal: its database and its media folder."""

import contextlib
import logging
import sqlite3
import time
from pathlib import Path

from ornimetrics.files import remove_partial_files
from ornimetrics.journal.database import JOURNAL_ERRORS, connect, is_damage
from ornimetrics.journal.media import MediaFiles

_LOGGER = logging.getLogger(__name__)
FILE = "journal.db"


class Journal:
    """The functions of the other modules here take one of these. Use it from one thread."""

    def __init__(self, folder: Path, *, sample: bool = False) -> None:
        self.folder, self.sample = folder, sample
        self.notice: str | None = None  # that a damaged journal was set aside
        self.failure: Exception | None = None  # why an empty database in memory stands in for the file
        self.generation = 0  # rises whenever another database takes the place of the last
        self._use(connect(None))
        self.reopen()

    @property
    def version(self) -> tuple[int, int]:
        """Differs after any write, whoever made it: SQLite counts the rows that its connection has changed."""
        return self.generation, self.database.total_changes

    def reopen(self) -> None:
        """Opens the file. The station must run even where that fails, so only a newer format is refused."""
        try:
            try:
                database = connect(self.folder / FILE)
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
                self._move_aside()
                database = connect(self.folder / FILE)
        except JOURNAL_ERRORS as error:
            self.failure = error
            return
        self.database.close()
        self.failure = None
        self._use(database)
        with contextlib.suppress(OSError):
            remove_partial_files(self.folder)
            remove_partial_files(self.media.folder)

    def set_aside(self) -> None:
        """Starts afresh, after damage that came to light while running."""
        self.database.close()
        self._use(connect(None))
        with contextlib.suppress(OSError):
            self._move_aside()
        self.reopen()

    def close(self) -> None:
        self.database.close()

    def _use(self, database: sqlite3.Connection) -> None:
        self.database, self.media = database, MediaFiles(database, self.folder / "media")
        self.generation += 1

    def _move_aside(self) -> None:
        aside = self.folder / f"damaged-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}"
        aside.mkdir()
        for path in [*self.folder.glob(f"{FILE}*"), *self.folder.glob("media")]:
            path.rename(aside / path.name)
        self.notice = f"The journal was damaged. It is kept, with its media, in {aside}, and a new one has begun."
        _LOGGER.error(self.notice)
