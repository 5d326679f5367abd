"""One stream of samples in, bouts out. Microphones, files and benchmarks all go through this."""

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.capture.audio import Resampler
from ornimetrics.evidence.answer import Answer
from ornimetrics.settings.model import Power
from ornimetrics.sound.bouts import Bouts, Run
from ornimetrics.sound.gate import GATE, SAVER_GATE, Activity, measure
from ornimetrics.sound.screen import Screen, Window

FULL_BAND = 16_000  # the lowest sample rate that costs no accuracy


class Listener:
    """Windows lie end to end. One that straddles two is heard only when it could confirm something."""

    def __init__(self, screen: Screen, start: float = 0.0) -> None:
        self.screen = screen  # may be swapped for another with the same model
        self.surest_bird = 0.0
        self._rate, self._size = screen.model.rate, screen.model.samples
        self._start, self._resample = start, Resampler(self._rate)
        self._bouts = Bouts()
        self._waiting: list[Floats] = []
        self._received = self._done = 0  # samples
        self._recent: Floats = np.zeros(3 * self._size, np.float32)  # ends at `_done`
        self._just_heard: Activity | None = None
        self._newest: Window | None = None
        self._straddled = -self._size

    @property
    def now(self) -> float:
        return self._time(self._received)

    def feed(self, samples: Floats, rate: int) -> list[tuple[Run, Answer]]:
        self._bouts.muffled = rate < FULL_BAND
        self._waiting.append(self._resample(samples, rate))
        self._received += len(self._waiting[-1])
        ended = []
        while self._received - self._done >= self._size:
            self._step()
            ended += self._bouts.close(self._time(self._done))
        return ended

    def finish(self) -> list[tuple[Run, Answer]]:
        if self._received > self._done:
            self._step()
        if self._newest:
            self._step()  # only for second looks at the last window
        return self._bouts.close()

    def _step(self) -> None:
        size, begins = self._size, self._done
        waiting = (
            np.concatenate([*self._waiting, np.empty(0, np.float32)]) if len(self._waiting) != 1 else self._waiting[0]
        )
        real, self._waiting = waiting[:size], [waiting[size:]]
        self._recent = np.concatenate([self._recent[size:], real, np.zeros(size - len(real), np.float32)])
        self._done += size
        self._bouts.out_of_season = self.screen.out_of_season

        # A short last window is judged with what came before it, or a call that fills it would seem steady.
        known = min(self._received, self._done)
        activity = measure(self._slice(max(known - size, 0), known), self._rate)
        before, self._newest = self._newest, None
        if len(real) > 0 and self._is_worth_hearing(activity):
            self._newest = self._hear(begins)
        self._just_heard = activity if self._newest else None
        # Song usually confirms itself in the next window, so a second look waits for that.
        for straddle in (begins - size - size // 2, begins - size // 2):
            if before and self._straddled < straddle < self._received and self._bouts.in_doubt(before):
                self._straddled = straddle
                self._hear(straddle)

        for run in self._bouts.runs.values():
            best = round((run.best.start - self._start) * self._rate)
            if best >= begins - size - size // 2:
                run.sound = self._slice(max(best - size // 2, 0), min(best + size + size // 2, known))

    def _is_worth_hearing(self, activity: Activity) -> bool:
        """Every second window of a song is passed over once its singer is named, unless a new sound joins it."""
        if self.screen.settings.power is Power.SAVER:
            return activity.contrast >= SAVER_GATE and self._just_heard is None
        same_song = self._just_heard is not None and self._bouts.settled and not activity.is_new(self._just_heard)
        return activity.contrast >= GATE and not same_song

    def _hear(self, begins: int) -> Window:
        start, end = max(begins, 0), min(begins + self._size, self._received)
        window = self.screen.hear(self._slice(begins, begins + self._size), self._time(start), self._time(end))
        self.surest_bird = max(self.surest_bird, window.bird)
        self._bouts.add(window)
        return window

    def _slice(self, start: int, end: int) -> Floats:
        offset = self._done - len(self._recent)
        return self._recent[start - offset : end - offset]

    def _time(self, sample: int) -> float:
        return self._start + sample / self._rate
