"""The windows that capture mode keeps, and their export as a YOLO data set."""

import json
import shutil
import zlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from ornimetrics.evidence.sense import NOTHING
from ornimetrics.evidence.sight import CapturedWindow
from ornimetrics.geometry import Box
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.retention import GIGABYTE
from ornimetrics.kinds import Kind
from ornimetrics.settings.model import Settings, Storage

SHARE = 0.2  # of `storage.max_gb`, on top of it
VALIDATE_EVERY = 5
CLASSES = [kind.value for kind in Kind]


class Captures:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._folder = journal, journal.folder / "captures"
        self._bytes: int | None = None

    def size(self) -> tuple[int, int]:
        """The count, and the bytes."""
        count, size = self._journal.database.execute("SELECT count(*), total(bytes) FROM captures").fetchone()
        return count, int(size)

    def add(self, window: CapturedWindow, storage: Storage) -> None:
        """The oldest make room. On a disk that is short of space, visits come first."""
        if shutil.disk_usage(self._journal.folder).free < storage.keep_free_gb * GIGABYTE:
            return
        used, self._bytes = (self._bytes or self.size()[1]) + len(window.jpeg), None
        animals = json.dumps([(visit, [float(side) for side in box]) for visit, box in window.animals])
        with self._journal.database as database:
            (number,) = database.execute(
                "INSERT INTO captures VALUES (NULL, ?, ?, ?, ?) RETURNING id",
                (window.camera, window.at, animals, len(window.jpeg)),
            ).fetchone()
            self._folder.mkdir(exist_ok=True)
            self._path(number).write_bytes(window.jpeg)
            for oldest, size in database.execute("SELECT id, bytes FROM captures ORDER BY id LIMIT 20").fetchall():
                if used > storage.max_gb * SHARE * GIGABYTE:
                    database.execute("DELETE FROM captures WHERE id = ?", (oldest,))
                    self._path(oldest).unlink(missing_ok=True)
                    used -= size
        self._bytes = used

    def clear(self) -> Path:
        """Forgets them all, and returns the folder for the caller to remove."""
        with self._journal.database as database:
            database.execute("DELETE FROM captures")
        self._bytes = None
        return self._folder

    def dataset(self, settings: Settings) -> Iterator[tuple[str, bytes]]:
        """Each file's name and content. One camera's day is never split between training and validation."""
        zone = ZoneInfo(settings.time_zone)
        rows = self._journal.database.execute("SELECT * FROM captures").fetchall()
        groups = [f"{row['camera']}_{datetime.fromtimestamp(row['at'], zone).date()}" for row in rows]
        shuffled = sorted(set(groups), key=lambda group: zlib.crc32(group.encode()))
        validation = set(shuffled[1::VALIDATE_EVERY])
        note = "" if validation else "# One camera and one day leave nothing to validate on. Capture another day.\n"
        yield "data.yaml", f"{note}train: images/train\nval: images/val\nnames: {json.dumps(CLASSES)}\n".encode()
        for row, group in zip(rows, groups, strict=True):
            path, lines = self._path(row["id"]), self._labels(json.loads(row["animals"]), settings)
            if lines is not None and path.is_file() and len(jpeg := path.read_bytes()) == row["bytes"]:
                name = f"{'val' if group in validation else 'train'}/{group}_{row['id']}"
                yield f"images/{name}.jpg", jpeg
                yield f"labels/{name}.txt", lines.encode()

    def _labels(self, animals: list[tuple[str, list[float]]], settings: Settings) -> str | None:
        """None if the window holds something that never became a visit, or has turned out to be a person."""
        lines = ""
        for visit, corners in animals:
            row = self._journal.database.execute("SELECT kind FROM visits WHERE id = ?", (visit,)).fetchone()
            if row is None or (row[0] == Kind.PERSON and not settings.privacy.keep_people):
                return None
            if row[0] != NOTHING:
                box = Box(*corners)
                numbers = " ".join(f"{part:.5f}" for part in (*box.centre, box.width, box.height))
                lines += f"{CLASSES.index(row[0])} {numbers}\n"
        return lines

    def _path(self, number: int) -> Path:
        return self._folder / f"{number}.jpg"
