"""Keeps an add-on's data folder ready for Home Assistant's backup, which gives a stopped one no warning."""

import asyncio
import contextlib
from collections.abc import Hashable

from ornimetrics.journal import hold, hot_backup, kept_clips
from ornimetrics.journal.database import JOURNAL_ERRORS
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.read_only import NoJournalError, read_in_thread

EVERY = 15.0  # seconds


async def stay_ready_for_backup(journal: Journal) -> None:
    """Until it is cancelled. A disk that fails is reported by the parts that store visits."""
    followed: Hashable = None
    try:
        while True:
            with contextlib.suppress(*JOURNAL_ERRORS, NoJournalError):
                await asyncio.to_thread(hot_backup.end_if_dead, journal.folder)
                if not journal.failure and (state := (journal.version, hold.is_held(journal.folder))) != followed:
                    await read_in_thread(journal.folder, kept_clips.follow)
                    followed = state
            await asyncio.sleep(EVERY)
    finally:
        with contextlib.suppress(*JOURNAL_ERRORS):
            hot_backup.end(journal.folder)
            if not journal.failure:
                kept_clips.follow(journal)
