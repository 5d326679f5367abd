"""Builds a new database from all that can still be read: of the damaged one first, and then of the daily copy."""

import contextlib
import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ornimetrics.files import PARTIAL
from ornimetrics.journal.database import COPY, FILE, VERSION, connect
from ornimetrics.journal.media import FOLDER, MediaFiles
from ornimetrics.journal.visit import read_answer, write_answer
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer

_KEPT_BY_TRIGGERS = ("tallies", "totals", "media_total")
_UNREADABLE = (sqlite3.Error, UnicodeDecodeError)  # an error may quote the damage
_ANSWER_LOST = "The models' own answer was lost when the journal was damaged."
_MEND = """
DELETE FROM visits WHERE number IN deleted_visits;
DELETE FROM visits WHERE number NOT IN (SELECT visit FROM observations);
DELETE FROM trash WHERE id IN (SELECT id FROM visits);
UPDATE trash SET individual = NULL WHERE individual NOT IN (SELECT id FROM individuals);
UPDATE visits SET individual = NULL WHERE individual NOT IN (SELECT id FROM individuals);
UPDATE visits SET first_record = 0 WHERE first_record;
UPDATE visits SET first_record = 1, was_first = 1 WHERE number IN (SELECT number FROM first_visits);
UPDATE individuals SET (visits, first_seen, last_seen) =
    (SELECT count(*), min(started), max(started) FROM visits WHERE individual = individuals.id);
INSERT OR IGNORE INTO imports (id, at, name, format)
    SELECT DISTINCT imported, strftime('%s'), 'Recovered', 'unknown' FROM visits WHERE imported NOT NULL;
UPDATE imports SET visits = (SELECT count(*) FROM visits WHERE imported = imports.id);
"""


def recover(folder: Path, still_open: sqlite3.Connection | None) -> str:
    """Puts the new database in place, and says what was lost. A file that was deleted is whole while it is open."""
    aside = folder / f"damaged-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}"
    partial = folder / f"recovered{PARTIAL}"
    with contextlib.ExitStack() as stack:
        stack.callback(_remove, partial)
        _remove(partial)
        new = stack.enter_context(contextlib.closing(connect(partial)))
        new.execute("PRAGMA foreign_keys = OFF")
        with contextlib.ExitStack() as reading:
            own = [one for one in (still_open, _open(folder / FILE, reading)) if one]
            copy = _open(folder / COPY, reading)
            with new:
                damaged = [table for table in _tables(new) if not any(_take(table, one, new) for one in own)]
                if copy:
                    for table in damaged:
                        _take(table, copy, new)
                for old in filter(None, (*own, copy)):
                    _take_last_ids(old, new)
        with new:
            if "visits" not in damaged:  # the copy does not know of those that have been brought back since
                new.execute("DELETE FROM deleted_visits WHERE number IN (SELECT number FROM visits)")
            if "observations" in damaged:
                _stand_in_for_answers(new)
            _drop_loose_ends(new)
            strays = MediaFiles(new, folder / FOLDER).match_files(aside.name)
        new.close()
        if still_open:
            still_open.close()  # before its log is moved, which it would remove by name
        for path in list(folder.glob(f"{FILE}*")):
            aside.mkdir(exist_ok=True)
            path.rename(aside / path.name)
        partial.rename(folder / FILE)
    kept = f" The old file is kept in {aside}." if (aside / FILE).exists() else ""
    return _loss(damaged, folder / COPY if copy else None, strays, folder / FOLDER / aside.name) + kept


def _loss(damaged: Sequence[str], copy: Path | None, strays: int, stray_folder: Path) -> str:
    if not damaged:
        return "It has been rebuilt, and nothing was lost."
    part = "visits" if "visits" in damaged else " and ".join(damaged).replace("_", " ")
    if copy:
        made = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(copy.stat().st_mtime))
        loss = f"The {part} that could not be read are back as they were on {made}, and later ones are lost."
    else:
        loss = f"There was no copy yet, so the {part} that could not be read are lost."
    return f"{loss} Lost visits with pictures: {strays}, in {stray_folder}." if strays else loss


def _remove(database: Path) -> None:
    for path in list(database.parent.glob(f"{database.name}*")):
        path.unlink()


def _open(path: Path, stack: contextlib.ExitStack) -> sqlite3.Connection | None:
    if not path.is_file() or not path.stat().st_size:
        return None
    database = stack.enter_context(contextlib.closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)))
    with contextlib.suppress(*_UNREADABLE):
        database.execute("PRAGMA writable_schema = ON")  # or a file that is cut short gives nothing
    return database


def _tables(database: sqlite3.Connection) -> list[str]:
    rows = database.execute("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    return [name for (name,) in rows if name not in _KEPT_BY_TRIGGERS]


def _take(table: str, old: sqlite3.Connection, new: sqlite3.Connection) -> bool:
    """Adds the rows that `new` lacks, from both ends up to any damage. Returns whether that was all of them."""
    failed = False

    def rows(query: str) -> Iterator[Sequence[object]]:
        nonlocal failed
        try:
            for row in old.execute(query):
                if table not in {"observations", "trash"} or _is_legible(dict(zip(columns, row, strict=True))):
                    yield row
                else:
                    failed = True
        except _UNREADABLE:
            failed = True

    about = "SELECT name, pk FROM pragma_table_info(?) ORDER BY pk"
    try:
        columns = {name: key for name, key in old.execute(about, (table,))}  # noqa: C416 - rows are not tuples
        if not columns:  # no loss, if it is whole and of an older format
            return bool(_tables(old)) and old.execute("PRAGMA user_version").fetchone()[0] < VERSION
        if not columns.keys() <= {name for name, _ in new.execute(about, (table,))}:
            return False
        has_rowid = not old.execute("SELECT wr FROM pragma_table_list(?)", (table,)).fetchone()[0]
    except _UNREADABLE:
        return False
    names, keys = ", ".join(columns), ["rowid"] if has_rowid else [name for name, key in columns.items() if key]
    for direction in ("ASC", "DESC"):
        order = ", ".join(f"{key} {direction}" for key in keys)
        new.executemany(
            f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({', '.join('?' * len(columns))})",  # noqa: S608 - our own
            rows(f"SELECT {names} FROM {table} NOT INDEXED ORDER BY {order}"),  # noqa: S608
        )
        if not failed:
            break
    return not failed


def _take_last_ids(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    """Or a new bird, import or correction would get the id of one that is gone, and with it what still points there."""
    with contextlib.suppress(*_UNREADABLE):
        for table, last in old.execute("SELECT name, seq FROM sqlite_sequence WHERE typeof(seq) = 'integer'"):
            if not new.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", (last, table)).rowcount:
                new.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, last))


def _is_legible(row: dict[str, Any]) -> bool:
    """SQLite does not notice a changed letter, and one such answer would fail every list that it is in."""
    try:
        observation = row
        if "contents" in row:  # a deleted visit
            json.loads(row["shown"])
            (observation,) = json.loads(row["contents"])["observations"]
        read_answer(observation["answer"])
        json.loads(observation["path"])
    except (ValueError, TypeError, KeyError):
        return False
    return True


def _stand_in_for_answers(database: sqlite3.Connection) -> None:
    """A visit that can be read outlasts the loss of what its sense said about it."""
    query = "SELECT number, kind, species, vouched FROM visits WHERE number NOT IN (SELECT visit FROM observations)"
    kinds = {kind.value: kind for kind in Kind}
    for number, kind, species, vouched in database.execute(query).fetchall():
        answer = Answer(kinds.get(kind, Kind.ANIMAL), 0.0, species, strong=bool(vouched), reasons=(_ANSWER_LOST,))
        database.execute("INSERT INTO observations VALUES (?, ?, '[]', 0, NULL)", (number, write_answer(answer)))


def _drop_loose_ends(database: sqlite3.Connection) -> None:
    database.executescript(_MEND)
    references = 'SELECT "from", "table" FROM pragma_foreign_key_list(?)'
    for table in _tables(database):
        for column, parent in database.execute(references, (table,)).fetchall():
            loose = f"{column} NOT NULL AND {column} NOT IN (SELECT rowid FROM {parent})"  # noqa: S608 - our own
            database.execute(f"DELETE FROM {table} WHERE {loose}")  # noqa: S608
