"""What the formats share."""

import csv
import io
from collections.abc import Iterable
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from ornimetrics.errors import OrnimetricsError
from ornimetrics.settings.model import Place, Settings


class ZipBuffer(io.RawIOBase):
    """Lets a zip file be sent while it is being written. It cannot seek, so zipfile writes each byte once."""

    def __init__(self) -> None:
        self._waiting: list[bytes] = []

    def write(self, content: Any) -> int:  # noqa: ANN401 - any buffer
        self._waiting.append(bytes(content))
        return len(self._waiting[-1])

    def drain(self) -> bytes:
        waiting, self._waiting = self._waiting, []
        return b"".join(waiting)


def line(cells: Iterable[object]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(map(_cell, cells))
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    # A spreadsheet would run this as a formula.
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def local(moment: float, settings: Settings) -> datetime:
    return datetime.fromtimestamp(int(moment), ZoneInfo(settings.time_zone))


def place_for(title: str, settings: Settings) -> Place:
    if settings.place is None:
        raise OrnimetricsError(f"{title} needs the feeder's latitude and longitude. Give the place in the settings.")
    return settings.place
