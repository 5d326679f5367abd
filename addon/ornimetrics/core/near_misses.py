"""Keeps the recent near misses for the user to look through. They are never counted or announced."""

import math
from collections.abc import Callable

from ornimetrics.core.days import Clock
from ornimetrics.core.visit_store import VisitStore
from ornimetrics.journal import near_misses, retention
from ornimetrics.messages.sight import NearMiss
from ornimetrics.settings.model import Settings


class NearMisses:
    def __init__(self, visit_store: VisitStore, settings: Callable[[], Settings], clock: Clock) -> None:
        self._store, self._settings, self._clock = visit_store, settings, clock
        self._keeps_people = settings().privacy.keep_people
        self._log_to_clear = False
        self._kept_people_until = -math.inf

    def add(self, miss: NearMiss) -> None:
        """Never fails. Visits come first, so it does not try a disk that is failing or short of space."""
        if not miss.sighting.sample and not self._store.failing:
            self._store.attempt(lambda: self._save(miss))

    def kept(self) -> list[near_misses.StoredNearMiss]:
        """The limits hold here too, since the disk may have refused to remove what is past them."""
        return retention.near_misses_to_keep(near_misses.entries(self._store.journal), self._settings(), self._clock())

    def waiting(self) -> list[near_misses.StoredNearMiss]:
        """Newest first."""
        return sorted((one for one in self.kept() if not (one.promoted or one.dismissed)), key=lambda one: -one.started)

    def trim(self) -> None:
        """Call it now and then, and when the settings change."""
        self._follow_privacy()
        self._store.attempt(self._remove_surplus)

    def _follow_privacy(self) -> None:
        keeps_people = self._settings().privacy.keep_people
        if self._keeps_people and not keeps_people:
            self._kept_people_until = self._clock()
        self._keeps_people = keeps_people

    def _save(self, miss: NearMiss) -> None:
        self._follow_privacy()
        journal = self._store.journal
        # Sight may have taken its pictures, unchecked, just before the setting was turned off.
        unchecked = miss.sighting.started <= self._kept_people_until and not self._keeps_people
        if not unchecked and retention.lacking_bytes(journal.folder, self._settings().storage) <= 0:
            near_misses.save(journal, miss, may_show_people=self._keeps_people)
            self._remove_surplus()

    def _remove_surplus(self) -> None:
        journal, settings = self._store.journal, self._settings()
        entries = near_misses.entries(journal)
        if gone := list(set(entries) - set(retention.near_misses_to_keep(entries, settings, self._clock()))):
            near_misses.remove(journal, gone)
        if self._log_to_clear or any(one.promoted or retention.is_private(one, settings) for one in gone):
            self._log_to_clear = not near_misses.clear_log(journal)
