"""One stream of samples in, bouts out. Microphones, files and benchmarks all go through this."""

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.capture.audio import Resampler
from ornimetrics.messages.answer import Answer
from ornimetrics.settings.model import Power
from ornimetrics.sound.bouts import BoutTracker, OpenBout
from ornimetrics.sound.classifier import ScoredWindow, SoundClassifier
from ornimetrics.sound.gate import GATE, SAVER_GATE, BandLevels, measure

MIN_RATE = 16_000  # the lowest sample rate that costs no accuracy


class BoutDetector:
    """Windows lie end to end. One that straddles two is heard only when it could confirm something."""

    def __init__(self, classifier: SoundClassifier, start: float = 0.0) -> None:
        self.classifier = classifier  # may be swapped for another with the same model
        self.max_p_bird = 0.0
        self._rate, self._size = classifier.model.rate, classifier.model.samples
        self._start, self._resample = start, Resampler(self._rate)
        self._bouts = BoutTracker()
        self._waiting: list[Floats] = []
        self._received = self._done = 0  # samples
        self._recent: Floats = np.zeros(3 * self._size, np.float32)  # ends at `_done`
        self._last_scored: BandLevels | None = None
        self._newest: ScoredWindow | None = None
        self._straddled = -self._size

    @property
    def now(self) -> float:
        return self._time(self._received)

    def feed(self, samples: Floats, rate: int) -> list[tuple[OpenBout, Answer]]:
        self._bouts.low_rate = rate < MIN_RATE
        self._waiting.append(self._resample(samples, rate))
        self._received += len(self._waiting[-1])
        ended = []
        while self._received - self._done >= self._size:
            self._step()
            ended += self._bouts.close(self._time(self._done))
        return ended

    def finish(self) -> list[tuple[OpenBout, Answer]]:
        if self._received > self._done:
            self._step()
        if self._newest:
            self._step()  # only for second looks at the last window
        return self._bouts.close()

    def _step(self) -> None:
        size, begins = self._size, self._done
        waiting = self._waiting[0] if len(self._waiting) == 1 else np.concatenate(self._waiting)
        real, self._waiting = waiting[:size], [waiting[size:]]
        self._recent = np.concatenate([self._recent[size:], real, np.zeros(size - len(real), np.float32)])
        self._done += size
        self._bouts.out_of_season = self.classifier.out_of_season

        # A short last window is judged with what came before it, or a call that fills it would seem steady.
        known = min(self._received, self._done)
        levels = measure(self._slice(max(known - size, 0), known), self._rate)
        before, self._newest = self._newest, None
        if len(real) > 0 and self._is_worth_scoring(levels):
            self._newest = self._score(begins)
        self._last_scored = levels if self._newest else None
        # Song usually confirms itself in the next window, so a second look waits for that.
        for straddle in (begins - size - size // 2, begins - size // 2):
            if before and self._straddled < straddle < self._received and self._bouts.needs_confirming(before):
                self._straddled = straddle
                self._score(straddle)

        for bout in self._bouts.open.values():
            best = round((bout.best.start - self._start) * self._rate)
            if best >= begins - size - size // 2:
                bout.sound = self._slice(max(best - size // 2, 0), min(best + size + size // 2, known))

    def _is_worth_scoring(self, levels: BandLevels) -> bool:
        """Every second window of a song is passed over once its singer is named, unless a new sound joins it."""
        if self.classifier.settings.power is Power.SAVER:
            return levels.contrast >= SAVER_GATE and self._last_scored is None
        same_song = self._last_scored is not None and self._bouts.settled and not levels.is_new(self._last_scored)
        return levels.contrast >= GATE and not same_song

    def _score(self, begins: int) -> ScoredWindow:
        start, end = max(begins, 0), min(begins + self._size, self._received)
        window = self.classifier.predict(self._slice(begins, begins + self._size), self._time(start), self._time(end))
        self.max_p_bird = max(self.max_p_bird, window.p_bird)
        self._bouts.add(window)
        return window

    def _slice(self, start: int, end: int) -> Floats:
        offset = self._done - len(self._recent)
        return self._recent[start - offset : end - offset]

    def _time(self, sample: int) -> float:
        return self._start + sample / self._rate
