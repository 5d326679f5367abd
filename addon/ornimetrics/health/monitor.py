"""The present problems of each camera, each microphone and the station.

The core calls it from one thread:

    monitor = HealthMonitor(settings, data_folder, clock)
    monitor.add_history(BirdRecord(sense, source_id, started) for each bird visit and bout of the last HISTORY_DAYS)
    monitor.apply(settings)               # when they change
    monitor.observe(message)              # everything that a sense sends; what says nothing of health is ignored
    monitor.sense_died("sound", "It was killed.")  # and sense_returned("sound") once it runs again
    monitor.camera(id), monitor.microphone(id), monitor.station()   # each a `Health`; ask every few seconds
    monitor.readings                      # temperature and free disk, as `station()` last read them

A camera with `listen` is also a microphone, with the same id. A problem sensor is on while `Health.problems` is not
empty, and shows `Health.reason`. While `Health.can_tell` is false, "nothing is there" must read as unknown.
"""

import time
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from ornimetrics.health.cross_check import BirdRecord, CrossCheck, SenseName
from ornimetrics.health.machine import MachineMonitor, Readings, read_machine
from ornimetrics.health.picture import sun_elevation
from ornimetrics.health.problems import Code, Health, Problem
from ornimetrics.health.sources import CameraMonitor, MicrophoneMonitor, SourceMonitor
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import ModelStatus
from ornimetrics.messages.sight import CameraMoved, CameraReport, Phase, Sighting
from ornimetrics.messages.sound import Bout, MicrophoneReport
from ornimetrics.settings.model import Power, Settings

MACHINE_EVERY = 5.0
DAY_HOURS = range(9, 16)
_REQUIRED_ROLES = {"sight": "backbone", "sound": "sound"}
_NO_BIRDS = {
    "sight": "Birds have been heard for hours, but this camera, which usually sees them, has seen none. "
    "Check its view, and that the feeder is not empty.",
    "sound": "Birds have been seen for hours, but this microphone, which usually hears them, has heard none. "
    "Check that it is not blocked or wet.",
}


class HealthMonitor:
    def __init__(
        self,
        settings: Settings,
        data: Path | None = None,
        clock: Callable[[], float] = time.time,
        sysfs: Path = Path("/sys"),
    ) -> None:
        self._data, self._clock, self._sysfs = data, clock, sysfs
        self._settings = Settings()
        self._cameras: dict[str, CameraMonitor] = {}
        self._microphones: dict[str, MicrophoneMonitor] = {}
        self._models: dict[str, ModelStatus] = {}
        self._dead: dict[SenseName, Problem] = {}
        self._cross_check, self._machine = CrossCheck(), MachineMonitor()
        self._machine_read = -MACHINE_EVERY
        self.apply(settings)

    @property
    def readings(self) -> Readings:
        return self._machine.readings

    def add_history(self, history: Iterable[BirdRecord]) -> None:
        for bird in history:
            self._cross_check.add(bird)

    def apply(self, settings: Settings) -> None:
        now, before = self._clock(), self._settings
        # What was learned of a source holds only while its id leads to the same place.
        kept = {source for source, _ in _addresses(before) & _addresses(settings)}
        cameras = {key: monitor for key, monitor in self._cameras.items() if key in kept}
        microphones = {key: monitor for key, monitor in self._microphones.items() if key in kept}
        self._cameras = {one.id: cameras.get(one.id) or CameraMonitor(now) for one in settings.cameras}
        self._microphones = {key: microphones.get(key) or MicrophoneMonitor(now) for key in settings.microphone_names()}
        self._settings = settings
        if before.power is Power.PAUSED:
            self._expect("sight")
            self._expect("sound")

    def observe(self, message: object) -> None:
        now = self._clock()
        match message:
            case CameraReport(camera=camera) if camera in self._cameras:
                self._cameras[camera].report(message, now, self._sun(now))
            case MicrophoneReport(microphone=microphone) if microphone in self._microphones:
                self._microphones[microphone].report(message, now)
            case CameraMoved(camera=camera) if camera in self._cameras:
                self._cameras[camera].moved()
            case Sighting(phase=Phase.ENDED, sample=False) if message.answer.kind is Kind.BIRD:
                self._cross_check.add(BirdRecord("sight", message.camera, message.started))
                if message.camera in self._cameras:
                    self._cameras[message.camera].bird(message)
            case Bout(answer=answer):
                guess = self._settings.species.is_guess(answer.species, answer.confidence)
                self._cross_check.add(BirdRecord("sound", message.microphone, message.started, guess))
            case ModelStatus():
                self._models[message.role] = message

    def sense_died(self, sense: SenseName, why: str = "") -> None:
        reason = f"The {sense} process has stopped, and is being restarted. {why}".strip()
        self._dead[sense] = Problem(Code.SENSE_DOWN, reason, blinding=True)

    def sense_returned(self, sense: SenseName) -> None:
        if self._dead.pop(sense, None):
            self._expect(sense)

    def camera(self, camera: str) -> Health:
        return self._source("sight", camera, self._cameras[camera])

    def microphone(self, microphone: str) -> Health:
        return self._source("sound", microphone, self._microphones[microphone])

    def station(self) -> Health:
        """The processes, the models and the machine. Each source has its own `Health`."""
        now = self._clock()
        if abs(now - self._machine_read) >= MACHINE_EVERY:
            self._machine_read = now
            self._machine.update(read_machine(self._data, self._sysfs), now)
        models = [_missing(status) for status in self._models.values() if self._is_missed(status)]
        models += [_fallback(status) for status in self._models.values() if status.state == "ready" and status.problem]
        return Health((*self._dead.values(), *models, *self._machine.problems()))

    def _sun(self, now: float) -> float:
        """With no place, it is taken to be just up by day."""
        if place := self._settings.place:
            return sun_elevation(place, now)
        return 1 if datetime.fromtimestamp(now, ZoneInfo(self._settings.time_zone)).hour in DAY_HOURS else -1

    def _is_missed(self, status: ModelStatus) -> bool:
        return status.state == "missing" and (status.role != "sound" or bool(self._microphones))

    def _expect(self, sense: SenseName) -> None:
        for monitor in (self._cameras if sense == "sight" else self._microphones).values():
            monitor.expect(self._clock())

    def _source(self, sense: SenseName, source: str, monitor: SourceMonitor) -> Health:
        now = self._clock()
        health = self._condition(sense, monitor, now)
        self._cross_check.note_state((sense, source), now, able=health.can_tell)
        if health.can_tell and self._cross_check.misses_birds((sense, source), now):
            return Health((*health.problems, Problem(Code.NO_BIRDS, _NO_BIRDS[sense])))
        return health

    def _condition(self, sense: SenseName, monitor: SourceMonitor, now: float) -> Health:
        if sense in self._dead:
            return Health((self._dead[sense],))
        if self._settings.power is Power.PAUSED:
            return Health(waiting="The station is paused.")
        problems = tuple(monitor.problems(now))
        model = self._models.get(_REQUIRED_ROLES[sense])
        if model and model.state == "missing":
            return Health((*problems, _missing(model)))
        if model and model.state == "downloading":
            return Health(problems, waiting="A model is being downloaded.")
        return Health(problems, waiting=None if monitor.connected else "Connecting.")


def _addresses(settings: Settings) -> set[tuple[str, str]]:
    cameras = {(camera.id, camera.source) for camera in settings.cameras}
    return cameras | {(microphone.id, microphone.source) for microphone in settings.microphones}


def _fallback(status: ModelStatus) -> Problem:
    return Problem(Code.MODEL_FALLBACK, f"{status.problem} The default {status.role_in_words} model runs in its place.")


def _missing(status: ModelStatus) -> Problem:
    reason = " ".join(filter(None, (f"The {status.role_in_words} model is missing.", status.problem, status.cost)))
    return Problem(Code.MODEL_MISSING, reason, blinding=status.role in _REQUIRED_ROLES.values())
