"""Takes evidence and corrections to what learns from them, one visit at a time."""

import asyncio
import contextlib
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

from ornimetrics.core.studies.desk import Desk
from ornimetrics.core.studies.embedders import Embedders
from ornimetrics.core.studies.individuals import Individuals
from ornimetrics.core.studies.teacher import Teacher
from ornimetrics.core.studies.welfare import Welfare
from ornimetrics.errors import OrnimetricsError
from ornimetrics.evidence.sense import ModelStatus
from ornimetrics.evidence.sight import CameraMoved, Motionless, Phase, Sighting
from ornimetrics.journal import corrections, features, near_misses
from ornimetrics.journal.journal import STORAGE_ERRORS
from ornimetrics.journal.visit import Visit
from ornimetrics.learning.embeddings import VisitEmbedding

_LOGGER = logging.getLogger(__name__)
WAKE_EVERY, TIDY_EVERY = 2.0, 3600.0  # seconds
MOST_WAITING = 5000

Job = Callable[[], Awaitable[None]]


class Studies:
    def __init__(self, desk: Desk, data: Path) -> None:
        self._desk, self._records = desk, desk.records
        self.teacher, self.welfare, self.individuals = Teacher(desk, data), Welfare(desk), Individuals(desk)
        self._embedders = Embedders(desk)
        self._jobs: deque[Job] = deque(maxlen=MOST_WAITING)
        self._wake, self._idle = asyncio.Event(), asyncio.Event()
        self._model: str | None = None  # the backbone, once sight has named it
        self._generation = desk.journal.generation
        desk.visits.updated.listen(lambda visit: self._reteach() if visit.corrected else None)
        desk.visits.deleted.listen(self._unlearn)

    def observe(self, evidence: object) -> None:
        match evidence:
            case Sighting(phase=Phase.ENDED, sample=False, crops=(best, *_)):
                self._use(best.model)
                self._later(partial(self._study, evidence.id))
            case ModelStatus(role="backbone", state="ready"):
                self._use(evidence.model)
            case ModelStatus():
                self._embedders.observe(evidence)
            case Motionless():
                self.welfare.motionless(evidence)
            case CameraMoved():
                self._later(partial(self._relearn, evidence.camera))

    def correct(self, visits: Sequence[str], kind: str, species: str | None) -> int:
        """Returns the id that undoes it."""
        if any(visit.id in visits for visit in self._records.unsaved()):
            raise OrnimetricsError("A visit has not been stored yet, so it cannot be corrected.")
        batch, now = corrections.new_batch(self._desk.journal), self._desk.clock()
        firsts = [corrections.correct(journal, batch, visits, kind, species, now) for journal in self._records.journals]
        self._follow_correction(visits, new_species=firsts[0])
        return batch

    def promote(self, near_miss: Sighting, kind: str, species: str | None) -> int:
        """Stores it as a corrected visit, whose arrival is long past and so is not announced. Returns as `correct`."""
        batch, new_species = near_misses.promote(self._desk.journal, near_miss, kind, species, self._desk.clock())
        self._follow_correction([near_miss.id], new_species=new_species)
        return batch

    def undo(self, batch: int) -> list[str]:
        """Returns the visits that it changed back."""
        visits = [visit for journal in self._records.journals for visit in corrections.visits_in(journal, batch)]
        if near_misses.is_promotion(self._desk.journal, batch):
            for visit in filter(None, map(self._records.get, visits)):
                self._desk.visits.demote(visit)
            return visits
        for journal in self._records.journals:
            corrections.undo(journal, batch)
        self._desk.visits.touch_all(visits)
        self._restudy(visits)
        return visits

    async def caught_up(self) -> None:
        await self._idle.wait()

    async def run(self) -> None:
        """Until it is cancelled."""
        tidied = time.monotonic()
        self._later(self._tidy)
        while True:
            self._wake.clear()
            if self._generation != self._desk.journal.generation:
                self._generation = self._desk.journal.generation
                self._forget()
                self._reteach()
            if time.monotonic() - tidied > TIDY_EVERY:
                tidied = time.monotonic()
                self._later(self._tidy)
            self.welfare.save_waiting_flags()
            await self._attempt(self.teacher.teach)
            # A baseline that has only some of its features would be taken for all of it.
            if self.teacher.renewing or self._jobs:
                await self._attempt(self._renew if self.teacher.renewing else self._jobs.popleft())
                await asyncio.sleep(0)
            elif not self._wake.is_set():
                self._idle.set()
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(WAKE_EVERY):
                        await self._wake.wait()

    async def _attempt(self, job: Job) -> None:
        """Alerts must go on whatever happens to learning."""
        try:
            await job()
        except STORAGE_ERRORS as error:
            self._records.failed(error)
            self._forget()
        except Exception:
            _LOGGER.exception("Learning from a visit failed")
            self._forget()

    async def _study(self, visit_id: str, *, screen: bool = True) -> None:
        visit, model = self._records.get(visit_id), self._model
        if visit is None or model is None or visit.test or visit.open:
            return
        if stored := features.of_bird(self._desk.journal, model, visit_id):
            embedding = VisitEmbedding(*stored)
            if screen:
                await self.welfare.examine(visit, *await self._embedders.view("welfare", visit_id, embedding, model))
                self._desk.visits.touch(visit_id)
            await self.individuals.recognise(visit, *await self._embedders.view("reid", visit_id, embedding, model))

    async def _relearn(self, camera: str) -> None:
        self.welfare.relearn(camera)

    async def _renew(self) -> None:
        if await self.teacher.renew_features():
            self._forget()

    async def _tidy(self) -> None:
        self.individuals.expire()
        self._reteach()

    def _follow_correction(self, visits: Sequence[str], *, new_species: bool) -> None:
        for visit in self._desk.visits.touch_all(visits):
            if new_species and visit.first_record and not visit.sample:
                self._desk.visits.first_record(visit)
        self._restudy(visits)

    def _restudy(self, visits: Sequence[str]) -> None:
        self._forget()
        self._reteach()
        for visit in visits:
            self._later(partial(self._study, visit, screen=False))
        self._find_outdated()

    def _unlearn(self, visits: Sequence[Visit]) -> None:
        self._forget()
        if any(visit.corrected for visit in visits):
            self._reteach()

    def _use(self, model: str) -> None:
        if model != self._model:
            self._model = model
            self._find_outdated()

    def _find_outdated(self) -> None:
        if self._model:
            self._records.attempt(partial(self.teacher.find_outdated, self._model))
            self._rouse()

    def _forget(self) -> None:
        self.welfare.forget()
        self.individuals.forget()

    def _reteach(self) -> None:
        self.teacher.behind = True
        self._rouse()

    def _later(self, job: Job) -> None:
        self._jobs.append(job)
        self._rouse()

    def _rouse(self) -> None:
        self._idle.clear()
        self._wake.set()
