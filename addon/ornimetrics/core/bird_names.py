"""What the resolver needs to know: the lists of names in the station's language, and which birds live at its place."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Mapping
from dataclasses import replace

from ornimetrics.core.sense_process import SenseProcess
from ornimetrics.core.visit_store import VisitStore
from ornimetrics.errors import OrnimetricsError
from ornimetrics.inference.loader import Loader
from ornimetrics.inference.manifest import choose
from ornimetrics.journal import counts, unlisted
from ornimetrics.messages.sense import ModelStatus, WorkerConfig
from ornimetrics.settings.languages import ENGLISH
from ornimetrics.settings.model import Place, Settings
from ornimetrics.taxonomy import names
from ornimetrics.taxonomy.resolver import Resolver

_LOGGER = logging.getLogger(__name__)
RANGE_WORKER = "ornimetrics.taxonomy.range_worker:RangeWorker"
RANGE_TIMEOUT, WAIT_TIMEOUT = 120.0, 10.0  # seconds


class BirdNames:
    def __init__(self, store: VisitStore, settings: Callable[[], Settings]) -> None:
        self._store, self._settings = store, settings
        self._missing: str | None = None
        self._has_lists = False
        self._loader = Loader(lambda spec, _: spec, self._note)
        self._place: Place | None = None
        self._here: Mapping[str, float] = {}
        self._asking: asyncio.Task[None] | None = None

    @property
    def problem(self) -> str | None:
        language, spec = self._settings().language, choose("names", {})
        if language == ENGLISH or names.local_names(language):
            return None
        cause = f"{spec.files[language].name} is not a list of bird names." if self._has_lists else self._missing
        return cause and f"{cause} {spec.without}"

    def follow(self) -> None:
        """Returns at once, so call it often."""
        settings = self._settings()
        spec = choose("names", {})
        # In American English the lists only help with what the user types, so their absence is no problem.
        wanted = replace(spec, without="") if settings.language == ENGLISH else spec
        self._has_lists = self._loader.fill(wanted, timeout=0) is not None
        if settings.place != self._place and (self._asking is None or self._asking.done()):
            self._place, self._here = settings.place, {}
            self._asking = asyncio.create_task(self._ask(settings))

    async def resolver(self) -> Resolver:
        """After a start or a move, it waits a moment for the local birds."""
        self.follow()
        if self._asking and not self._asking.done():
            await asyncio.wait([self._asking], timeout=WAIT_TIMEOUT)
        store = self._store
        visits = store.cached("visits by species", lambda: counts.by_species(store.journal))
        own = store.cached(("own species", names.edition()), lambda: unlisted.own_species(store.journal))
        return Resolver(self._settings().language, self._here, visits or {}, own or ())

    async def close(self) -> None:
        if self._asking:
            self._asking.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await self._asking

    async def _ask(self, settings: Settings) -> None:
        if settings.place is None:
            return
        process = SenseProcess("range", RANGE_WORKER)
        process.apply(WorkerConfig(settings), needed=True)
        try:
            here = await process.ask_once(settings.place, RANGE_TIMEOUT)
        except OrnimetricsError as error:
            _LOGGER.warning("Local birds cannot be put first among names. %s", error)
        else:
            assert isinstance(here, dict)
            self._here = here

    def _note(self, status: object) -> None:
        if isinstance(status, ModelStatus) and status.state != "downloading":
            self._missing = status.problem
            names.forget()  # even a download that failed may have brought some
