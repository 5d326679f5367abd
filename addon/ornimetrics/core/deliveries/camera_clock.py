"""Tells a file that is old from one whose camera's clock is behind, as after a change to summer time."""

SAME_LAG, PROOF_SECONDS = 90.0, 300.0
RECENT_SECONDS = 600.0  # cloud cameras take minutes to hand a clip over


class CameraClock:
    """Files that are copied from a card are each late by another amount. A wrong clock makes all late alike."""

    def __init__(self) -> None:
        self._lag = self._since = 0.0

    def correction(self, taken: float, arrived: float) -> float:
        """Seconds to add to the time of a file that has just arrived."""
        lag = arrived - taken
        if abs(lag - self._lag) > SAME_LAG:
            self._since = arrived
        self._lag = lag
        return lag if lag > RECENT_SECONDS / 2 and arrived - self._since >= PROOF_SECONDS else 0.0
