"""Stores and finds near misses, and ties one to the visit that the user makes of it."""

import json
from typing import NamedTuple

import numpy as np

from ornimetrics.geometry import Box
from ornimetrics.journal import corrections, features, hold, writing
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.visit import read_answer, write_answer
from ornimetrics.messages.sight import Crop, NearMiss, PathPoint, Phase, Sighting


class StoredNearMiss(NamedTuple):
    """A near miss without its pictures."""

    id: str
    camera: str
    started: float
    last_seen: float
    p_animal: float
    best_guess: str
    why: str
    may_show_people: bool
    bytes: int
    promoted: bool  # it has been made a visit
    visit_has_files: bool
    dismissed: float | None = None  # when


def save(journal: Journal, miss: NearMiss, *, may_show_people: bool) -> None:
    seen, picture = miss.sighting, miss.sighting.picture or b""
    values = {
        "id": seen.id,
        "camera": seen.camera,
        "started": float(seen.started),
        "last_seen": float(seen.last_seen),
        "p_animal": float(miss.p_animal),
        "best_guess": miss.best_guess.value,
        "why": miss.why,
        "may_show_people": may_show_people,
        "bytes": len(picture) + sum(len(crop.jpeg) + crop.features.size * 2 for crop in seen.crops),
        "answer": write_answer(seen.answer),
        "path": json.dumps([[float(point.at), float(point.x), float(point.y)] for point in seen.path]),
        "longest_still": float(seen.longest_still),
        "picture": picture,
    }
    with journal.database as database:
        added = database.execute(
            "INSERT OR IGNORE INTO near_misses VALUES (NULL, :id, :camera, :started, :last_seen, :p_animal, "
            ":best_guess, :why, :may_show_people, :bytes, NULL, :answer, :path, :longest_still, :picture)",
            values,
        )
        if added.rowcount:
            database.executemany(
                "INSERT INTO near_miss_crops VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [(added.lastrowid, rank, *_crop_columns(crop)) for rank, crop in enumerate(seen.crops)],
            )


def _crop_columns(crop: Crop) -> tuple[object, ...]:
    box = json.dumps([float(side) for side in crop.box])
    about = (float(crop.at), box, int(crop.pixels), float(crop.quality), bool(crop.infrared))
    return (*about, crop.model, features.to_blob(crop.features), crop.jpeg)


def entries(journal: Journal) -> list[StoredNearMiss]:
    """In the order in which they came, whatever the clock said."""
    rows = journal.database.execute(
        "SELECT id, camera, started, last_seen, p_animal, best_guess, why, may_show_people, bytes, visit IS NOT NULL, "
        "EXISTS (SELECT 1 FROM media WHERE media.visit = near_misses.visit), at "
        "FROM near_misses LEFT JOIN dismissed_near_misses USING (id) ORDER BY number"
    )
    return [StoredNearMiss(*row) for row in rows]


def total_bytes(journal: Journal) -> int:
    return int(journal.database.execute("SELECT total(bytes) FROM near_misses").fetchone()[0])


def sighting_of(journal: Journal, entry: StoredNearMiss) -> Sighting:
    database = journal.database
    row = database.execute("SELECT * FROM near_misses WHERE id = ?", (entry.id,)).fetchone()
    crops = tuple(
        Crop(
            jpeg=crop["jpeg"],
            at=crop["at"],
            box=Box(*json.loads(crop["box"])),
            pixels=crop["pixels"],
            quality=crop["quality"],
            infrared=bool(crop["infrared"]),
            features=features.from_blobs([crop["vector"]])[0].astype(np.float32),
            model=crop["model"],
        )
        for crop in database.execute(
            "SELECT * FROM near_miss_crops WHERE near_miss = ? ORDER BY rank", (row["number"],)
        )
    )
    return Sighting(
        id=entry.id,
        camera=entry.camera,
        phase=Phase.ENDED,
        started=entry.started,
        last_seen=entry.last_seen,
        answer=read_answer(row["answer"]),
        picture=row["picture"],
        frame=None,
        crops=crops,
        path=tuple(PathPoint(*point) for point in json.loads(row["path"])),
        longest_still=row["longest_still"],
    )


def dismiss(journal: Journal, near_miss: str, at: float) -> None:
    with journal.database as database:
        database.execute("INSERT INTO dismissed_near_misses VALUES (?, ?)", (near_miss, at))


def restore(journal: Journal, near_miss: str) -> None:
    with journal.database as database:
        database.execute("DELETE FROM dismissed_near_misses WHERE id = ?", (near_miss,))


def remove(journal: Journal, gone: list[StoredNearMiss]) -> None:
    with journal.database as database:
        database.executemany("DELETE FROM near_misses WHERE id = ?", [(entry.id,) for entry in gone])


def clear_log(journal: Journal) -> bool:
    """The write-ahead log holds a copy of what was removed, until it happens to be written over.

    Returns whether it was cleared. During a backup it may not shrink.
    """
    if hold.is_held(journal.folder):
        return False
    journal.database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return True


def promote(journal: Journal, near_miss: Sighting, kind: str, species: str | None, at: float) -> tuple[int, bool]:
    """Stores it as a corrected visit. Returns the batch, and whether that has put the species on the life list."""
    batch = corrections.new_batch(journal)
    unchecked = any(entry.may_show_people for entry in entries(journal) if entry.id == near_miss.id)
    with journal.database:  # all or nothing, or an "animal" that nobody saw would be counted
        writing.write(journal, near_miss, keeps_people=unchecked)
        new_species = corrections.write(journal, batch, [near_miss.id], kind, species, at)
        _mark_promoted(journal, near_miss.id, batch)
    return batch, new_species


def _mark_promoted(journal: Journal, visit: str, batch: int) -> None:
    database, values = journal.database, {"id": visit}
    database.execute("UPDATE near_misses SET visit = (SELECT number FROM visits WHERE id = :id) WHERE id = :id", values)
    database.execute(
        "UPDATE observations SET withheld = 'It was a near miss, and those are not filmed.' "
        "WHERE visit = (SELECT number FROM visits WHERE id = :id)",
        values,
    )
    database.execute("UPDATE batches SET promotion = 1 WHERE id = ?", (batch,))


def is_promotion(journal: Journal, batch: int) -> bool:
    return bool(journal.database.execute("SELECT 1 FROM batches WHERE id = ? AND promotion", (batch,)).fetchone())


def demote(journal: Journal, visit: str, at: float) -> None:
    """Removes the visit, and lists its near miss again. If that has expired, the visit can be brought back instead."""
    with journal.database as database:
        listed = database.execute("UPDATE near_misses SET visit = NULL WHERE id = ?", (visit,)).rowcount
        writing.delete(journal, visit, None if listed else at)
