"""Keeps the senses' lessons in step with the corrections, the trained examples and the backbone."""

import asyncio
import contextlib
from pathlib import Path

from ornimetrics.core.learning_service.context import LearningContext
from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal import features
from ornimetrics.learning import examples
from ornimetrics.learning.lessons import Example, FittedLessons
from ornimetrics.messages.sight import Encode, Encoded

READ_AT_ONCE = 100  # visits, between turns of the event loop


class Trainer:
    def __init__(self, context: LearningContext, data: Path) -> None:
        self._context, self._data = context, data
        self.stale = True
        self.problem: str | None = None
        self._trained: list[Example] = []
        self._trained_at: int | None = None
        self._outdated: list[str] = []

    async def train(self) -> None:
        """Does nothing unless something has changed."""
        await self._read_trained()
        if not self.stale:
            return
        self.stale = False
        numbers = features.corrected_numbers(self._context.journal)
        found = list(self._trained)
        for start in range(0, len(numbers), READ_AT_ONCE):
            stored = features.of_corrected(self._context.journal, numbers[start : start + READ_AT_ONCE])
            found += [Example(*one) for one in stored]
            await asyncio.sleep(0)
        self._context.set_lessons(await asyncio.to_thread(FittedLessons.fit, found) if found else None)

    def find_outdated(self, model: str) -> None:
        self._outdated = features.outdated(self._context.journal, model)

    async def encode_next_outdated(self) -> bool:
        """Makes one visit's features again from its crops. Returns whether that was the last that waited."""
        if not self._outdated:
            return False
        visit = self._outdated.pop(0)
        jpegs = self._context.visit_store.crops(visit)
        with contextlib.suppress(OrnimetricsError):  # the next search finds it again
            if jpegs and isinstance(encoded := await self._context.ask_sight(Encode(jpegs)), Encoded):
                features.replace(self._context.journal, visit, encoded.model, encoded.features)
        if not self._outdated:
            self.stale = True
        return not self._outdated

    @property
    def has_outdated(self) -> bool:
        return bool(self._outdated)

    async def _read_trained(self) -> None:
        path = self._data / examples.FILE
        written = path.stat().st_mtime_ns if path.exists() else None
        if written != self._trained_at:
            self._trained_at = written
            self._trained = []
            self.problem = None
            self.stale = True
            try:
                self._trained = await asyncio.to_thread(examples.installed, self._data)
            except OrnimetricsError as error:
                self.problem = str(error)
