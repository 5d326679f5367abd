"""Which files give way when the media are past a limit.

Each sort of file has a share of the store, and the oldest file of the sort that is furthest past its share goes first.
So no sort can push out another, a share that is not needed goes to the rest, and no clock is asked.
"""

import json
import math
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ornimetrics.journal.journal import Journal
from ornimetrics.settings.model import Settings

SLACK = 0.01  # of a limit is freed beyond the need, so that the files are not sorted again for every visit
ALWAYS_KEPT = 50_000_000
"""A disk that others have filled does not cost the newest files, which alerts point to."""

# A clip that was converted for a browser can be made again. What was corrected is learned from its crops.
_FILES = """
SELECT visit, role, bulky, path, bytes, open,
    role != 'browser-clip' AND (
        favourite OR first_record OR (was_first AND species NOT NULL)
        OR number IN (SELECT visit FROM welfare_flags) OR (corrected AND NOT bulky)
    ) AS protected,
    CASE
        WHEN kind IN (SELECT value FROM json_each(:intruders)) AND NOT test THEN kind
        WHEN corrected THEN 'corrected'
    END AS notable
FROM media CROSS JOIN visits ON number = visit
UNION ALL SELECT visit, role, bulky, path, bytes, 0, 0, 'deleted' FROM trash_media
"""

# Each kind of intruder has shares of its own, so that a hundred squirrels do not cost the one rat its clip.
# So have deleted visits: a store is nearly always full, and they would otherwise come back without their pictures.
_IN_ORDER = f"""
WITH sorted AS (
    SELECT *, CASE
        WHEN role = 'browser-clip' THEN 'converted'
        WHEN role IN ('picture', 'spectrogram') THEN 'picture'
        WHEN role = 'crop-0' THEN 'best crop'
        WHEN role IN ('clip', 'recording') THEN role
        ELSE 'spare' END AS sort
    FROM ({_FILES}) WHERE NOT open
)
SELECT visit, role, bytes, protected FROM sorted
ORDER BY protected, sum(bytes) OVER (PARTITION BY protected, notable, sort ORDER BY visit DESC) / CASE sort
    WHEN 'picture' THEN iif(notable IS NULL, 45.0, 5.0)
    WHEN 'clip' THEN iif(notable IS NULL, 30.0, 20.0)
    WHEN 'recording' THEN iif(notable IS NULL, 15.0, 2.0)
    WHEN 'spare' THEN iif(notable IS NULL, 8.0, 4.0)
    WHEN 'best crop' THEN iif(notable IS NULL, 5.0, 1.0)
    ELSE 1.0 END DESC
"""  # noqa: S608 - constants


class MediaFile(NamedTuple):
    visit: int
    role: str
    bytes: int
    protected: bool


def protected_bytes(journal: Journal) -> int:
    query = f"SELECT total(bytes) FROM ({_FILES}) WHERE protected"  # noqa: S608 - constants
    return int(journal.database.execute(query, {"intruders": "[]"}).fetchone()[0])


def protected_clips(journal: Journal) -> list[Path]:
    query = f"SELECT path FROM ({_FILES}) WHERE bulky = 1 AND role = 'clip' AND protected"  # noqa: S608 - constants
    return [journal.media.folder / name for (name,) in journal.database.execute(query, {"intruders": "[]"})]


def surplus(journal: Journal, settings: Settings, used: int, cap: float, room: float = math.inf) -> list[MediaFile]:
    """The files to remove, in order. It reads every row, so call it in a thread.

    The `cap` holds whatever it costs. The `room` on the disk costs nothing protected, nor the newest of the rest.
    """
    files: list[MediaFile] = []
    if used <= min(cap, room):
        return files
    over_cap, wanted = used - cap, used - min(cap, room) * (1 - SLACK)
    left = max(over_cap, min(wanted, journal.media.total_bytes - protected_bytes(journal) - ALWAYS_KEPT))
    intruders = settings.intruders.union(*(camera.intruders or () for camera in settings.cameras))
    rows = journal.database.execute(_IN_ORDER, {"intruders": json.dumps(list(intruders))})
    for file in map(MediaFile._make, rows):
        if left <= 0 or (file.protected and over_cap <= 0):
            break
        files.append(file)
        left, over_cap = left - file.bytes, over_cap - file.bytes
    return files


def remove(journal: Journal, files: Iterable[MediaFile]) -> None:
    """Passes over a file that has become protected since it was chosen."""
    query = f"SELECT protected FROM ({_FILES}) WHERE visit = :visit AND role = :role"  # noqa: S608 - constants
    with journal.database as database:
        for file in files:
            now = database.execute(query, file._asdict() | {"intruders": "[]"}).fetchone()
            if now and now["protected"] <= file.protected:
                journal.media.remove(file.visit, file.role)
