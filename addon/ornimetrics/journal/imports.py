"""Adds the user's earlier records to a journal, and takes them out again. A station may be using it meanwhile."""

import contextlib
import hashlib
import sqlite3
import tempfile
import time
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ornimetrics.errors import OrnimetricsError
from ornimetrics.files import PARTIAL
from ornimetrics.journal.database import FILE, connect
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.life_list import settle_first_records
from ornimetrics.journal.reading import first_start
from ornimetrics.journal.visit import ABSENCE_DAYS, Visit, write_answer
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer

SOURCE_MARK = " (imported)"  # no camera's id ends so
# Seconds. The station waits for the database while an import has it, and looks again every 25 ms at first.
TURN, PAUSE = 0.08, 0.03
LONGEST_BOUT = 300.0  # seconds
REMOVED_AT_ONCE = 100
LONGEST_SILENCE = 7 * 86400.0  # seconds without any visit, while something is recording

_HEARD_ALREADY = """
SELECT 1 FROM visits INDEXED BY visits_by_species WHERE species = ? AND started BETWEEN ? AND ? AND last_seen >= ?
AND sense = 'sound' AND imported IS NOT ? AND counted
"""
_ADD = """
INSERT OR IGNORE INTO visits
    (number, id, sense, source, started, last_seen, open, kind, species, vouched, corrected, favourite, imported)
VALUES ((SELECT number FROM next_visit), ?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?)
"""


class Record(NamedTuple):
    started: float
    ended: float
    sense: str
    source: str  # in words
    kind: str
    species: str | None
    confidence: float
    vouched: bool
    checked: bool = False  # by a person
    favourite: bool = False
    individual: str | None = None  # its name
    id: str | None = None  # of a visit that a station has exported


class Import(NamedTuple):
    id: int
    at: float
    name: str
    format: str
    visits: int
    finished: bool


class SharedJournal(Journal):
    """A second writer. It leaves recovery, and files that are half written, to the station."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.sample, self.generation = folder, False, 0
        self.notice = self.failure = self.harm = None
        self._use(connect(None))
        self.close()
        if self._absence() and self._had_visits():
            raise OrnimetricsError(f"The journal in {folder} is missing. Start the station, which recovers it.")
        folder.mkdir(parents=True, exist_ok=True)
        self._use(connect(folder / FILE))
        self.database.executescript("PRAGMA busy_timeout = 30000; PRAGMA cache_size = -32000; PRAGMA temp_store = 2")


@contextlib.contextmanager
def in_order_of_time(records: Iterable[Record], folder: Path) -> Iterator[Iterator[Record]]:
    """Reads them all before it gives the first. They wait in a file, so their number costs no memory."""
    with (
        tempfile.NamedTemporaryFile(dir=folder, prefix="import-", suffix=PARTIAL) as file,
        contextlib.closing(sqlite3.connect(file.name)) as database,
    ):
        database.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; "
            f"CREATE TABLE records ({', '.join(Record._fields)}); CREATE INDEX by_time ON records (started)"
        )
        with database:
            places = ", ".join("?" * len(Record._fields))
            database.executemany(f"INSERT INTO records VALUES ({places})", records)  # noqa: S608 - constants
        yield map(Record._make, database.execute("SELECT * FROM records ORDER BY started"))


def listed(journal: Journal) -> list[Import]:
    """Newest first."""
    rows = journal.database.execute("SELECT id, at, name, format, visits, finished FROM imports ORDER BY id DESC")
    return [Import(*row)._replace(finished=bool(row["finished"])) for row in rows]


def follows_a_gap(journal: Journal, visit: Visit) -> bool:
    """Whether its species was last in an import, and nothing was recording when an absence would have begun."""
    if visit.back_after_days is None:
        return False
    query = "SELECT 1 FROM visits INDEXED BY visits_by_species WHERE species = ? AND started = ? AND imported NOT NULL"
    if not journal.database.execute(query, (visit.species, visit.previous)).fetchone():
        return False
    since = visit.started - ABSENCE_DAYS * 86400
    return (first_start(journal, since) or visit.started) > since + LONGEST_SILENCE


def add(journal: Journal, name: str, form: str, records: Iterable[Record]) -> tuple[int | None, int, int]:
    """Returns the import's id, unless it added nothing; the visits added; and those that were there already."""
    with journal.database as database:
        query = "INSERT INTO imports (at, name, format) VALUES (?, ?, ?) RETURNING id"
        (number,) = database.execute(query, (time.time(), name, form)).fetchone()
    struck = {visit for (visit,) in database.execute("SELECT id FROM struck_records UNION ALL SELECT id FROM trash")}
    waiting, added, repeated = iter(records), 0, 0
    more = True
    while more:
        with _turn(journal) as (until, species):
            more = False
            for record in waiting:
                if _add_visit(database, number, record, struck):
                    added += 1
                    species.add(record.species)
                else:
                    repeated += 1
                if more := time.monotonic() > until:
                    break
            database.execute("UPDATE imports SET visits = ?, finished = ? WHERE id = ?", (added, not more, number))
            if not (more or added):
                database.execute("DELETE FROM imports WHERE id = ?", (number,))
    return number if added else None, added, repeated


def undo(journal: Journal, number: int) -> int:
    """Returns how many visits it has removed."""
    if number not in {one.id for one in listed(journal)}:
        raise OrnimetricsError(f"There is no import {number}, or it has been undone.")
    # The newest go first, so that each first record moves once.
    some = "SELECT number FROM visits WHERE imported = ? ORDER BY number DESC LIMIT ?"
    remove = f"DELETE FROM visits WHERE number IN ({some}) RETURNING species"  # noqa: S608 - constants
    database, removed, more = journal.database, 0, True
    while more:
        with _turn(journal) as (until, species):
            while more and time.monotonic() < until:
                gone = database.execute(remove, (number, REMOVED_AT_ONCE)).fetchall()
                database.execute(
                    "UPDATE imports SET visits = visits - ?, finished = 0 WHERE id = ?", (len(gone), number)
                )
                species.update(name for (name,) in gone)
                removed, more = removed + len(gone), len(gone) == REMOVED_AT_ONCE
            if not more:
                database.execute("DELETE FROM imports WHERE id = ?", (number,))
    return removed


@contextlib.contextmanager
def _turn(journal: Journal) -> Iterator[tuple[float, set[str | None]]]:
    """One short transaction, which leaves the journal whole. Gives its deadline, and takes the species it changes."""
    species: set[str | None] = set()
    with journal.database as database:
        database.execute("BEGIN IMMEDIATE")
        yield time.monotonic() + TURN, species
        settle_first_records(journal, species)
    resume = time.monotonic() + PAUSE
    database.execute("PRAGMA wal_checkpoint(PASSIVE)")  # it holds up no writer, so it fits in the pause
    time.sleep(max(resume - time.monotonic(), 0))


def _add_visit(database: sqlite3.Connection, number: int, one: Record, struck: Container[str]) -> bool:
    # Two programs that listened side by side, or two files of one, tell of the same song.
    span = (one.started - LONGEST_BOUT, one.ended, one.started)
    if one.sense == "sound" and database.execute(_HEARD_ALREADY, (one.species, *span, number)).fetchone():
        return False
    source = one.source.removesuffix(SOURCE_MARK) + SOURCE_MARK
    # The id says what was recorded, so a repeat is known even after a correction. Its time keeps the index in order.
    visit = one.id or f"{int(one.started):08x}{_digest(one.sense, source, one.kind, one.species)}"
    if visit in struck:
        return False
    flags = (bool(one.vouched and one.species), one.checked, one.favourite)
    added = database.execute(
        _ADD, (visit, one.sense, source, one.started, one.ended, one.kind, one.species, *flags, number)
    )
    if not added.rowcount:
        return False
    confidence = one.confidence if one.id else round(one.confidence, 2)  # so that a million rows have few answers
    answer = _answer(one.kind, one.species, confidence, strong=flags[0] and not one.checked)
    database.execute(
        "INSERT INTO observations VALUES (?, ?, '[]', 0, 'It was imported.')", (row := added.lastrowid, answer)
    )
    if one.individual and one.species:
        database.execute("UPDATE visits SET individual = ? WHERE number = ?", (_named_bird(database, one), row))
    return True


def _named_bird(database: sqlite3.Connection, one: Record) -> int:
    bird = (one.species, one.individual)
    row = database.execute("SELECT id FROM individuals WHERE species = ? AND name = ?", bird).fetchone()
    enrol = "INSERT INTO individuals (species, name, settled) VALUES (?, ?, 1) RETURNING id"
    return int((row or database.execute(enrol, bird).fetchone())[0])


@lru_cache(maxsize=4096)
def _digest(*parts: str | None) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


@lru_cache(maxsize=16384)
def _answer(kind: str, species: str | None, confidence: float, *, strong: bool) -> str:
    return write_answer(Answer(Kind(kind), confidence, species, strong=strong))
