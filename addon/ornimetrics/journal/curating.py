"""Keeping a visit as a favourite, and deleting one."""

from ornimetrics.journal.first_records import settle_first_records
from ornimetrics.journal.journal import Journal


def set_favourite(journal: Journal, visit: str, *, favourite: bool) -> None:
    with journal.database as database:
        database.execute("UPDATE visits SET favourite = ? WHERE id = ?", (favourite, visit))


def delete(journal: Journal, visit: str) -> None:
    """With its files. If it was a first record, another visit becomes that."""
    with journal.database as database:
        files = database.execute("SELECT visit, role FROM media JOIN visits ON number = visit WHERE id = ?", (visit,))
        for number, role in files.fetchall():
            journal.media.remove(number, role)
        gone = database.execute("DELETE FROM visits WHERE id = ? RETURNING species", (visit,)).fetchall()
        settle_first_records(journal, [species for (species,) in gone])
