"""The birds in a recording, in memory that does not grow with its length."""

from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.capture.audio import Resampler, read_sound
from ornimetrics.errors import MediaError
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.finding import Finding
from ornimetrics.messages.sense import Send, WorkerConfig
from ornimetrics.sound.bouts import OpenBout
from ornimetrics.sound.classifier import SoundClassifier
from ornimetrics.sound.detector import BoutDetector
from ornimetrics.sound.gate import GATE, measure
from ornimetrics.sound.loading import SoundModelLoader


class RecordingAnalyzer:
    def __init__(self, config: WorkerConfig, send: Send, loader: SoundModelLoader | None = None) -> None:
        self._config, self._loader = config, loader or SoundModelLoader(send)

    def analyze(
        self, path: Path, day: date | None = None, progress: Callable[[float], None] | None = None
    ) -> Iterator[Finding]:
        """One finding a bout, as each ends. One with no species is an unknown bird; none at all means no bird."""
        return findings(self.detector(day), path, progress)

    def detector(self, day: date | None = None) -> BoutDetector:
        return BoutDetector(SoundClassifier(self._loader.load(self._config.settings), self._config, day))

    def features(self, path: Path) -> tuple[Floats, str]:
        """The mean features of the windows in which something happens, and the id of the model that made them."""
        model = self._loader.load(self._config.settings).sound
        total, weight = np.zeros(1, np.float32), 0.0
        for window in _windows(path, model.rate, model.samples):
            # Steady sound counts only in a recording that has nothing else.
            share = 1.0 if measure(window, model.rate).contrast >= GATE else 1e-4
            features = model.predict(np.pad(window, (0, model.samples - len(window)))).features
            share *= len(window) / model.samples
            total, weight = total + share * features, weight + share
        if not weight:
            raise MediaError(f"{path}: it is too short.")
        return total / weight, model.id


def findings(detector: BoutDetector, path: Path, progress: Callable[[float], None] | None = None) -> Iterator[Finding]:
    for block in read_sound(str(path)):
        yield from map(_finding, detector.feed(block.channel(None), block.rate))
        if progress and block.total:
            progress(min(detector.now / block.total, 1.0))
    yield from map(_finding, detector.finish())
    if progress:
        progress(1.0)


def _finding(ended: tuple[OpenBout, Answer]) -> Finding:
    bout, answer = ended
    return Finding("sound", answer, bout.start, bout.end)


def _windows(path: Path, rate: int, size: int) -> Iterator[Floats]:
    resample, waiting = Resampler(rate), np.empty(0, np.float32)
    for block in read_sound(str(path)):
        waiting = np.concatenate([waiting, resample(block.channel(None), block.rate)])
        while len(waiting) >= size:
            yield waiting[:size]
            waiting = waiting[size:]
    if len(waiting):
        yield waiting
