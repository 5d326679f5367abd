"""Gives visits to individual birds, and takes the user's word on them."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from ornimetrics.core.describe import summary
from ornimetrics.core.learning_service.context import LearningContext
from ornimetrics.core.signals import Event
from ornimetrics.journal import individuals
from ornimetrics.journal.visit import Visit
from ornimetrics.learning.embeddings import VisitEmbedding
from ornimetrics.learning.gallery import Gallery

AWAY_SECONDS = 1800.0  # a bird that ferries seeds has not returned each time
ONCE_DAYS, GONE_DAYS = 7, 365  # until a bird that came once is forgotten, and any other without a name


class IndividualService:
    def __init__(self, context: LearningContext) -> None:
        self._context = context
        self._galleries: dict[str, Gallery] = {}  # by species; each can be read again from the journal

    async def recognise(self, visit: Visit, embedding: VisitEmbedding, model: str) -> None:
        journal, species = self._context.journal, embedding.species
        if species is None or visit.individual is not None:
            return
        while True:
            gallery = self._galleries.get(species)
            if gallery is None or gallery.model != model:
                stored = individuals.gallery(journal, model, species)
                entries = [(VisitEmbedding(*bird), owner) for bird, owner in stored if bird.number != embedding.number]
                gallery = self._galleries[species] = Gallery(model, entries, individuals.settled(journal, species))
            match = await asyncio.to_thread(gallery.match, embedding)
            if self._galleries.get(species) is gallery:  # else the user has changed something meanwhile
                break
        now = self._context.visit_store.get(visit.id)
        if now is None or now.species != species or now.individual is not None:
            return
        before = individuals.get(journal, match.individual) if match.individual else None
        individual = individuals.enrol(journal, species) if match.new else match.individual
        evicted = gallery.add(embedding, individual, match.absorbed)
        individuals.assign(journal, embedding.number, individual, match.absorbed, evicted)
        self._context.visits.publish(visit.id)
        if before and before.name and visit.started - before.last_seen >= AWAY_SECONDS:
            named = replace(now, individual=before.id, individual_name=before.name)
            about = summary(named, self._context.settings()) | {"name": before.name}
            self._context.events.send(Event("named_bird", "returned", about))

    def rename(self, bird: individuals.Individual, name: str | None) -> None:
        individuals.rename(self._context.journal, bird.id, name)
        self._changed(bird)

    def merge(self, birds: Sequence[individuals.Individual], name: str | None) -> int:
        keeper = individuals.merge(self._context.journal, birds, name)
        self._changed(birds[0])
        return keeper

    def split(self, bird: individuals.Individual, visits: Sequence[str]) -> int:
        other = individuals.split(self._context.journal, bird, visits)
        self._changed(bird)
        return other

    def expire(self) -> None:
        now = self._context.clock()
        if individuals.expire(self._context.journal, now - ONCE_DAYS * 86400, now - GONE_DAYS * 86400):
            self.drop_cache()

    def drop_cache(self) -> None:
        self._galleries.clear()

    def _changed(self, bird: individuals.Individual) -> None:
        self._galleries.pop(bird.species, None)
        self._context.visits.publish(bird.picture_visit or "")
