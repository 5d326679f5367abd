"""The core's parts, and the routes that messages and settings take between them."""

import asyncio
import itertools
import logging
import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from ornimetrics.core.bird_names import BirdNames
from ornimetrics.core.data_folder import IDENTITY_FILE, Identity
from ornimetrics.core.days import Clock
from ornimetrics.core.deliveries.intake import Intake
from ornimetrics.core.deliveries.service import DeliveryService
from ornimetrics.core.expected import ExpectedBirds
from ornimetrics.core.imports import ImportService
from ornimetrics.core.internal_errors import InternalErrors
from ornimetrics.core.learning_service.context import LearningContext
from ornimetrics.core.learning_service.service import LearningService
from ornimetrics.core.near_misses import NearMisses
from ornimetrics.core.sense_process import SenseProcess
from ornimetrics.core.signals import Event, Signal
from ornimetrics.core.upkeep import Upkeep
from ornimetrics.core.visit_store import VisitStore
from ornimetrics.core.visits import VisitService
from ornimetrics.health.cross_check import HISTORY_DAYS, BirdRecord, SenseName
from ornimetrics.health.monitor import HealthMonitor
from ornimetrics.journal import privacy, reading, retention
from ornimetrics.journal.captures import Captures
from ornimetrics.messages.finding import AnalyzeFile
from ornimetrics.messages.sense import Lessons, ModelStatus, WorkerConfig
from ornimetrics.messages.sight import CameraAudio, CameraReport, CapturedWindow, Clip, NearMiss, Sighting
from ornimetrics.messages.sound import Bout, MicrophoneReport
from ornimetrics.settings.languages import language_at_home
from ornimetrics.settings.model import Settings
from ornimetrics.settings_file.schema import Document
from ornimetrics.settings_file.store import SettingsStore
from ornimetrics.taxonomy import names
from ornimetrics.words import translate

_LOGGER = logging.getLogger(__name__)
UPLOAD_ANALYZER = "ornimetrics.evaluation.upload:UploadAnalyzer"
TICK = 1.0  # seconds
MAINTAIN_EVERY, EXPIRE_EVERY = 15, 3600  # ticks
MAX_CLOCK_ERROR = 60.0  # seconds


class Core:
    """Everything here runs on the event loop."""

    def __init__(
        self, data: Path, store: SettingsStore, senses: Mapping[SenseName, str], clock: Clock = time.time
    ) -> None:
        self.data, self.settings_store, self.clock = data, store, clock
        self.identity = Identity.load(data / IDENTITY_FILE)
        self.refreshed: Signal[None] = Signal()  # sent by `refresh`, so at least every tick
        self.events: Signal[Event] = Signal()
        self.messages: Signal[object] = Signal()  # all that the senses send, once it is stored and announced
        self.errors = InternalErrors()
        self.visit_store = VisitStore(data, self.errors, lambda: self.settings)
        store.reserve_ids(self.visit_store.sources())
        self.bird_names = BirdNames(self.visit_store, store)
        self.visits = VisitService(self.visit_store, lambda: self.settings, self.events)
        self.visits.updated.listen(lambda _: self.refresh())
        self.visits.deleted.listen(lambda _: self.refresh())
        self.imports = ImportService(data, self.visit_store, lambda: self.settings)
        self.imports.changed.listen(lambda _: self.visits.publish_first_records())
        self.imports.changed.listen(lambda _: self.refresh())
        self.near_misses = NearMisses(self.visit_store, lambda: self.settings, clock)
        self.captures = Captures(self.visit_store.journal)
        self._upkeep = Upkeep(self.visit_store, self.captures, lambda: self.settings, clock)
        self.health = HealthMonitor(self.settings, data, clock)
        self.models: dict[str, ModelStatus] = {}  # by role
        self.expected = ExpectedBirds()
        self.camera_reports: dict[str, CameraReport] = {}
        self.microphone_reports: dict[str, MicrophoneReport] = {}
        self.broker_problem: str | None = None
        self.broker_connected = False
        self.lessons: Lessons | None = None
        self._applied = self.settings
        self.sight = SenseProcess("sight", senses["sight"])
        self.sound = SenseProcess("sound", senses["sound"])
        intake = Intake(self.sight, self.visit_store, self.visits, data, clock)
        self.deliveries = DeliveryService(intake, data, lambda: self.settings, self.errors, clock)
        context = LearningContext(
            visit_store=self.visit_store,
            visits=self.visits,
            events=self.events,
            errors=self.errors,
            settings=lambda: self.settings,
            clock=clock,
            set_lessons=self.set_lessons,
            refresh=self.refresh,
            ask_sight=self.sight.ask,
        )
        self.learning = LearningService(context, data)
        self.messages.listen(self.learning.observe)
        self._connect("sight", self.sight)
        self._connect("sound", self.sound)
        self.sight.died.listen(lambda _: self.visits.abandon())
        self.visit_store.attempt(self._load_bird_history)

    @property
    def settings(self) -> Settings:
        return self.settings_store.settings

    @property
    def settings_problem(self) -> str | None:
        return self.settings_store.problem or self.bird_names.unknown_bird

    def horizon(self) -> float:
        """A visit that starts later was dated by a wrong clock, and must not pass for the latest."""
        return self.clock() + MAX_CLOCK_ERROR

    def update_settings(self, changes: Document) -> None:
        self.settings_store.update(changes)
        self.refresh()

    def update_identity(self, **changes: Any) -> None:  # noqa: ANN401 - any field
        if any(getattr(self.identity, key) != value for key, value in changes.items()):
            self.identity = self.identity.save(self.data / IDENTITY_FILE, **changes)
            self.refresh()

    def set_home(self, home: Document, language: str | None = None, country: str | None = None) -> None:
        """Home Assistant's place, time zone and language, which hold where the settings give none."""
        if language and self.identity.takes_language:
            home = home | {"language": language_at_home(language, country)}
        self.settings_store.set_defaults(home)
        self.update_identity(home=self.identity.home | home)

    def set_lessons(self, lessons: Lessons | None) -> None:
        """Sends the senses what has been learned. Give a new object each time."""
        self.lessons = lessons
        self.refresh()

    def refresh(self) -> None:
        """Passes on whatever has changed, to the senses and the entities. With nothing changed it does next to nothing.

        Calling it only saves the wait for the next tick, which also finds what comes with time.
        """
        self.bird_names.follow()
        settings = self.settings
        if settings != self._applied:
            self._applied = settings
            self.health.apply(settings)
            self.near_misses.trim()
            self.visits.publish_all(self.visits.present)  # an animal in view may have become an intruder
        listening = bool(settings.microphone_names())
        self.sight.apply(
            WorkerConfig(settings, self.data, self.lessons, self.visits.heard), needed=bool(settings.cameras)
        )
        self.sound.apply(WorkerConfig(settings, self.data, self.lessons), needed=listening)
        self.refreshed.send(None)

    async def analyze(self, path: Path, timeout: float) -> object:
        """The findings in a file, from a process of its own."""
        process = SenseProcess("upload", UPLOAD_ANALYZER)
        process.apply(WorkerConfig(self.settings, None, self.lessons), needed=True)
        process.messages.listen(self._note_download)
        return await process.ask_once(AnalyzeFile(path), timeout)

    def problems(self) -> dict[str, str]:
        """What is wrong with the station as a whole: reasons by code."""
        found: dict[str, str] = {}
        for problem in self.health.station().problems:
            found[problem.code.value] = f"{found.get(problem.code, '')} {problem.reason}".lstrip()
        own = {
            "storage": self.visit_store.problem,
            "journal_damaged": self.visit_store.journal.notice,
            "settings": self.settings_problem,
            "lessons": self.learning.trainer.problem,
            "bird_names": self.bird_names.problem,
            "broker": self.broker_problem,
            "internal_error": self.errors.problem,
        }
        every = found | self._upkeep.problems | {code: reason for code, reason in own.items() if reason}
        return {code: translate(self.settings.language, reason) for code, reason in every.items()}

    async def run(self) -> None:
        """Until it is cancelled."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._maintain())
            tasks.create_task(self._flush())
            tasks.create_task(self.deliveries.run())
            while True:
                self.settings_store.poll()
                self.imports.poll()
                self.refresh()
                await asyncio.sleep(TICK)

    async def stop_senses(self) -> None:
        await asyncio.gather(self.sight.close(), self.sound.close(), self.imports.close(), self.bird_names.close())
        self.visits.abandon()

    async def _flush(self) -> None:
        while True:
            await asyncio.sleep(TICK)
            await self._upkeep.flush()

    async def _maintain(self) -> None:
        handled = None
        for ticks in itertools.count():
            await asyncio.sleep(TICK)
            news = (self.visit_store.journal.harm, self.settings.privacy, self.settings.storage)
            if ticks % MAINTAIN_EVERY == 0 or news != handled:
                handled = news
                await self._upkeep.make_room()
                for first in filter(None, map(self.visit_store.get, self.visit_store.retry())):
                    self.visits.first_record(first)
                self.near_misses.trim()
                await self._upkeep.follow_privacy()
                await self._upkeep.copy_journal()
            if (ticks + 1) % EXPIRE_EVERY == 0:
                self.visit_store.attempt(self._expire)

    def _connect(self, name: SenseName, sense: SenseProcess) -> None:
        sense.messages.listen(self._record)
        sense.messages.listen(self.health.observe)
        sense.messages.listen(self.messages.send)
        sense.messages.listen(self._follow_health)
        sense.died.listen(partial(self.health.sense_died, name))
        sense.died.listen(lambda _: self.refresh())
        sense.returned.listen(lambda _: self.health.sense_returned(name))

    def _record(self, message: object) -> None:
        match message:
            case Sighting():
                self.visits.sighting(message)
            case Bout():
                self.visits.bout(message)
            case Clip():
                self.visits.clip(message)
            case NearMiss():
                self.near_misses.add(message)
            case CapturedWindow() if not self.visit_store.journal.failure:  # a stand-in would reuse the files' numbers
                self.visit_store.attempt(lambda: self.captures.add(message, self.settings.storage))
            case CameraAudio():
                self.sound.tell(message)
            case CameraReport():
                self._note_camera(message)
            case MicrophoneReport():
                self.microphone_reports[message.microphone] = message
            case ModelStatus():
                self._note_model(message)

    def _follow_health(self, message: object) -> None:
        if isinstance(message, CameraReport | MicrophoneReport | ModelStatus):
            self.refresh()

    def _note_camera(self, report: CameraReport) -> None:
        before = self.camera_reports.get(report.camera)
        self.camera_reports[report.camera] = report
        name = self.settings.source_name(report.camera)
        if report.problem and report.problem != (before and before.problem):
            _LOGGER.warning("Camera %s is offline. %s", name, report.problem)
        for problem in {report.main_problem, report.substream_problem} - {None}:
            if before is None or problem not in {before.main_problem, before.substream_problem}:
                _LOGGER.warning("Camera %s: %s", name, problem)

    def _note_model(self, status: ModelStatus) -> None:
        before = self.models.get(status.role)
        self.models[status.role] = status
        if before and before.state == "downloading" and status.state == "ready":
            names.forget()

    def _note_download(self, message: object) -> None:
        if isinstance(message, ModelStatus) and message.state == "ready" and message.role not in self.models:
            names.forget()  # it may have brought a list of species

    def _expire(self) -> None:
        retention.expire_features(self.visit_store.journal, self.clock())
        privacy.expire_people(self.visit_store.journal, self.clock(), self.settings.privacy)

    def _load_bird_history(self) -> None:
        birds = reading.bird_times(self.visit_store.journal, self.clock() - HISTORY_DAYS * 86400)
        self.health.add_history(BirdRecord(*bird) for bird in birds)
