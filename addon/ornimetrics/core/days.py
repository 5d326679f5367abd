"""Days and nights at the home, as spans of UTC time."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from typing import TypeAlias
from zoneinfo import ZoneInfo

Clock: TypeAlias = Callable[[], float]
Span: TypeAlias = tuple[float, float]

NOON = 12  # the hour at which one night ends and the next begins


def day_span(day: date, zone: str, hour: int = 0) -> Span:
    start, end = (datetime.combine(day + timedelta(days), time(hour), ZoneInfo(zone)).timestamp() for days in (0, 1))
    return start, end


def today(now: float, zone: str) -> Span:
    return day_span(datetime.fromtimestamp(now, ZoneInfo(zone)).date(), zone)


def tonight(now: float, zone: str) -> Span:
    """From noon to noon."""
    local = datetime.fromtimestamp(now, ZoneInfo(zone))
    day = local.date() if local.hour >= NOON else local.date() - timedelta(days=1)
    return day_span(day, zone, NOON)


def iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, ZoneInfo("UTC")).isoformat(timespec="milliseconds")
