"""The birds to expect this week, kept until the day or the settings change."""

import asyncio
from datetime import date

from ornimetrics.core.sense_process import SenseDownError, SenseProcess
from ornimetrics.errors import OrnimetricsError
from ornimetrics.messages.expected import ExpectedBird, ListExpected
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.settings.model import Settings

LISTER = "ornimetrics.evaluation.expected:ExpectedLister"
TIMEOUT = 120.0  # seconds


class ExpectedBirds:
    def __init__(self) -> None:
        self._asking = asyncio.Lock()
        self._key: object = None
        self._birds: tuple[ExpectedBird, ...] = ()

    async def on(self, day: date, settings: Settings) -> tuple[ExpectedBird, ...]:
        key = (day, settings.place, settings.models, settings.species)
        async with self._asking:
            if key != self._key:
                process = SenseProcess("range", LISTER)
                process.apply(WorkerConfig(settings), needed=True)
                try:
                    birds = await process.ask_once(ListExpected(day), TIMEOUT)
                except OrnimetricsError as error:
                    raise SenseDownError(str(error)) from None
                assert isinstance(birds, tuple)
                self._key, self._birds = key, birds
            return self._birds
