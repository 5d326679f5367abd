"""Welfare flags, and the visits that each camera's screen remembers."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from ornimetrics.journal import features
from ornimetrics.journal.features import BirdFeatures
from ornimetrics.journal.journal import Journal

MAX_STILLS = 500


class Flag(NamedTuple):
    visit: str
    raised: float
    reason: str
    cause: Literal["motionless", "appearance"]


def raise_flag(journal: Journal, flag: Flag) -> bool:
    """Returns whether the visit is in the journal to take it."""
    with journal.database as database:
        database.execute(
            "INSERT OR IGNORE INTO welfare_flags SELECT number, :raised, :reason, NULL, :cause "
            "FROM visits WHERE id = :visit",
            flag._asdict(),
        )
        return ask_for_review(journal, flag.visit)


def open_flags(journal: Journal) -> list[Flag]:
    rows = journal.database.execute(
        "SELECT id, raised, reason, cause FROM welfare_flags CROSS JOIN visits ON number = visit "
        "WHERE dismissed IS NULL AND kind = 'bird'"
    )
    return [Flag(*row) for row in rows]


def dismiss(journal: Journal, visit: str, at: float) -> None:
    """Also takes an odd visit out of the review queue."""
    with journal.database as database:
        database.execute(
            "UPDATE welfare_flags SET dismissed = coalesce(dismissed, ?) "
            "WHERE visit = (SELECT number FROM visits WHERE id = ?)",
            (at, visit),
        )
        database.execute(
            "UPDATE visits SET review = NULL, looks_fine = 1 WHERE id = ? AND review = 'welfare'", (visit,)
        )


def reopen(journal: Journal, visit: str) -> None:
    """Undoes `dismiss`."""
    with journal.database as database:
        for (number,) in database.execute(
            "UPDATE visits SET looks_fine = 0, review = iif(kind = 'bird', 'welfare', review) "
            "WHERE id = ? AND looks_fine RETURNING number",
            (visit,),
        ).fetchall():
            database.execute("UPDATE welfare_flags SET dismissed = NULL WHERE visit = ?", (number,))


def usual_stills(journal: Journal, species: str) -> list[float]:
    """The longest that the species kept still in each of its latest visits, leaving out flagged ones."""
    rows = journal.database.execute(
        "SELECT longest_still FROM visits INDEXED BY visits_by_species CROSS JOIN observations ON visit = number "
        "WHERE species = ? AND sense = 'sight' AND counted AND NOT open AND imported IS NULL "
        "AND number NOT IN (SELECT visit FROM welfare_flags) ORDER BY started DESC LIMIT ?",
        (species, MAX_STILLS),
    )
    return [row[0] for row in rows]


def baseline_sizes(journal: Journal) -> dict[str, int]:
    rows = journal.database.execute(
        "SELECT camera, count(*) FROM screened CROSS JOIN visits ON number = visit "
        "WHERE NOT odd AND kind = 'bird' GROUP BY camera"
    )
    return dict(rows)


def screened(journal: Journal, model: str, camera: str, *, odd: bool) -> list[BirdFeatures]:
    numbers = "SELECT visit FROM screened WHERE camera = :camera AND odd = :odd"
    return features.of_birds(journal, model, numbers, {"camera": camera, "odd": odd})


def flagged_numbers(journal: Journal) -> set[int]:
    return {row[0] for row in journal.database.execute("SELECT visit FROM welfare_flags")}


def ask_for_review(journal: Journal, visit: str) -> bool:
    """Returns whether the visit is in the journal."""
    with journal.database as database:
        query = "UPDATE visits SET review = iif(kind = 'bird', 'welfare', review) WHERE id = ?"
        return bool(database.execute(query, (visit,)).rowcount)


def keep_screened(journal: Journal, camera: str, healthy: Iterable[int], odd: Iterable[int]) -> None:
    """By number. It forgets the camera's other visits, and odd ones among those leave the review queue."""
    kept = dict.fromkeys(healthy, False) | dict.fromkeys(odd, True)
    with journal.database as database:
        stored = dict(database.execute("SELECT visit, odd FROM screened WHERE camera = ?", (camera,)))
        database.executemany(
            "INSERT OR REPLACE INTO screened SELECT number, source, ? FROM visits WHERE number = ?",
            [(is_odd, number) for number, is_odd in kept.items() - stored.items()],
        )
        gone = [(number,) for number in stored.keys() - kept.keys()]
        database.executemany("DELETE FROM screened WHERE visit = ?", gone)
        database.executemany(
            "UPDATE visits SET review = NULL WHERE number = ? AND review = 'welfare' "
            "AND number NOT IN (SELECT visit FROM welfare_flags)",
            gone,
        )


def usual_scores(journal: Journal, camera: str) -> list[dict[str, float]]:
    rows = journal.database.execute(
        "SELECT fluffed, lying, unwell FROM welfare_scores CROSS JOIN visits ON number = visit "
        "WHERE camera = ? AND kind = 'bird'",
        (camera,),
    )
    return [dict(row) for row in rows]


def add_scores(journal: Journal, visit: str, scores: Mapping[str, float]) -> None:
    with journal.database as database:
        database.execute(
            "INSERT OR REPLACE INTO welfare_scores "
            "SELECT number, source, :fluffed, :lying, :unwell FROM visits WHERE id = :id",
            {"id": visit, **scores},
        )


def keep_scores(journal: Journal, camera: str, latest: int) -> None:
    with journal.database as database:
        database.execute(
            "DELETE FROM welfare_scores WHERE visit IN "
            "(SELECT visit FROM welfare_scores WHERE camera = ? ORDER BY visit DESC LIMIT -1 OFFSET ?)",
            (camera, latest),
        )


def was_flagged(journal: Journal, species: str | None, since: float) -> bool:
    """Whether a bird that may be of this species has been flagged for its looks since then."""
    query = (
        "SELECT 1 FROM welfare_flags CROSS JOIN visits ON number = visit "
        "WHERE cause = 'appearance' AND kind = 'bird' AND started >= ? AND coalesce(species = ?, 1)"
    )
    return bool(journal.database.execute(query, (since, species)).fetchone())
