"""Changes or confirms the answers of visits, in a way that can be undone. What the sense said is never touched."""

import json
from collections.abc import Sequence

from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.life_list import on_life_list, settle_first_records

_CHOSEN = "id IN (SELECT value FROM json_each(:visits))"

_REMEMBER = f"""
INSERT INTO corrections SELECT :batch, number, :at, kind, species, vouched, corrected, review, individual
FROM visits WHERE {_CHOSEN}
"""  # noqa: S608 - constants

# A visit that comes back to a species is again the bird that it was.
_CORRECT = f"""
UPDATE visits SET
    first_record = first_record AND species IS :species,
    individual = iif(species IS :species, individual, (
        SELECT individuals.id FROM corrections AS past JOIN individuals ON individuals.id = past.individual
        WHERE past.visit = number AND individuals.species = :species ORDER BY batch DESC LIMIT 1)),
    review = iif(review = 'welfare' AND :kind = 'bird', review, NULL),
    kind = :kind, species = :species, vouched = :species IS NOT NULL, corrected = 1
WHERE {_CHOSEN}
"""  # noqa: S608 - constants

_CONFIRM = f"""
UPDATE visits SET vouched = species IS NOT NULL, corrected = 1, review = iif(review = 'welfare', review, NULL)
WHERE {_CHOSEN}
"""  # noqa: S608 - constants

_TAKE_GUESSES = f"""
UPDATE visits SET kind = 'bird', species = json_extract(answer, '$.guess') FROM observations
WHERE visit = number AND {_CHOSEN} AND NOT corrected AND NOT open AND json_extract(answer, '$.guess') NOT NULL
"""  # noqa: S608 - constants

# A visit that was corrected while it went on gets the answer that its sense has reached since.
_RESTORE = """
UPDATE visits SET
    first_record = first_record AND visits.species IS was.species AND was.vouched,
    individual = iif(visits.species IS was.species, visits.individual,
        (SELECT id FROM individuals WHERE id = was.individual)),
    review = CASE
        WHEN was.kind = 'bird'
            AND (visits.review = 'welfare' OR number IN (SELECT visit FROM welfare_flags WHERE dismissed IS NULL))
        THEN 'welfare' ELSE nullif(was.review, 'welfare') END,
    kind = was.kind, species = was.species, vouched = was.vouched AND was.species IS NOT NULL, corrected = was.corrected
FROM (
    SELECT old.visit, old.corrected, old.review, old.individual,
        iif(old.corrected OR old.kind = 'nothing', old.kind, json_extract(answer, '$.kind')) AS kind,
        CASE WHEN old.corrected OR open THEN old.species
            WHEN json_extract(answer, '$.kind') = 'bird' THEN json_extract(answer, '$.species') END AS species,
        old.vouched OR (NOT old.corrected AND NOT open AND json_extract(answer, '$.strong')) AS vouched
    FROM corrections AS old JOIN observations USING (visit) JOIN visits ON number = visit WHERE batch = ?
) AS was
WHERE number = was.visit
"""

# While it was something else, its bird's gallery may have let it go.
_RESTORE_PORTRAITS = """
INSERT OR IGNORE INTO portraits SELECT number FROM corrections JOIN visits ON number = visit
WHERE batch = ? AND (SELECT settled FROM individuals WHERE individuals.id = visits.individual)
"""

# Merging an unlisted species has taken its birds along. One goes back only if none of its visits stays behind.
_RESTORE_INDIVIDUALS = """
UPDATE individuals SET species = visits.species FROM corrections JOIN visits ON number = visit
WHERE batch = ? AND individuals.id = visits.individual AND individuals.species != visits.species
AND NOT EXISTS (SELECT 1 FROM visits AS other WHERE individual = individuals.id AND species = individuals.species)
"""
_LEAVE_INDIVIDUALS = """
UPDATE visits SET individual = NULL WHERE number IN (SELECT visit FROM corrections WHERE batch = ?)
AND species != (SELECT species FROM individuals WHERE id = individual)
"""


class SupersededError(OrnimetricsError):
    """A later correction covers the same visit."""


def new_batch(journal: Journal) -> int:
    with journal.database as database:
        return int(database.execute("INSERT INTO batches DEFAULT VALUES RETURNING id").fetchone()[0])


def correct(journal: Journal, batch: int, visits: Sequence[str], kind: str, species: str | None, at: float) -> bool:
    """Returns whether that has put the species on the life list."""
    with journal.database:
        return write(journal, batch, visits, kind, species, at)


def write(journal: Journal, batch: int, visits: Sequence[str], kind: str, species: str | None, at: float) -> bool:
    """As `correct`, inside the caller's transaction."""
    values = {"batch": batch, "visits": json.dumps(visits), "kind": kind, "species": species, "at": at}
    new_species = species is not None and not on_life_list(journal, species)
    journal.database.execute(_REMEMBER, values)
    journal.database.execute(_CORRECT, values)
    journal.database.execute(_RESTORE_PORTRAITS, (batch,))
    settle_first_records(journal, {species, *_species_in(journal, batch)})
    return new_species and on_life_list(journal, str(species))


def confirm(journal: Journal, batch: int, visits: Sequence[str], at: float) -> list[str]:
    """Takes the user's word for their answers. Returns a visit for each species that is new on the life list."""
    values = {"batch": batch, "visits": json.dumps(visits), "at": at}
    with journal.database as database:
        database.execute(f"{_REMEMBER} AND NOT corrected", values)
        database.execute(_TAKE_GUESSES, values)
        query = f"SELECT species, id, min(started) FROM visits WHERE {_CHOSEN} AND +counted GROUP BY +species"  # noqa: S608
        oldest = {species: visit for species, visit, _ in database.execute(query, values) if species}
        new = [species for species in oldest if not on_life_list(journal, species)]
        database.execute(_CONFIRM, values)
        settle_first_records(journal, _species_in(journal, batch) | oldest.keys())
        database.executemany("UPDATE visits SET was_first = 1 WHERE id = ?", [(oldest[species],) for species in new])
    return [oldest[species] for species in new]


def set_apart(journal: Journal, batch: int, visit: str, own_batch: int) -> None:
    """Moves a visit from its latest batch to a new one, so that it can be undone alone."""
    with journal.database as database:
        database.execute(
            "UPDATE corrections SET batch = ? WHERE batch = ? AND visit = (SELECT number FROM visits WHERE id = ?)",
            (own_batch, batch, visit),
        )


def visits_in(journal: Journal, batch: int) -> list[str]:
    """Raises `SupersededError` if the batch cannot be undone yet."""
    rows = journal.database.execute(
        "SELECT id, (SELECT max(batch) FROM corrections WHERE visit = number) "
        "FROM corrections JOIN visits ON number = visit WHERE batch = ?",
        (batch,),
    ).fetchall()
    if (latest := max((row[1] for row in rows), default=batch)) != batch:
        raise SupersededError(f"One of its visits has been corrected again. Undo correction {latest} first.")
    return [row[0] for row in rows]


def undo(journal: Journal, batch: int) -> None:
    with journal.database as database:
        before = _species_in(journal, batch)
        for statement in (_RESTORE, _RESTORE_INDIVIDUALS, _LEAVE_INDIVIDUALS, _RESTORE_PORTRAITS):
            database.execute(statement, (batch,))
        settle_first_records(journal, before | _species_in(journal, batch))
        database.execute("DELETE FROM corrections WHERE batch = ?", (batch,))


def _species_in(journal: Journal, batch: int) -> set[str | None]:
    rows = journal.database.execute(
        "SELECT corrections.species, visits.species FROM corrections JOIN visits ON number = visit WHERE batch = ?",
        (batch,),
    )
    return {species for row in rows for species in row}
