"""Removes the pictures of people, and the recordings with speech, that the privacy settings no longer allow."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from ornimetrics.files import write_atomically
from ornimetrics.journal.hold import discard
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.media import FOLDER
from ornimetrics.settings.model import Privacy

UNDO_SECONDS = 86400
NEAR_SECONDS = 10.0  # before and after a person's visit, in which other pictures may show them
MAX_STAY_SECONDS = 6 * 3600
LATE_CLIP_SECONDS = 300.0
_MAY_HOLD = {
    "people": ("*-picture.*", "*-frame.*", "*-crop-*", "*-clip.*", "journal.db*"),  # near misses are in the journal
    "speech": ("*-recording.*", "*-spectrogram.*"),
}
_WITHHELD = "It may have shown a person or held speech, and those are no longer kept."

# "Not an animal" is true of a person too, so there the sense's word stands.
_IS_PERSON = """person.kind IN ('person', 'nothing') AND (person.kind = 'person' OR 'person' = (
    SELECT json_extract(answer, '$.kind') FROM observations WHERE observations.visit = person.number))"""

# Someone who only passed by has no visit, so whole frames and clips go too, unless the user has a reason to keep them.
_FILES = f"""
SELECT visit, role FROM visits CROSS JOIN media ON visit = number
WHERE number IN (SELECT value FROM json_each(:numbers)) AND (
    sense = 'sound'
    OR EXISTS (
        SELECT 1 FROM visits AS person INDEXED BY visits_by_kind WHERE {_IS_PERSON} AND source = visits.source
        AND started BETWEEN visits.started - :stay AND visits.last_seen + :near AND last_seen >= visits.started - :near)
    OR EXISTS (
        SELECT 1 FROM deleted_people WHERE source = visits.source
        AND started <= visits.last_seen + :near AND last_seen >= visits.started - :near)
    OR ((bulky OR role = 'frame') AND NOT (
        favourite OR first_record OR (was_first AND species NOT NULL) OR number IN (SELECT visit FROM welfare_flags)))
)
"""  # noqa: S608 - constants


def unchecked_visits(journal: Journal, privacy: Privacy) -> list[int]:
    """Those whose files were stored under a setting that has since been turned off."""
    senses = [sense for sense, kept in (("sight", privacy.keep_people), ("sound", privacy.keep_speech)) if not kept]
    query = "SELECT number FROM visits INDEXED BY visits_unchecked WHERE unchecked AND sense = ?"
    return [number for sense in senses for (number,) in journal.database.execute(query, (sense,))]


def clear(journal: Journal, numbers: Sequence[int], now: float) -> None:
    """Removes what may show a person, of these unchecked visits. One whose clip may yet come stays marked."""
    values = {"numbers": json.dumps(numbers), "near": NEAR_SECONDS, "stay": MAX_STAY_SECONDS}
    with journal.database as database:
        for number, role in database.execute(_FILES, values).fetchall():
            journal.media.remove(number, role)
            if role in {"clip", "recording"}:
                database.execute("UPDATE observations SET withheld = ? WHERE visit = ?", (_WITHHELD, number))
        database.execute(
            "UPDATE visits SET unchecked = 0 WHERE number IN (SELECT value FROM json_each(?)) "
            "AND NOT open AND abs(last_seen - ?) > ?",
            (values["numbers"], now, LATE_CLIP_SECONDS),
        )


def clear_set_aside(data: Path, privacy: Privacy) -> None:
    """What a recovery has set aside has no rows to go by, so each folder gets a note of what was being kept."""
    kept = {"people": privacy.keep_people, "speech": privacy.keep_speech}
    for folder in (*data.glob("damaged-*/"), *data.glob(f"{FOLDER}/damaged-*/")):
        if not (note := folder / "may-hold.txt").exists():
            write_atomically(note, " ".join(name for name in kept if kept[name]).encode())
        for name in (name for name in note.read_text().split() if not kept.get(name, True)):
            for path in [path for pattern in _MAY_HOLD[name] for path in folder.rglob(pattern)]:
                discard(data, path)


def people_among(journal: Journal, numbers: Sequence[int]) -> list[tuple[str, float, float]]:
    """The camera of each person's visit, and from when until when it may have shown them."""
    rows = journal.database.execute(
        "SELECT source, started, last_seen FROM visits AS person NOT INDEXED "  # noqa: S608 - constants
        f"WHERE number IN (SELECT value FROM json_each(?)) AND {_IS_PERSON}",
        (json.dumps(numbers),),
    )
    return _widened(rows)


def note_deleted(journal: Journal, visit: str) -> None:
    """Call it inside the transaction that deletes a visit, before its rows go."""
    journal.database.execute(
        "INSERT OR IGNORE INTO deleted_people SELECT number, source, started, last_seen "  # noqa: S608 - constants
        f"FROM visits AS person WHERE id = ? AND unchecked AND sense = 'sight' AND {_IS_PERSON}",
        (visit,),
    )


def forget_deleted_people(journal: Journal) -> list[tuple[str, float, float]]:
    """Call it once the other visits have been cleared. Returns as `people_among`."""
    with journal.database as database:
        rows = database.execute("DELETE FROM deleted_people RETURNING source, started, last_seen").fetchall()
    return _widened(rows)


def _widened(stays: Iterable[tuple[str, float, float]]) -> list[tuple[str, float, float]]:
    return [(camera, started - NEAR_SECONDS, ended + NEAR_SECONDS) for camera, started, ended in stays]


def expire_people(journal: Journal, now: float, privacy: Privacy) -> None:
    """Removes the files of people's visits. One that was corrected to a person waits until an undo is unlikely."""
    with journal.database as database:
        files = database.execute(
            "SELECT visit, role FROM visits INDEXED BY visits_by_kind CROSS JOIN media ON visit = number "
            "WHERE kind = 'person' AND NOT iif(sense = 'sight', ?, ?) "
            "AND (SELECT coalesce(max(at) FILTER (WHERE corrections.kind != 'person'), 0) "
            "FROM corrections WHERE visit = number) < ?",
            (privacy.keep_people, privacy.keep_speech, now - UNDO_SECONDS),
        )
        for number, role in files.fetchall():
            journal.media.remove(number, role)
