"""Makes times, names and numbers of what other programs and spreadsheets have written. Each raises ValueError."""

import contextlib
import re
import time
from datetime import datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from ornimetrics.taxonomy import names

EARLIEST = 946_857_600.0  # 3 January 2000; a clock that was never set says 1970, or the first day of 2000
MAX_AHEAD = 300.0  # seconds
MAX_DISORDER = 600.0  # seconds by which a program may write its rows out of order
LOCAL_DATE = re.compile(r"(\d{1,2})([./-]) ?(\d{1,2})[./-] ?(\d{4}|\d\d)\b")
_YEAR_FIRST = re.compile(r"(\d{4})[./:-] ?(\d{1,2})[./:-] ?(\d{1,2})")
_TIME = re.compile(r"[.,]?[ T]+(\d{1,2})[:.](\d\d)(?:[:.](\d\d))?(?:[.,]\d+)?\s*(?:([ap])\.? ?m\.?)?", re.IGNORECASE)


class Clock:
    """Reads one file's times, in the order in which they were written."""

    def __init__(self, zone: str, *, day_first: bool = True) -> None:
        self._zone, self._day_first = ZoneInfo(zone), day_first
        self._last, self._latest = 0.0, time.time() + MAX_AHEAD

    def read(self, cell: object) -> float:
        try:
            moment = float(cell) if isinstance(cell, int | float) else self._timestamp(self._parse(str(cell).strip()))
        except (ValueError, OverflowError):
            raise ValueError(f"'{str(cell or '')[:40]}' is not a date and time.") from None
        if not EARLIEST <= moment <= self._latest:
            raise ValueError(f"'{cell}' is {'too long ago' if moment < EARLIEST else 'in the future'}.")
        self._last = moment
        return moment

    def _parse(self, text: str) -> datetime:
        if ":" in text[13:14]:  # or a date with no time would pass for midnight
            with contextlib.suppress(ValueError):
                return datetime.fromisoformat(text)
        if date := _YEAR_FIRST.match(text):
            year, month, day = map(int, date.groups())
        elif date := LOCAL_DATE.match(text):
            day, month = (int(date[part]) for part in ((1, 3) if self._day_first else (3, 1)))
            year = int(f"20{date[4]}"[-4:])
        if not date or not (clock := _TIME.fullmatch(text, date.end())):
            raise ValueError(text)
        hour = int(clock[1]) % 12 + 12 * (clock[4].lower() == "p") if clock[4] else int(clock[1])
        return datetime(year, month, day, hour, int(clock[2]), int(clock[3] or 0))  # noqa: DTZ001 - it gets its zone

    def _timestamp(self, moment: datetime) -> float:
        if moment.tzinfo:
            return moment.timestamp()
        first = moment.replace(tzinfo=self._zone).timestamp()
        if first + MAX_DISORDER < self._last:  # time has run backwards, as it does when summer time ends
            second = moment.replace(tzinfo=self._zone, fold=1).timestamp()
            if second > first and self._last <= second + MAX_DISORDER:
                return second
        return first


@lru_cache(maxsize=16384)
def species_of(scientific: object, common: object = None) -> str | None:
    """None for what is no bird, such as an engine or a frog. The common name may be translated, so it is last."""
    label, _, rest = str(scientific or "").strip().partition("_")  # BirdNET's labels join both names so
    if not names.is_bird(label.capitalize()):
        return None
    for name in (label, f"{label} {rest}", rest, str(common or "")):
        if species := names.find(name):
            return species
    if label or common:
        raise ValueError(f"'{str(label or common)[:60]}' is not a known bird. Give its scientific name.")
    raise ValueError("it names no species.")


def number_of(cell: object, meaning: str, most: float) -> float:
    text = str(cell).strip().replace(",", ".")
    with contextlib.suppress(ValueError):
        if 0 <= (number := float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)) <= most:
            return number
    raise ValueError(f"'{str(cell)[:40]}' is not {meaning}.")


def confidence_of(cell: object) -> float:
    return number_of(cell, "a confidence from 0 to 1", 1)
