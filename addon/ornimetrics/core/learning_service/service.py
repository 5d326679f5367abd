"""Takes messages and corrections to what learns from them, one visit at a time."""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

from ornimetrics.core.learning_service.context import LearningContext
from ornimetrics.core.learning_service.embedders import Embedders
from ornimetrics.core.learning_service.individuals import IndividualService
from ornimetrics.core.learning_service.trainer import Trainer
from ornimetrics.core.learning_service.welfare import WelfareService
from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal import corrections, features, near_misses
from ornimetrics.journal.database import JOURNAL_ERRORS
from ornimetrics.journal.visit import Visit
from ornimetrics.learning.embeddings import VisitEmbedding
from ornimetrics.messages.sense import ModelStatus
from ornimetrics.messages.sight import CameraMoved, Motionless, Phase, Sighting

WAKE_EVERY, EXPIRE_EVERY = 2.0, 3600.0  # seconds
MAX_JOBS = 5000

Job = Callable[[], Awaitable[None]]


class LearningService:
    def __init__(self, context: LearningContext, data: Path) -> None:
        self._context, self._store = context, context.visit_store
        self.trainer = Trainer(context, data)
        self.welfare = WelfareService(context)
        self.individuals = IndividualService(context)
        self._embedders = Embedders(context)
        self._jobs: deque[Job] = deque(maxlen=MAX_JOBS)
        self._wake = asyncio.Event()
        self._model: str | None = None  # the backbone, once sight has named it
        self._generation = context.journal.generation
        context.visits.updated.listen(lambda visit: self._retrain() if visit.corrected else None)
        context.visits.deleted.listen(self._visits_deleted)

    def observe(self, message: object) -> None:
        match message:
            case Sighting(phase=Phase.ENDED, sample=False, crops=(best, *_)):
                self._use_backbone(best.model)
                self._enqueue(partial(self._learn_from, message.id))
            case ModelStatus(role="backbone", state="ready"):
                self._use_backbone(message.model)
            case ModelStatus():
                self._embedders.observe(message)
            case Motionless():
                self.welfare.motionless(message)
            case CameraMoved():
                self._enqueue(partial(self._reset_baseline, message.camera))

    def correct(self, visits: Sequence[str], kind: str, species: str | None) -> int:
        """Returns the id that undoes it."""
        batch, now = self._new_batch(visits, "corrected"), self._context.clock()
        firsts = [corrections.correct(journal, batch, visits, kind, species, now) for journal in self._store.journals]
        self._follow_correction(visits, new_species=firsts[0])
        return batch

    def confirm(self, visits: Sequence[str]) -> int:
        """Returns the id that undoes it."""
        batch, now = self._new_batch(visits, "confirmed"), self._context.clock()
        firsts = [corrections.confirm(journal, batch, visits, now) for journal in self._store.journals]
        for visit in self._context.visits.publish_all(visits):
            if visit.id in firsts[0]:
                self._context.visits.first_record(visit)
        return batch

    def promote(self, near_miss: Sighting, kind: str, species: str | None) -> int:
        """Stores it as a corrected visit, whose arrival is long past and so is not announced. Returns as `correct`."""
        batch, new_species = near_misses.promote(self._context.journal, near_miss, kind, species, self._context.clock())
        self._follow_correction([near_miss.id], new_species=new_species)
        return batch

    def undo(self, batch: int) -> list[str]:
        """Returns the visits that it changed back."""
        visits = [visit for journal in self._store.journals for visit in corrections.visits_in(journal, batch)]
        if near_misses.is_promotion(self._context.journal, batch):
            for visit in filter(None, map(self._store.get, visits)):
                self._context.visits.demote(visit, self._context.clock())
            return visits
        for journal in self._store.journals:
            corrections.undo(journal, batch)
        self._context.visits.publish_all(visits)
        self._match_again(visits)
        return visits

    def undo_alone(self, visit: Visit) -> list[str]:
        """Undoes its latest correction or confirmation, and leaves the other visits of that batch as they are."""
        if visit.correction is None:
            return []
        if near_misses.is_promotion(self._context.journal, visit.correction):
            return self.undo(visit.correction)
        batch = corrections.new_batch(self._context.journal)
        corrections.set_apart(self._store.journal_of(visit.id), visit.correction, visit.id, batch)
        return self.undo(batch)

    def follow_restored(self, visits: Sequence[str]) -> None:
        """Deleted visits that are back are learned from again. They are old news, so no event fires."""
        self._context.visits.publish_all(visits)
        self._drop_caches()
        self._retrain()
        self._find_outdated()

    async def run(self) -> None:
        """Until it is cancelled."""
        expired_at = time.monotonic()
        self._enqueue(self._expire)
        while True:
            self._wake.clear()
            if self._generation != self._context.journal.generation:
                self._generation = self._context.journal.generation
                self._drop_caches()
                self._retrain()
            if time.monotonic() - expired_at > EXPIRE_EVERY:
                expired_at = time.monotonic()
                self._enqueue(self._expire)
            self.welfare.save_waiting_flags()
            await self._run_job(self.trainer.train)
            # A baseline that has only some of its features would be taken for all of it.
            if self.trainer.has_outdated or self._jobs:
                await self._run_job(self._encode_outdated if self.trainer.has_outdated else self._jobs.popleft())
                await asyncio.sleep(0)
            elif not self._wake.is_set():
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(WAKE_EVERY):
                        await self._wake.wait()

    async def _run_job(self, job: Job) -> None:
        """Alerts must go on whatever happens to learning."""
        try:
            await job()
        except JOURNAL_ERRORS as error:
            self._store.failed(error)
            self._drop_caches()
        except Exception as error:  # noqa: BLE001 - reported
            self._context.errors.report("learning", error)
            self._drop_caches()

    async def _learn_from(self, visit_id: str, *, screen: bool = True) -> None:
        visit, model = self._store.get(visit_id), self._model
        if visit is None or model is None or visit.test or visit.open:
            return
        stored = features.of_bird(self._context.journal, model, visit_id)
        if stored is None:
            return
        default = VisitEmbedding(*stored)
        reason = None
        if screen:
            embedding, made_by = await self._embedders.embedding("welfare", visit_id, default, model)
            asked = self._embedders.has_second_opinion
            reason = await self.welfare.examine(visit, embedding, made_by, second_opinion=asked)
            self._context.visits.publish(visit_id)
        try:
            embedding, made_by = await self._embedders.embedding("reid", visit_id, default, model)
            await self.individuals.recognise(visit, embedding, made_by)
        finally:  # last, so that the alert can name the bird
            if reason:
                self.welfare.flag_appearance(visit_id, reason)

    async def _reset_baseline(self, camera: str) -> None:
        self.welfare.reset_baseline(camera)

    async def _encode_outdated(self) -> None:
        if await self.trainer.encode_next_outdated():
            self._drop_caches()

    async def _expire(self) -> None:
        self.individuals.expire()
        self._retrain()

    def _new_batch(self, visits: Sequence[str], verb: str) -> int:
        if any(visit.id in visits for visit in self._store.unsaved()):
            raise OrnimetricsError(f"A visit has not been stored yet, so it cannot be {verb}.")
        return corrections.new_batch(self._context.journal)

    def _follow_correction(self, visits: Sequence[str], *, new_species: bool) -> None:
        real = [visit for visit in self._context.visits.publish_all(visits) if not (visit.sample or visit.test)]
        if new_species and real:
            self._context.visits.first_record(min(real, key=lambda visit: visit.started))
        self._match_again(visits)

    def _match_again(self, visits: Sequence[str]) -> None:
        self._drop_caches()
        self._retrain()
        for visit in visits:
            self._enqueue(partial(self._learn_from, visit, screen=False))
        self._find_outdated()

    def _visits_deleted(self, visits: Sequence[Visit]) -> None:
        self._drop_caches()
        if any(visit.corrected for visit in visits):
            self._retrain()

    def _use_backbone(self, model: str) -> None:
        if model != self._model:
            self._model = model
            self._find_outdated()

    def _find_outdated(self) -> None:
        if self._model:
            self._store.attempt(partial(self.trainer.find_outdated, self._model))
            self._wake.set()

    def _drop_caches(self) -> None:
        self.welfare.drop_cache()
        self.individuals.drop_cache()

    def _retrain(self) -> None:
        self.trainer.stale = True
        self._wake.set()

    def _enqueue(self, job: Job) -> None:
        self._jobs.append(job)
        self._wake.set()
