"""Tells a file that is old from one whose camera's clock is behind, as after a change to summer time."""

import contextlib
import json
import logging
from collections import defaultdict
from pathlib import Path

from ornimetrics.files import write_atomically

_LOGGER = logging.getLogger(__name__)
SAME_LAG, PROOF_SECONDS = 90.0, 300.0
RECENT_SECONDS = 600.0  # cloud cameras take minutes to hand a clip over


class CameraClock:
    """Files that are copied from a card are each late by another amount. A wrong clock makes all late alike."""

    def __init__(self, behind: float = 0.0) -> None:
        self.behind = behind  # seconds, once that has been shown
        self._lag = self._since = 0.0

    def correction(self, taken: float, arrived: float) -> float:
        """Seconds to add to the time of a file that has just arrived."""
        lag = arrived - taken
        if abs(lag - self._lag) > SAME_LAG:
            self._since = arrived
        self._lag = lag
        if lag > RECENT_SECONDS / 2 and arrived - self._since >= PROOF_SECONDS:
            self.behind = lag
        elif lag < self.behind - RECENT_SECONDS / 2:  # it has been set
            self.behind = 0.0
        return self.known_correction(lag)

    def known_correction(self, lag: float) -> float:
        """Nothing for a file that is late by quite another amount, which may really be old."""
        return min(lag, self.behind) if -RECENT_SECONDS / 2 <= lag - self.behind <= RECENT_SECONDS else 0.0


class CameraClocks:
    """They outlast a restart, after which the first animal would otherwise raise no alert."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._clocks: defaultdict[str, CameraClock] = defaultdict(CameraClock)
        with contextlib.suppress(OSError, ValueError, TypeError):  # they are learned again
            for name, behind in dict(json.loads(path.read_bytes())).items():
                self._clocks[name] = CameraClock(float(behind))

    def correction(self, camera: str, taken: float, written: float, arrived: float | None, *, is_photo: bool) -> float:
        """A camera may date its clips in another zone than its photos. Only a file seen to arrive teaches anything."""
        clock = self._clocks[f"{camera} {'photos' if is_photo else 'clips'}"]
        if arrived is None:
            return clock.known_correction(max(written - taken, 0))
        before, correction = clock.behind, clock.correction(taken, arrived)
        if clock.behind != before:
            self._save()
        return correction

    def _save(self) -> None:
        behind = {name: clock.behind for name, clock in self._clocks.items() if clock.behind}
        try:
            write_atomically(self._path, json.dumps(behind).encode(), wait=False)
        except OSError as error:
            _LOGGER.warning("%s cannot be written: %s.", self._path, error.strerror)
