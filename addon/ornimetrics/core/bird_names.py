"""What the resolver needs to know: the lists of names in the station's language, and which birds live at its place."""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import Mapping
from dataclasses import replace

from ornimetrics.backoff import Backoff
from ornimetrics.core.sense_process import SenseProcess
from ornimetrics.core.visit_store import VisitStore
from ornimetrics.errors import OrnimetricsError
from ornimetrics.inference.loader import FIRST_RETRY, MAX_RETRY, Loader
from ornimetrics.inference.manifest import choose
from ornimetrics.journal import counts, unlisted
from ornimetrics.messages.sense import ModelStatus, WorkerConfig
from ornimetrics.settings.languages import ENGLISH
from ornimetrics.settings.model import Place, Settings
from ornimetrics.settings_file.store import SettingsStore
from ornimetrics.taxonomy import names
from ornimetrics.taxonomy.resolver import Resolver

_LOGGER = logging.getLogger(__name__)
RANGE_WORKER = "ornimetrics.taxonomy.range_worker:RangeWorker"
RANGE_TIMEOUT, WAIT_TIMEOUT = 120.0, 10.0  # seconds


class BirdNames:
    def __init__(self, store: VisitStore, settings_store: SettingsStore) -> None:
        self._store, self._settings_store = store, settings_store
        self._missing: str | None = None
        self._has_lists = False
        self._loader = Loader(lambda spec, _: spec, self._note)
        self._place: Place | None = None
        self._here: Mapping[str, float] = {}
        self._asking: asyncio.Task[None] | None = None
        self._backoff, self._next_try = Backoff(FIRST_RETRY, MAX_RETRY), math.inf
        self._told: object = None  # what was known when the settings' names were last read

    @property
    def unknown_bird(self) -> str | None:
        """Of the settings file. It is no problem while what may explain it is on its first way here."""
        place = self._settings_store.settings.place
        asked = place is None or (place == self._place and (self._here or self._backoff.failures))
        return self._settings_store.unknown_bird if asked and (self._has_lists or self._missing) else None

    @property
    def problem(self) -> str | None:
        language, spec = self._settings_store.settings.language, choose("names", {})
        if language == ENGLISH or names.local_names(language):
            return None
        cause = f"{spec.files[language].name} is not a list of bird names." if self._has_lists else self._missing
        return cause and f"{cause} {spec.without}"

    def follow(self) -> None:
        """Returns at once, so call it often."""
        settings = self._settings_store.settings
        spec = choose("names", {})
        # In American English the lists only help with what the user types, so their absence is no problem.
        wanted = replace(spec, without="") if settings.language == ENGLISH else spec
        self._has_lists = self._loader.fill(wanted, timeout=0) is not None
        if self._asking is None or self._asking.done():
            if settings.place != self._place:
                self._place, self._here, self._next_try = settings.place, {}, 0.0
                self._backoff.reset()
            if time.monotonic() >= self._next_try:
                self._next_try, self._asking = math.inf, asyncio.create_task(self._ask(settings))
        if (known := (names.edition(), self._here)) != self._told:
            self._told = known
            self._settings_store.read_names_with(self._resolver_for)

    async def resolver(self) -> Resolver:
        """After a start or a move, it waits a moment for the local birds."""
        self.follow()
        if self._asking and not self._asking.done():
            await asyncio.wait([self._asking], timeout=WAIT_TIMEOUT)
        return self._resolver_for(self._settings_store.settings)

    async def close(self) -> None:
        if self._asking:
            self._asking.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await self._asking

    def _resolver_for(self, settings: Settings) -> Resolver:
        store = self._store
        visits = store.cached("visits by species", lambda: counts.by_species(store.journal))
        own = store.cached(("own species", names.edition()), lambda: unlisted.own_species(store.journal))
        return Resolver(settings.language, self._here if settings.place == self._place else {}, visits or {}, own or ())

    async def _ask(self, settings: Settings) -> None:
        if settings.place is None:
            return
        process = SenseProcess("range", RANGE_WORKER)
        process.apply(WorkerConfig(settings), needed=True)
        try:
            here = await process.ask_once(settings.place, RANGE_TIMEOUT)
        except OrnimetricsError as error:
            self._next_try = time.monotonic() + self._backoff.fail()
            if self._backoff.failures == 1:
                _LOGGER.warning("Local birds cannot be put first among names. %s", error)
        else:
            assert isinstance(here, dict)
            self._here = here
            self.follow()

    def _note(self, status: object) -> None:
        if isinstance(status, ModelStatus) and status.state != "downloading":
            self._missing = status.problem
            names.forget()  # even a download that failed may have brought some
