"""A table in a text file, however a spreadsheet has saved it."""

import codecs
import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from ornimetrics.errors import OrnimetricsError
from ornimetrics.history.cells import LOCAL_DATE

MAX_LINE = 10_000  # characters
MONTHS, WEEKS = 12, 52


class TextTable:
    def __init__(self, path: Path, default_columns: Sequence[str]) -> None:
        """`default_columns` are those of a file whose first line is a row."""
        self._path, self._encoding = path, _encoding(path)
        self._header, first = next(self._lines(), (0, ""))
        self._delimiter = max(";,\t", key=first.count)
        self.columns = [cell.lower() for cell in self._cells(first)]
        if first.lstrip('"')[:1].isdigit() and len(self.columns) >= len(default_columns):
            self._header, self.columns = 0, list(default_columns)

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """With their line numbers. Each line stands alone, so that a stray quote cannot swallow the rest."""
        for number, line in self._lines():
            cells = self._cells(line)
            if number > self._header and any(cells) and cells[0].lower() != self.columns[0]:
                yield number, dict(zip(self.columns, cells, strict=False))

    def is_day_first(self) -> bool:
        """Whether its 3/4/2026 is in April. Only the whole file can tell."""
        unclear = None
        for _, row in self.rows():
            if found := LOCAL_DATE.match(row.get("date", "")):
                one, other, year = int(found[1]), int(found[3]), int(f"20{found[4]}"[-4:])
                if found[2] == "." or max(one, other) > MONTHS:
                    return other <= MONTHS
                with suppress(ValueError):  # BirdNET-Pi also gives the week
                    week = int(row.get("week", ""))
                    fits = [_is_near(date(year, *order), week) for order in ((other, one), (one, other))]
                    if fits[0] != fits[1]:
                        return fits[0]
                unclear = unclear if one == other else found[0]
        if unclear:
            raise OrnimetricsError(
                f"nothing in it says whether {unclear} is day or month first. Save dates as 2027-01-31."
            )
        return True

    def _lines(self) -> Iterator[tuple[int, str]]:
        with self._path.open(encoding=self._encoding, errors="replace") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
                # A power cut leaves zeros in a file, and Excel's hint at the delimiter is no row.
                if (text := line.strip("\0\ufeff\r\n ")) and not text.startswith("sep="):
                    yield number, text

    def _cells(self, line: str) -> list[str]:
        cells = line.split(self._delimiter)
        if '"' in line:
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=self._delimiter))
        return [cell.strip() for cell in cells]


def _is_near(day: date, week: int) -> bool:
    return (day.isocalendar().week - week + 1) % WEEKS <= 2  # noqa: PLR2004 - a week either way


def _encoding(path: Path) -> str:
    """One damaged byte must not turn all the accents of a UTF-8 file into Windows' own."""
    with path.open("rb") as file:
        if file.read(2) in {codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE}:
            return "utf-16"
    good = bad = 0
    with path.open(encoding="utf-8", errors="replace") as file:
        while piece := file.read(1 << 20):
            bad += piece.count("\ufffd")
            good += len(piece) - len(piece.encode("ascii", "ignore")) - piece.count("\ufffd")
    return "utf-8" if good >= bad else "cp1252"
