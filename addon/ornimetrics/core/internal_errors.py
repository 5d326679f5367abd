"""Mistakes in the station's own code, which it outlives but must not hide."""

import logging
import time
import traceback

_LOGGER = logging.getLogger(__name__)
SHOWN_FOR = 86400.0  # seconds after it last happened, since some work is done only now and then


class InternalErrors:
    def __init__(self) -> None:
        self._last_at: dict[str, float] = {}  # by subject
        self._logged: set[tuple[str, str]] = set()

    @property
    def problem(self) -> str | None:
        subjects = [subject for subject, at in self._last_at.items() if time.monotonic() - at < SHOWN_FOR]
        if not subjects:
            return None
        return f"The station met an error of its own, in {' and '.join(subjects)}. Its log has the details."

    def report(self, subject: str, error: Exception) -> None:
        """`subject` follows the word "in". An error is logged once, however often it comes from the same place."""
        self._last_at[subject] = time.monotonic()
        place = (subject, "".join(traceback.format_tb(error.__traceback__, limit=-1)))
        if place not in self._logged:
            self._logged.add(place)
            _LOGGER.error("The station met an error of its own, in %s.", subject, exc_info=error)

    def clear(self, subject: str) -> None:
        """The same work has now succeeded."""
        self._last_at.pop(subject, None)
