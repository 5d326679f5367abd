"""How long to wait before trying something again."""

import math


class Backoff:
    """Delays, in seconds, that double with each failure in a row."""

    def __init__(self, first: float, maximum: float, *, reset_after: float = math.inf) -> None:
        """A try that ran for longer than `reset_after` had recovered, so its failure counts as a first one."""
        self._first = first
        self._maximum = maximum
        self._reset_after = reset_after
        self._delay = first
        self.failures = 0  # in a row; callers log the first

    def fail(self, ran_for: float = 0.0) -> float:
        """Counts a failure, and returns the delay before the next try."""
        if ran_for > self._reset_after:
            self.reset()
        delay = self._delay
        self._delay = min(delay * 2, self._maximum)
        self.failures += 1
        return delay

    def reset(self) -> None:
        self._delay = self._first
        self.failures = 0
