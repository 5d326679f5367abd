"""What keeps the journal sound and inside its limits. The slow parts run in a thread, so no alert waits for them."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Hashable

from ornimetrics.core.days import Clock
from ornimetrics.core.media_limits import MediaLimits
from ornimetrics.core.visit_store import VisitStore
from ornimetrics.journal import daily_copy, privacy, reading, trash, write_ahead_log
from ornimetrics.journal.captures import Captures
from ornimetrics.journal.database import JOURNAL_ERRORS
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.read_only import NoJournalError, read_in_thread
from ornimetrics.settings.model import Settings

COPY_RETRY = 3600.0  # seconds
CLEARED_AT_ONCE = 25  # visits


class Upkeep:
    def __init__(
        self, visit_store: VisitStore, captures: Captures, settings: Callable[[], Settings], clock: Clock
    ) -> None:
        self._store, self._captures, self._settings, self._clock = visit_store, captures, settings, clock
        self._limits: dict[Journal, MediaLimits] = {}
        self._file_in_use = asyncio.Lock()
        self._flushed: Hashable = None
        self._copied: Hashable = None
        self._copy_tried = -math.inf

    @property
    def problems(self) -> dict[str, str]:
        limits = self._limits.get(self._store.journal)
        return limits.problems if limits else {}

    async def flush(self) -> None:
        journal = self._store.journal
        async with self._file_in_use:
            journal.check_file()
            if not journal.failure and journal.version != self._flushed:
                self._flushed = journal.version
                await self._attempt(asyncio.to_thread(write_ahead_log.flush, journal.folder))

    async def make_room(self) -> None:
        """Also opens a journal that could not be opened, and recovers a damaged one."""
        if self._store.journal.harm:
            async with self._file_in_use:
                await asyncio.to_thread(self._store.journal.recover)
        self._store.reopen()
        for journal in self._store.journals:
            if not journal.failure:
                await self._attempt(self._limits.setdefault(journal, MediaLimits(journal, self._settings)).enforce())

    async def follow_privacy(self) -> None:
        await self._attempt(self._clear_unchecked(self._store.journal))

    async def copy_journal(self) -> None:
        if not self._store.failing and time.monotonic() - self._copy_tried > COPY_RETRY:
            await self._attempt(self._copy(self._store.journal))

    async def _clear_unchecked(self, journal: Journal) -> None:
        allowed = self._settings().privacy
        for each in self._store.journals:
            trash.expire(each, self._clock(), allowed)
        privacy.clear_set_aside(journal.folder, allowed)
        numbers = privacy.unchecked_visits(journal, allowed)
        for start in range(0, len(numbers), CLEARED_AT_ONCE):
            if self._settings().privacy != allowed:
                return
            batch = numbers[start : start + CLEARED_AT_ONCE]
            for span in privacy.people_among(journal, batch):
                self._captures.remove_between(*span)
            privacy.clear(journal, batch, self._clock())
            await asyncio.sleep(0)
        if not allowed.keep_people:
            for span in privacy.forget_deleted_people(journal):
                self._captures.remove_between(*span)

    async def _copy(self, journal: Journal) -> None:
        version = journal.version
        if version != self._copied and daily_copy.is_due(journal.folder) and reading.latest_start(journal) is not None:
            self._copy_tried = time.monotonic()
            await read_in_thread(journal.folder, daily_copy.make)
            self._copied = None if daily_copy.is_due(journal.folder) else version

    async def _attempt(self, work: Awaitable[None]) -> None:
        try:
            await work
        except NoJournalError:
            self._store.journal.check_file()
        except JOURNAL_ERRORS as error:
            self._store.failed(error)
