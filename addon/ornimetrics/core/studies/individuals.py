"""Gives visits to individual birds, and takes the user's word on them."""

import asyncio
from collections.abc import Sequence

from ornimetrics.core.describe import summary
from ornimetrics.core.signals import Event
from ornimetrics.core.studies.desk import Desk
from ornimetrics.journal.visit import Visit
from ornimetrics.learning import roster
from ornimetrics.learning.gallery import GONE_DAYS, ONCE_DAYS, Gallery
from ornimetrics.learning.specimens import Specimen

AWAY_SECONDS = 1800.0  # a bird that ferries seeds has not returned each time


class Individuals:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._galleries: dict[str, Gallery] = {}  # by species; each can be read again from the journal

    async def recognise(self, visit: Visit, specimen: Specimen, model: str) -> None:
        journal, species = self._desk.journal, specimen.species
        if species is None or visit.individual is not None:
            return
        while True:
            gallery = self._galleries.get(species)
            if gallery is None or gallery.model != model:
                portraits = [
                    one for one in roster.portraits(journal, model, species) if one[0].number != specimen.number
                ]
                gallery = self._galleries[species] = Gallery(model, portraits, roster.settled(journal, species))
            match = await asyncio.to_thread(gallery.match, specimen)
            if self._galleries.get(species) is gallery:  # else the user has changed something meanwhile
                break
        now = self._desk.records.get(visit.id)
        if now is None or now.species != species:
            return
        before = roster.get(journal, match.individual) if match.individual else None
        individual = roster.enrol(journal, species) if match.new else match.individual
        shed = gallery.add(specimen, individual, match.absorbed)
        roster.record(journal, specimen.number, individual, match.absorbed, shed)
        self._desk.visits.touch(visit.id)
        if before and before.name and visit.started - before.last_seen >= AWAY_SECONDS:
            about = summary(now, self._desk.settings()) | {"individual": before.id, "name": before.name}
            self._desk.events.send(Event("named_bird", "returned", about))

    def rename(self, bird: roster.Individual, name: str | None) -> None:
        roster.rename(self._desk.journal, bird.id, name)
        self._changed(bird)

    def merge(self, birds: Sequence[roster.Individual]) -> int:
        keeper = roster.merge(self._desk.journal, birds)
        self._changed(birds[0])
        return keeper

    def split(self, bird: roster.Individual, visits: Sequence[str]) -> int:
        other = roster.split(self._desk.journal, bird, visits)
        self._changed(bird)
        return other

    def expire(self) -> None:
        now = self._desk.clock()
        if roster.expire(self._desk.journal, now - ONCE_DAYS * 86400, now - GONE_DAYS * 86400):
            self.forget()
            self._desk.records.changed()

    def forget(self) -> None:
        self._galleries.clear()

    def _changed(self, bird: roster.Individual) -> None:
        self._galleries.pop(bird.species, None)
        self._desk.visits.touch(bird.pictured or "")
