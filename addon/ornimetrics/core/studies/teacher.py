"""Keeps the senses' lessons in step with the corrections, the trained examples and the backbone."""

import asyncio
import contextlib
from pathlib import Path

from ornimetrics.core.studies.desk import Desk
from ornimetrics.errors import OrnimetricsError
from ornimetrics.evidence.sight import Encode, Encoded
from ornimetrics.journal import features
from ornimetrics.learning import examples
from ornimetrics.learning.lessons import Example, Lessons

READ_AT_ONCE = 100  # visits, between turns of the event loop
MOST_CROPS = 5


class Teacher:
    def __init__(self, desk: Desk, data: Path) -> None:
        self._desk, self._data = desk, data
        self.behind = True
        self.problem: str | None = None
        self._trained: list[Example] = []
        self._trained_at: int | None = None
        self._outdated: list[str] = []

    async def teach(self) -> None:
        """Does nothing unless something has changed."""
        await self._read_trained()
        if not self.behind:
            return
        self.behind = False
        numbers, found = features.corrected_numbers(self._desk.journal), list(self._trained)
        for start in range(0, len(numbers), READ_AT_ONCE):
            stored = features.of_corrected(self._desk.journal, numbers[start : start + READ_AT_ONCE])
            found += [Example(*one) for one in stored]
            await asyncio.sleep(0)
        self._desk.teach(await asyncio.to_thread(Lessons.fit, found) if found else None)

    def find_outdated(self, model: str) -> None:
        self._outdated = features.outdated(self._desk.journal, model)

    async def renew_features(self) -> bool:
        """Makes them again from one visit's crops. Returns whether that was the last that waited."""
        if not self._outdated:
            return False
        visit, jpegs = self._outdated.pop(0), list[bytes]()
        while len(jpegs) < MOST_CROPS and (jpeg := self._desk.records.read(visit, f"crop-{len(jpegs)}")):
            jpegs.append(jpeg)
        with contextlib.suppress(OrnimetricsError):  # the next search finds it again
            if jpegs and isinstance(encoded := await self._desk.ask_sight(Encode(tuple(jpegs))), Encoded):
                features.replace(self._desk.journal, visit, encoded.model, encoded.features)
        self.behind |= not self._outdated
        return not self._outdated

    @property
    def renewing(self) -> bool:
        return bool(self._outdated)

    async def _read_trained(self) -> None:
        path = self._data / examples.FILE
        if (written := path.stat().st_mtime_ns if path.exists() else None) != self._trained_at:
            self._trained_at, self._trained, self.problem, self.behind = written, [], None, True
            try:
                self._trained = await asyncio.to_thread(examples.installed, self._data)
            except OrnimetricsError as error:
                self.problem = str(error)
