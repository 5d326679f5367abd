"""An embedder's features in the journal, beside the backbone's."""

from ornimetrics.arrays import Floats
from ornimetrics.journal.journal import Journal

_REMEMBERED = {"welfare": "screened", "reid": "portraits"}


def name_of(purpose: str, model: str) -> str:
    """The colon tells it from a model that corrections are learned on."""
    return f"{purpose}:{model}"


def lacking(journal: Journal, purpose: str, name: str, visit: str) -> list[str]:
    """Of this visit and those remembered for the purpose, the ones that still have crops, but not these features."""
    rows = journal.database.execute(
        f"SELECT id FROM visits WHERE number IN (SELECT visit FROM {_REMEMBERED[purpose]} "  # noqa: S608 - constants
        "UNION SELECT number FROM visits WHERE id = :visit) "
        "AND EXISTS (SELECT 1 FROM media WHERE visit = number AND role = 'crop-0') "
        "AND NOT EXISTS (SELECT 1 FROM features WHERE visit = number AND rank = 0 AND model = :name)",
        {"visit": visit, "name": name},
    )
    return [row[0] for row in rows]


def store(journal: Journal, visit: str, name: str, features: Floats) -> None:
    with journal.database as database:
        database.executemany(
            "INSERT OR REPLACE INTO features SELECT number, ?, ?, ? FROM visits WHERE id = ?",
            [(rank, name, row.astype("<f2").tobytes(), visit) for rank, row in enumerate(features)],
        )
