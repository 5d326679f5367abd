"""A second connection to a journal, for long reads beside a running station."""

import asyncio
import contextlib
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal import reading
from ornimetrics.journal.database import FILE, VERSION, read_schema
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.visit import Visit

Result = TypeVar("Result")
PAGE = 500
OLDEST_VERSION = 1
"""Visits are read the same way since this format, so a backup or export need not wait for a station to migrate it."""


class NoJournalError(OrnimetricsError):
    """The folder holds none that this release can read."""


class ReadOnlyJournal(Journal):
    """Neither creates, repairs nor changes anything. Threads may use it in turn."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.sample = folder, False
        self.notice = self.failure = self.harm = None
        self.generation = 0
        path = (folder / FILE).absolute()
        if not path.is_file():
            raise NoJournalError(f"There is no journal in {folder}.")
        database = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, check_same_thread=False)
        database.row_factory = sqlite3.Row
        self._use(database)
        if not OLDEST_VERSION <= (found := database.execute("PRAGMA user_version").fetchone()[0]) <= VERSION:
            self.close()
            raise NoJournalError(f"{path} has format {found}, and this release reads {VERSION}.")
        read_schema(database)

    def visits(self, wanted: reading.VisitFilter) -> Iterator[Visit]:
        """Newest first. No transaction outlasts a page, so a slow download does not make the log grow."""
        while page := reading.find(self, wanted, PAGE):
            yield from page
            wanted = replace(wanted, before=(page[-1].started, page[-1].id), until=None)


async def read_in_thread(folder: Path, query: Callable[[Journal], Result]) -> Result:
    """For a read that may take long enough to delay an alert."""

    def run() -> Result:
        with contextlib.closing(ReadOnlyJournal(folder)) as journal:
            return query(journal)

    return await asyncio.to_thread(run)
