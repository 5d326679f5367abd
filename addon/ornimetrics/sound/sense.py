"""The sound sense: microphones in, bouts and reports out."""

import threading
import time
from collections import defaultdict

from ornimetrics.arrays import Floats
from ornimetrics.messages.sense import Send, WorkerConfig
from ornimetrics.messages.sight import CameraAudio
from ornimetrics.messages.sound import MicrophoneReport, TryMicrophone
from ornimetrics.settings.model import Microphone
from ornimetrics.sound.analysis import AnalysisThread, Chunk, active_microphones
from ornimetrics.sound.loading import SoundModelLoader
from ornimetrics.sound.microphones import LevelMeter, MicrophoneReader, try_microphone

REPORT_EVERY = 3.0
CAMERA_SOUND_TIMEOUT = 30.0
_NO_TRACK = "No sound comes from the camera. Check that it is online, and that its stream has a sound track."


class Sound:
    def __init__(self, config: WorkerConfig, send: Send) -> None:
        self._send, self._loader = send, SoundModelLoader(send)
        self._analysis = AnalysisThread(config, self._loader, send)
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._readers: dict[tuple[Microphone, ...], MicrophoneReader] = {}
        self._meters: dict[str, LevelMeter] = {}
        self._cameras_heard: dict[str, float] = {}
        self.apply(config)
        threading.Thread(target=self._watch_cameras, name="camera sound", daemon=True).start()

    def apply(self, config: WorkerConfig) -> None:
        settings, wanted = config.settings, active_microphones(config.settings)
        by_source: defaultdict[str, list[Microphone]] = defaultdict(list)
        for microphone in settings.microphones:
            if microphone.id in wanted:
                by_source[microphone.source].append(microphone)
        groups = {tuple(group) for group in by_source.values()}
        with self._lock:
            self._analysis.config = config
            self._meters = {key: meter for key, meter in self._meters.items() if key in wanted}
            self._cameras_heard = {
                camera.id: self._cameras_heard.get(camera.id, time.monotonic())
                for camera in settings.cameras
                if camera.listen and camera.id in wanted
            }
            for group in self._readers.keys() - groups:
                self._readers.pop(group).stop()
            for group in groups - self._readers.keys():
                self._readers[group] = MicrophoneReader(group, self._deliver, self._send)

    def answer(self, request: object) -> object:
        match request:
            case CameraAudio():
                with self._lock:
                    if request.camera not in self._cameras_heard:
                        return None
                    self._cameras_heard[request.camera] = time.monotonic()
                self._deliver(request.camera, request.at, request.samples, request.rate)
                return None
            case TryMicrophone():
                return try_microphone(request)
        raise TypeError(f"Sound cannot answer {type(request).__name__}.")

    def stalled(self) -> bool:
        with self._lock:
            return self._analysis.stalled() or not all(reader.thread.is_alive() for reader in self._readers.values())

    def close(self) -> None:
        self._stop.set()
        with self._lock:
            for reader in self._readers.values():
                reader.stop()
            self._readers.clear()
        self._analysis.close()

    def _deliver(self, microphone: str, at: float, samples: Floats, rate: int) -> None:
        if self._stop.is_set() or not len(samples):
            return
        taken = self._analysis.offer(Chunk(microphone, at, samples, rate))
        with self._lock:
            first = microphone not in self._meters
            meter = self._meters.setdefault(microphone, LevelMeter())
            meter.add(samples, rate)
            if not taken:
                meter.dropped += len(samples) / rate
            if not first and meter.seconds < REPORT_EVERY:
                return
            self._meters[microphone] = LevelMeter()
        self._send(meter.report(microphone))

    def _watch_cameras(self) -> None:
        while not self._stop.wait(REPORT_EVERY):
            for camera, heard in list(self._cameras_heard.items()):
                if time.monotonic() - heard > CAMERA_SOUND_TIMEOUT:
                    self._send(MicrophoneReport(camera, time.time(), _NO_TRACK))
