"""Keeps the media under their cap, and stops them growing on a disk that is short of space."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from ornimetrics.journal import retention, trimming
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.read_only import read_in_thread
from ornimetrics.journal.retention import GIGABYTE
from ornimetrics.settings.model import Settings, Storage

REMOVED_AT_ONCE = 100
TOLERATED_SHORTAGE = 0.1  # of `keep_free_gb`
SCANT_ROOM = 1e9  # bytes; a disk that holds the media to less is a problem, however slight its shortage
NEARLY_ALL = 0.8  # of `max_gb`
SAMPLE_STORAGE = Storage(max_gb=0.03, keep_free_gb=0)


class MediaLimits:
    """Of one journal. On a short disk the media give back only what they have added: what others take costs nothing."""

    def __init__(self, journal: Journal, settings: Callable[[], Settings]) -> None:
        self._journal, self._settings = journal, settings
        self.problems: dict[str, str] = {}  # reasons by code
        self._held: int | None = None  # what the media took when the disk last had room

    async def enforce(self) -> None:
        journal, settings = self._journal, self._settings()
        if journal.sample:
            settings = replace(settings, storage=SAMPLE_STORAGE)
        storage, used = settings.storage, retention.used_bytes(journal)
        cap = storage.max_gb * GIGABYTE
        room = used - retention.lacking_bytes(journal.media.folder, storage)
        if used <= room or self._held is None:
            self._held = used
        limit = min(cap, max(room, self._held))
        if used > limit:
            files = await read_in_thread(journal.folder, lambda one: trimming.surplus(one, settings, used, cap, limit))
            for start in range(0, len(files), REMOVED_AT_ONCE):
                if self._settings().storage.max_gb > storage.max_gb and not journal.sample:
                    break  # the user has thought better of it
                trimming.remove(journal, files[start : start + REMOVED_AT_ONCE])
                await asyncio.sleep(0)
        crowded = False
        if used > limit or "media_full" in self.problems:
            crowded = await read_in_thread(journal.folder, trimming.protected_bytes) > cap * NEARLY_ALL
        self._report(storage, crowded=crowded, scant=limit < min(cap, SCANT_ROOM) and not journal.sample)

    def _report(self, storage: Storage, *, crowded: bool, scant: bool) -> None:
        lacking = retention.lacking_bytes(self._journal.media.folder, storage)
        self.problems = {}
        if lacking > storage.keep_free_gb * GIGABYTE * TOLERATED_SHORTAGE:
            self.problems["disk_low"] = (
                f"The disk has less than {storage.keep_free_gb:g} GB free, so new pictures and clips only take the "
                "place of old ones. Free some space, or lower the most that media may take."
            )
        elif scant:
            self.problems["disk_low"] = (
                f"With {storage.keep_free_gb:g} GB kept free, the disk has under {SCANT_ROOM / GIGABYTE:g} GB for "
                "pictures and clips, so they are not kept for long. Free some space."
            )
        if crowded:
            self.problems["media_full"] = (
                "Favourites, first records, welfare flags and corrected visits take nearly all the room for media, so "
                "new clips are not kept for long. Raise the most that media may take."
            )
