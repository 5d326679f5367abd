"""Reads the databases of other programs, and never changes them."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from ornimetrics.errors import OrnimetricsError

_MAGIC = b"SQLite format 3\0"


class Detection(NamedTuple):
    """As it was stored: SQLite lets any column hold anything."""

    row: int
    time: object  # local text, or seconds since the epoch
    scientific: object
    common: object
    confidence: object
    camera: object
    verdict: object  # of BirdNET-Go's user: correct or false_positive


class Layout(NamedTuple):
    program: str
    sense: Literal["sight", "sound"]
    query: str


def is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


@contextlib.contextmanager
def read(path: Path) -> Iterator[tuple[Layout, Iterator[Detection]]]:
    # Without a log there is nothing to miss, and SQLite then needs no files beside it, as on a card that is locked.
    mode = "mode=ro" if any(Path(f"{path}-{log}").exists() for log in ("wal", "journal")) else "immutable=1"
    try:
        with contextlib.closing(sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True)) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            layout = _layout(database)
            yield layout, map(Detection._make, database.execute(layout.query))
    except sqlite3.Error as error:
        raise _unreadable(error) from None


def _unreadable(error: sqlite3.Error) -> OrnimetricsError:
    return OrnimetricsError(f"it cannot be read ({error}). Stop the program that writes it, and copy it again.")


def _layout(database: sqlite3.Connection) -> Layout:
    def columns(table: str) -> set[str]:
        return {name.lower() for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", (table,))}

    def verdict(table: str, key: str) -> str:
        query = f"(SELECT verified FROM {table} WHERE {key} = found.id)"  # noqa: S608 - constants
        return query if {"verified", key} <= columns(table) else "NULL"

    detections, queries = columns("detections"), []
    if {"date", "time", "sci_name"} <= detections:
        query = "SELECT rowid, Date || ' ' || Time, Sci_Name, Com_Name, Confidence, NULL, NULL FROM detections"
        return Layout("BirdNET-Pi", "sound", query)
    if {"detection_time", "display_name", "score"} <= detections:
        camera = "camera_name" if "camera_name" in detections else "NULL"
        query = f"SELECT rowid, detection_time, display_name, NULL, score, {camera}, NULL FROM detections"  # noqa: S608
        return Layout("WhosAtMyFeeder", "sight", query)
    # BirdNET-Go has had two layouts. If a file has both, the bouts join what they share.
    if {"date", "time", "scientific_name"} <= columns("notes"):
        queries.append(
            "SELECT id, date || ' ' || time, scientific_name, common_name, confidence, NULL, "  # noqa: S608
            f"{verdict('note_reviews', 'note_id')} FROM notes AS found"
        )
    if {"detected_at", "label_id"} <= detections:
        queries.append(
            "SELECT id, detected_at, (SELECT scientific_name FROM labels WHERE labels.id = label_id), "  # noqa: S608
            f"NULL, confidence, NULL, {verdict('detection_reviews', 'detection_id')} FROM detections AS found"
        )
    if queries:
        return Layout("BirdNET-Go", "sound", " UNION ALL ".join(queries))
    if columns("observations") and columns("tallies"):
        raise OrnimetricsError("it is a station's own journal. Export that as CSV, and import the CSV.")
    raise OrnimetricsError("it is not a database of BirdNET-Pi, BirdNET-Go or WhosAtMyFeeder.")
