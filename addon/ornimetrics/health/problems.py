"""What can be wrong, and the rule that keeps it from flapping."""

from dataclasses import dataclass
from enum import StrEnum


class Code(StrEnum):
    """Automations match on these, so they never change."""

    SENSE_DOWN = "sense_down"
    OFFLINE = "offline"
    MODEL_MISSING = "model_missing"
    MODEL_FALLBACK = "model_fallback"
    FROZEN = "frozen"
    TOO_DARK = "too_dark"
    WASHED_OUT = "washed_out"
    BLURRED = "blurred"
    SMEARED = "smeared"
    BIRDS_TOO_SMALL = "birds_too_small"
    OVERLOADED = "overloaded"
    DAMAGED_VIDEO = "damaged_video"
    UNREADABLE_FILE = "unreadable_file"
    MAIN_STREAM = "main_stream"
    SUBSTREAM = "substream"
    SILENT = "silent"
    CLIPPING = "clipping"
    NO_BIRDS = "no_birds"
    HOT = "hot"
    THROTTLED = "throttled"
    UNDER_VOLTAGE = "under_voltage"
    DISK_LOW = "disk_low"
    DISK_UNWRITABLE = "disk_unwritable"


@dataclass(frozen=True)
class Problem:
    code: Code
    reason: str  # whole sentences, which stay the same while the problem lasts
    blinding: bool = False  # while it lasts, finding nothing means nothing


@dataclass(frozen=True)
class Health:
    problems: tuple[Problem, ...] = ()  # worst first
    waiting: str | None = None  # why it cannot tell although nothing is wrong: starting, paused, downloading

    @property
    def can_tell(self) -> bool:
        """Whether "all quiet" may be reported."""
        return self.waiting is None and not any(problem.blinding for problem in self.problems)

    @property
    def reason(self) -> str | None:
        return " ".join(problem.reason for problem in self.problems) or self.waiting


FORGET_LULLS_SECONDS = 86_400.0


class Debouncer:
    """Turns on once a condition has held for a while, and off once it has been gone for a while."""

    def __init__(self, on_after: float, off_after: float, max_on_after: float = 0.0) -> None:
        """With `max_on_after`, each time that it clears makes it slower to turn on, up to that.

        That is for sources with lulls of their own, so it is forgotten after a day without one.
        """
        self.on = False
        self._on_after, self._max_on_after = on_after, max(max_on_after, on_after)
        self._last_lull = 0.0
        self._delays = {True: on_after, False: off_after}
        self._differs_since: float | None = None

    def update(self, now: float, *, holds: bool) -> None:
        if self.on or (self._differs_since is not None and now - self._differs_since >= self._on_after):
            self._last_lull = now
        elif now - self._last_lull >= FORGET_LULLS_SECONDS:
            self._delays[True] = self._on_after
        if holds == self.on:
            self._differs_since = None
            return
        if self._differs_since is None or now < self._differs_since:
            self._differs_since = now
        if now - self._differs_since >= self._delays[holds]:
            self.on, self._differs_since = holds, None
            if not holds:
                self._delays[True] = min(self._delays[True] * 5, self._max_on_after)
