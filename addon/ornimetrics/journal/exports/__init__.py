"""Visits in the formats of other programs. Each writer yields its file in pieces, so memory stays flat."""

import contextlib
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ornimetrics.journal.exports import camtrap, ebird, spreadsheet
from ornimetrics.journal.read_only import ReadOnlyJournal
from ornimetrics.journal.reading import VisitFilter
from ornimetrics.settings.model import Settings

PIECE, MAX_PARTS = 1 << 16, 2000  # the second keeps a writer that has little to say from running unchecked


class Format(NamedTuple):
    write: Callable[[ReadOnlyJournal, VisitFilter, Settings], Iterator[bytes]]
    file_name: str
    content_type: str


FORMATS = {
    "csv": Format(spreadsheet.write, "ornimetrics-visits.csv", "text/csv; charset=utf-8"),
    "ebird": Format(ebird.write, "ornimetrics-ebird.csv", "text/csv; charset=utf-8"),
    "camtrap-dp": Format(camtrap.write, "ornimetrics-camtrap-dp.zip", "application/zip"),
}


def export(name: str, data: Path, wanted: VisitFilter, settings: Settings) -> Generator[bytes, None, None]:
    """Whatever refuses an export does so before its first piece. Tests and non-animals are left out."""
    with contextlib.closing(ReadOnlyJournal(data)) as journal:
        piece = bytearray()
        for count, part in enumerate(FORMATS[name].write(journal, replace(wanted, counted=True), settings), 1):
            piece += part
            if len(piece) >= PIECE or count % MAX_PARTS == 0:
                yield bytes(piece)
                piece.clear()
        yield bytes(piece)
