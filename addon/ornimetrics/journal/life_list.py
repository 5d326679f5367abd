"""The species that have been confirmed, with their first records, counts and best pictures.

A species is confirmed while any of its visits is vouched for, and its oldest visit is then its first record. The visits
of any other species wait for the user's word.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ornimetrics.journal import counts
from ornimetrics.journal.journal import Journal

RECENT = 20
"""The best picture is a favourite, or else the best of this many of the newest."""

_OF_SPECIES = "FROM visits INDEXED BY visits_by_species WHERE species = ? AND sense = ? AND counted"
_MARKED = "SELECT number FROM visits INDEXED BY first_records WHERE first_record AND species = :name"
_HAS_PICTURE = "EXISTS (SELECT 1 FROM media WHERE visit = number AND role = 'picture')"


@dataclass(frozen=True)
class SenseTotals:
    """What one sense has of one species."""

    today: int = 0
    total: int = 0
    first: float | None = None
    last: float | None = None


@dataclass(frozen=True)
class LifeListEntry:
    name: str
    seen: SenseTotals
    heard: SenseTotals
    best_picture: str | None  # a visit's id
    best_spectrogram: str | None


def on_life_list(journal: Journal, species: str) -> bool:
    return bool(journal.database.execute("SELECT 1 FROM totals WHERE species = ? AND vouched", (species,)).fetchone())


def first_record_ids(journal: Journal) -> set[str]:
    return {row[0] for row in journal.database.execute("SELECT id FROM visits WHERE first_record")}


def settle_first_records(journal: Journal, changed: Iterable[str | None], *, protect: bool = True) -> None:
    """Derives these species' first records again. Call it inside the transaction that has changed their visits.

    Without `protect`, the badge moves and leaves no `was_first` behind.
    """
    mark = ", was_first = 1" if protect else ""
    oldest = "(SELECT number FROM first_visits WHERE species = :name)"
    for species in filter(None, changed):
        for change in (
            f"SET first_record = 0{mark} WHERE number IN ({_MARKED}) AND number IS NOT {oldest}",
            f"SET first_record = 1{mark} WHERE number = {oldest} AND NOT first_record",
        ):
            journal.database.execute(f"UPDATE visits {change}", {"name": species})
        if on_life_list(journal, species):
            journal.database.execute(
                "UPDATE visits INDEXED BY unconfirmed_records SET review = NULL "
                "WHERE review = 'first_record' AND species = ?",
                (species,),
            )
        else:
            journal.database.execute(
                "UPDATE visits INDEXED BY visits_by_species SET review = 'first_record' "
                "WHERE species = ? AND review IS NULL AND counted AND NOT corrected",
                (species,),
            )


def life_list(journal: Journal, today: tuple[float, float]) -> list[LifeListEntry]:
    database = journal.database
    totals = {(row[0], row[1]): row[2] for row in database.execute("SELECT species, sense, visits FROM totals")}
    of_today: Counter[tuple[str | None, str]] = Counter()
    for tally in counts.tallies(journal, *today):
        of_today[tally.species, tally.sense] += tally.visits
    favourites = dict(
        database.execute(
            "SELECT species, id FROM visits INDEXED BY visits_favoured "  # noqa: S608 - constants
            f"WHERE favourite AND counted AND {_HAS_PICTURE} ORDER BY started"
        ).fetchall()
    )

    def totals_of(name: str, sense: str) -> SenseTotals:
        if (name, sense) not in totals:
            return SenseTotals()
        first, last = _end(journal, name, sense, "ASC"), _end(journal, name, sense, "DESC")
        return SenseTotals(of_today[name, sense], totals[name, sense], first, last)

    found = []
    for (name,) in database.execute("SELECT DISTINCT species FROM totals WHERE vouched ORDER BY species").fetchall():
        seen = totals_of(name, "sight")
        picture = favourites.get(name) or (_best_recent(journal, name) if seen.total else None)
        heard = totals_of(name, "sound")
        found.append(LifeListEntry(name, seen, heard, picture, _clearest(journal, name) if heard.total else None))
    return found


def unconfirmed(journal: Journal) -> list[str]:
    """The species that have visits, and wait for the user's word."""
    query = "SELECT species FROM totals GROUP BY species HAVING NOT sum(vouched)"
    return [species for (species,) in journal.database.execute(query)]


def _end(journal: Journal, species: str, sense: str, order: Literal["ASC", "DESC"]) -> float:
    query = f"SELECT started {_OF_SPECIES} ORDER BY started {order} LIMIT 1"
    return float(journal.database.execute(query, (species, sense)).fetchone()[0])


def _clearest(journal: Journal, species: str) -> str | None:
    row = journal.database.execute(
        f"SELECT id FROM (SELECT id, number {_OF_SPECIES} ORDER BY started DESC LIMIT {RECENT}) "  # noqa: S608
        "CROSS JOIN observations ON observations.visit = number CROSS JOIN media ON media.visit = number "
        "WHERE role = 'spectrogram' ORDER BY json_extract(answer, '$.confidence') DESC LIMIT 1",
        (species, "sound"),
    ).fetchone()
    return str(row[0]) if row else None


def _best_recent(journal: Journal, species: str) -> str | None:
    row = journal.database.execute(
        f"SELECT id FROM (SELECT id, number, started {_OF_SPECIES} ORDER BY started DESC LIMIT {RECENT}) "  # noqa: S608
        f"WHERE {_HAS_PICTURE} "
        "ORDER BY (SELECT quality FROM crops WHERE visit = number AND rank = 0) DESC, started DESC LIMIT 1",
        (species, "sight"),
    ).fetchone()
    return str(row[0]) if row else None
