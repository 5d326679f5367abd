"""Deleted visits, which can be brought back for a week.

A visit's rows leave their tables and wait here as one document, so no count, lesson or export has to know of them.
"""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ornimetrics.journal import reading
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.life_list import settle_first_records
from ornimetrics.journal.visit import Visit
from ornimetrics.settings.model import Privacy

KEPT_SECONDS = 7 * 86400.0
EXPIRED_AT_ONCE = 100

# A near miss holds pictures, and a camera's welfare baseline may have been started anew meanwhile.
_LEFT_BEHIND = ("media", "near_misses", "screened", "welfare_scores")
_PARTS = """
SELECT name, "from" FROM sqlite_schema, pragma_foreign_key_list(name) WHERE type = 'table' AND "table" = 'visits'
"""
_SELECT = """
SELECT deleted, shown, (SELECT json_group_array(role) FROM trash_media WHERE visit = number) AS media FROM trash
"""


class DeletedVisit(NamedTuple):
    visit: Visit
    deleted: float


def put(journal: Journal, visit: str, at: float) -> None:
    """Takes a copy of its rows, and its files. Call it inside the transaction that deletes the visit."""
    database, shown = journal.database, reading.row_of(journal, visit)
    if shown is None:
        return
    number, contents = shown["number"], {}
    for table, key in [("visits", "number"), *database.execute(_PARTS)]:
        if table not in _LEFT_BEHIND:
            columns = ", ".join(name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", (table,)))
            rows = database.execute(f"SELECT {columns} FROM {table} WHERE {key} = ?", (number,))  # noqa: S608 - our own
            contents[table] = list(map(dict, rows))
    database.execute(
        "INSERT INTO trash SELECT number, id, ?, sense, unchecked OR kind = 'person', individual, "
        "(SELECT id FROM imports WHERE id = imported), ?, ? FROM visits WHERE number = ?",
        (at, json.dumps(dict(shown)), json.dumps(contents, default=lambda blob: {"$blob": blob.hex()}), number),
    )
    database.execute("INSERT INTO trash_media SELECT * FROM media WHERE visit = ?", (number,))
    database.execute("DELETE FROM media WHERE visit = ?", (number,))


def restore(journal: Journal, visit: str) -> None:
    with journal.database:
        take_out(journal, visit)


def take_out(journal: Journal, visit: str) -> None:
    """As `restore`, inside the caller's transaction. Does nothing unless the visit is here."""
    database = journal.database
    kept = database.execute("SELECT number, individual, contents FROM trash WHERE id = ?", (visit,)).fetchone()
    if kept is None:
        return
    contents = json.loads(kept["contents"], object_hook=_read_blob)
    (own,) = contents["visits"]
    # A merge of names may have made its bird another species meanwhile.
    query = "SELECT (SELECT id FROM individuals WHERE id = ? AND species = ?)"
    (bird,) = database.execute(query, (kept["individual"], own["species"])).fetchone()
    own |= {"individual": bird, "first_record": 0}
    for table, rows in contents.items():
        for row in rows:
            places = ", ".join(f":{column}" for column in row)
            database.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({places})", row)  # noqa: S608 - our own
    for statement in (
        "INSERT INTO media SELECT * FROM trash_media WHERE visit = :number",
        "DELETE FROM trash WHERE number = :number",
        "DELETE FROM deleted_visits WHERE number = :number",
        "DELETE FROM deleted_people WHERE visit = :number",
        "DELETE FROM struck_records WHERE id = :id",
    ):
        database.execute(statement, own)
    settle_first_records(journal, [own["species"]])


def get(journal: Journal, visit: str) -> DeletedVisit | None:
    row = journal.database.execute(f"{_SELECT} WHERE id = ?", (visit,)).fetchone()
    return _read(journal, row) if row else None


def page(journal: Journal, before: tuple[float, str], limit: int) -> list[DeletedVisit]:
    """The last to be deleted first. `before` is that time and the id, of the previous page's last."""
    query = f"{_SELECT} WHERE (deleted, id) < (?, ?) ORDER BY deleted DESC, id DESC LIMIT ?"
    return [_read(journal, row) for row in journal.database.execute(query, (*before, limit))]


def count(journal: Journal) -> int:
    return int(journal.database.execute("SELECT count(*) FROM trash").fetchone()[0])


def path(journal: Journal, visit: str, role: str) -> Path | None:
    query = "SELECT path FROM trash_media JOIN trash ON number = visit WHERE id = ? AND role = ?"
    row = journal.database.execute(query, (visit, role)).fetchone()
    return journal.media.folder / row[0] if row else None


def erase(journal: Journal, visits: Sequence[str]) -> None:
    """For good, with their files."""
    chosen, values = "id IN (SELECT value FROM json_each(?))", (json.dumps(visits),)
    with journal.database as database:
        _remove_files(journal, chosen, values)
        database.execute(f"DELETE FROM trash WHERE {chosen}", values)  # noqa: S608 - constants


def expire(journal: Journal, now: float, privacy: Privacy) -> None:
    """Erases some of those whose week is over, and removes the files that the privacy settings do not allow."""
    query = "SELECT id FROM trash WHERE deleted < ? LIMIT ?"
    erase(journal, [visit for (visit,) in journal.database.execute(query, (now - KEPT_SECONDS, EXPIRED_AT_ONCE))])
    with journal.database:
        forbidden = "personal AND NOT iif(sense = 'sight', ?, ?)"
        _remove_files(journal, forbidden, (privacy.keep_people, privacy.keep_speech))


def _remove_files(journal: Journal, condition: str, values: Sequence[object]) -> None:
    query = f"SELECT visit, role FROM trash CROSS JOIN trash_media ON visit = number WHERE {condition}"  # noqa: S608
    for number, role in journal.database.execute(query, values).fetchall():
        journal.media.remove(number, role)


def _read(journal: Journal, row: sqlite3.Row) -> DeletedVisit:
    visit = Visit.from_row(json.loads(row["shown"]) | {"media": row["media"]}, sample=journal.sample)
    return DeletedVisit(replace(visit, first_record=False, previous=None, review=None), row["deleted"])


def _read_blob(fields: dict[str, Any]) -> dict[str, Any] | bytes:
    return bytes.fromhex(fields["$blob"]) if "$blob" in fields else fields
