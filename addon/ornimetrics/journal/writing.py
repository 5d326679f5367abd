"""Adds, changes and deletes visits."""

import json
from dataclasses import asdict

import numpy as np

from ornimetrics.journal import privacy, trash
from ornimetrics.journal.features import to_blob
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.life_list import on_life_list, settle_first_records
from ornimetrics.journal.media import BROWSER_CLIP
from ornimetrics.journal.visit import Visit, files_of, write_answer
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import Clip, Sighting
from ornimetrics.messages.sound import Bout

_UPSERT = """
INSERT INTO visits
    (number, id, sense, source, started, last_seen, open, kind, species, vouched, test, review, unchecked)
VALUES (
    (SELECT number FROM next_visit),
    :id, :sense, :source, :started, :last_seen, :open, :kind, :species, :vouched, :test, :review, :unchecked)
ON CONFLICT (id) DO UPDATE SET
    last_seen = :last_seen,
    open = :open,
    unchecked = unchecked OR :unchecked,
    kind = iif(corrected, kind, :kind),
    species = iif(corrected, species, :species),
    vouched = iif(corrected, vouched, :vouched OR (vouched AND species IS :species)),
    first_record = first_record AND (corrected OR species IS :species),
    review = CASE
        WHEN corrected THEN review
        WHEN :kind = 'bird' AND (review = 'welfare' OR EXISTS (
            SELECT 1 FROM welfare_flags WHERE visit = number AND dismissed IS NULL)) THEN 'welfare'
        ELSE :review END
RETURNING number
"""

# Undoing a correction gives the answer that the sense has reached since.
_UPDATE_UNDO = """
UPDATE corrections SET
    individual = iif(species IS :species, individual, NULL),
    vouched = :vouched OR (vouched AND species IS :species),
    kind = :kind, species = :species, review = :review
WHERE visit = :number AND NOT corrected
"""


def save(journal: Journal, message: Sighting | Bout, *, test: bool = False, keeps_people: bool = False) -> bool:
    """Adds or updates a visit, with its files. Returns whether that has put its species on the life list."""
    with journal.database:
        return write(journal, message, test=test, keeps_people=keeps_people)


def write(journal: Journal, message: Sighting | Bout, *, test: bool = False, keeps_people: bool = False) -> bool:
    """As `save`, inside the caller's transaction."""
    visit, database = Visit.from_message(message, test=test), journal.database
    trash.take_out(journal, visit.id)  # a camera's next file may go on with a stay, and its files have the same names
    new_species = visit.species is not None and not on_life_list(journal, visit.species)
    before = database.execute("SELECT species FROM visits WHERE id = ?", (visit.id,)).fetchone()
    unchecked = message.speech if isinstance(message, Bout) else keeps_people
    values = asdict(visit) | {"review": _review(visit, new=new_species), "unchecked": unchecked}
    (number,) = database.execute(_UPSERT, values).fetchone()
    database.execute(_UPDATE_UNDO, values | {"number": number})
    # A camera's old files come newest first, so each holds the badge for a moment, and all would be kept for ever.
    protect = new_species or before is not None
    settle_first_records(journal, {visit.species, before and before["species"]}, protect=protect)
    path, still = "[]", 0.0
    if isinstance(message, Sighting):
        points = ((point.at - message.started, point.x, point.y) for point in message.path)
        path = json.dumps([[round(float(part), 3) for part in point] for point in points], separators=(",", ":"))
        still = float(message.longest_still)
    database.execute(
        "INSERT INTO observations VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
        "answer = excluded.answer, path = excluded.path, longest_still = excluded.longest_still",
        (number, write_answer(visit.answer), path, still, visit.withheld),
    )
    _save_crops_and_features(journal, number, message)
    _save_files(journal, number, message)
    return new_species and _mark_if_listed(journal, number, visit.species)


def _review(visit: Visit, *, new: bool) -> str | None:
    if visit.test:
        return None
    if new and not visit.vouched:
        return "first_record"
    unsure = visit.kind == Kind.ANIMAL or (visit.kind == Kind.BIRD and visit.species is None)
    return "unsure" if unsure and not visit.open else None


def _save_crops_and_features(journal: Journal, number: int, message: Sighting | Bout) -> None:
    database = journal.database
    database.execute("DELETE FROM crops WHERE visit = ?", (number,))
    database.execute("DELETE FROM features WHERE visit = ?", (number,))
    if isinstance(message, Bout):
        vectors = [(message.model, row) for row in np.atleast_2d(message.features) if row.size]
    else:
        vectors = [(crop.model, crop.features) for crop in message.crops]
        for rank, crop in enumerate(message.crops):
            box = json.dumps([round(float(side), 4) for side in crop.box])
            database.execute(
                "INSERT INTO crops VALUES (?, ?, ?, ?, ?, ?, ?)",
                (number, rank, crop.at, box, int(crop.pixels), float(crop.quality), bool(crop.infrared)),
            )
    database.executemany(
        "INSERT INTO features VALUES (?, ?, ?, ?)",
        [(number, rank, model, to_blob(vector)) for rank, (model, vector) in enumerate(vectors)],
    )


def _save_files(journal: Journal, number: int, message: Sighting | Bout) -> None:
    files = files_of(message)
    # A sense withdraws a picture when the visitor turns out to be a person, or one is found behind it.
    for (role,) in journal.database.execute(
        "SELECT role FROM media WHERE visit = ? AND NOT bulky", (number,)
    ).fetchall():
        if role not in files:
            journal.media.remove(number, role)
    for role, content in files.items():
        journal.media.put(message.id, role, content)


def _mark_if_listed(journal: Journal, number: int, species: str | None) -> bool:
    if species is None or not on_life_list(journal, species):
        return False
    journal.database.execute("UPDATE visits SET was_first = 1 WHERE number = ?", (number,))
    return True


def set_favourite(journal: Journal, visit: str, *, favourite: bool) -> None:
    with journal.database as database:
        database.execute("UPDATE visits SET favourite = ? WHERE id = ?", (favourite, visit))


def dismiss_alerts(journal: Journal, visit: Visit, since: float, *, dismissed: bool) -> None:
    """Of this visit, and of the earlier ones of its kind, which would take its place."""
    with journal.database as database:
        database.execute(
            "UPDATE visits INDEXED BY visits_by_kind SET dismissed_as = iif(?, kind, NULL) "
            "WHERE kind = ? AND started BETWEEN ? AND ?",
            (dismissed, visit.kind, since, visit.started),
        )


def delete(journal: Journal, visit: str, kept_from: float | None = None) -> None:
    """For good, unless it is given the time. If it was a first record, another visit becomes that."""
    with journal.database as database:
        privacy.note_deleted(journal, visit)
        if kept_from is not None:
            trash.put(journal, visit, kept_from)
        files = database.execute("SELECT visit, role FROM media JOIN visits ON number = visit WHERE id = ?", (visit,))
        for number, role in files.fetchall():
            journal.media.remove(number, role)
        database.execute(
            "INSERT OR IGNORE INTO struck_records "
            "SELECT visits.id, imported FROM visits JOIN imports ON imports.id = imported WHERE visits.id = ?",
            (visit,),
        )
        gone = database.execute("DELETE FROM visits WHERE id = ? RETURNING species", (visit,)).fetchall()
        settle_first_records(journal, [species for (species,) in gone])


def save_clip(journal: Journal, clip: Clip) -> None:
    """A visit that was deleted before its clip came takes it along, to come back whole."""
    with journal.database as database:
        waiting = trash.get(journal, clip.visit)
        trash.take_out(journal, clip.visit)
        if clip.mp4:
            journal.media.put(clip.visit, "clip", clip.mp4)
        database.execute(
            "UPDATE observations SET withheld = ? WHERE visit = (SELECT number FROM visits WHERE id = ?)",
            (clip.withheld, clip.visit),
        )
        if waiting:
            delete(journal, clip.visit, waiting.deleted)


def save_browser_clip(journal: Journal, visit: str, mp4: bytes) -> None:
    with journal.database:
        journal.media.put(visit, BROWSER_CLIP, mp4)


def close_open_visits(journal: Journal) -> None:
    """Ends the visits that a power cut left open."""
    with journal.database as database:
        database.execute("UPDATE visits SET open = 0 WHERE open")
