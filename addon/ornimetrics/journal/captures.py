"""The windows that capture mode keeps."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ornimetrics.geometry import Box
from ornimetrics.journal import hold
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.retention import GIGABYTE, lacking_bytes
from ornimetrics.messages.sight import CapturedWindow
from ornimetrics.settings.model import Storage

MAX_SHARE = 0.2  # of `storage.max_gb`, on top of it


class Capture(NamedTuple):
    id: int
    camera: str
    at: float
    animals: str  # JSON
    bytes: int


class Captures:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._folder = journal.folder / "captures"
        # Adding up every row for each new window would be slow. The sum is of one generation of the journal.
        self._running_total: dict[int, int] = {}

    def size(self) -> tuple[int, int]:
        """The count, and the bytes."""
        count, size = self._journal.database.execute("SELECT count(*), total(bytes) FROM captures").fetchone()
        return count, int(size)

    def add(self, window: CapturedWindow, storage: Storage) -> None:
        """The oldest make room. On a disk that is short of space, visits come first."""
        if lacking_bytes(self._folder, storage) > 0:
            return
        generation = self._journal.generation
        used = (self._running_total.pop(generation, None) or self.size()[1]) + len(window.jpeg)
        animals = json.dumps([(visit, [float(side) for side in box]) for visit, box in window.animals])
        with self._journal.database as database:
            (number,) = database.execute(
                "INSERT INTO captures VALUES (NULL, ?, ?, ?, ?) RETURNING id",
                (window.camera, window.at, animals, len(window.jpeg)),
            ).fetchone()
            self._folder.mkdir(exist_ok=True)
            self._path(number).write_bytes(window.jpeg)
            for oldest, size in database.execute("SELECT id, bytes FROM captures ORDER BY id LIMIT 20").fetchall():
                if used > storage.max_gb * MAX_SHARE * GIGABYTE:
                    database.execute("DELETE FROM captures WHERE id = ?", (oldest,))
                    self._discard(self._path(oldest))
                    used -= size
        self._running_total = {generation: used}

    def clear(self) -> Callable[[], None]:
        """Forgets them all, and returns what removes their files, for a thread to run."""
        with self._journal.database as database:
            database.execute("DELETE FROM captures")
        self._running_total = {}
        return partial(self._discard, *self._folder.glob("*"))

    def drop_unlisted(self) -> None:
        self._discard(*set(self._folder.glob("*")) - {self._path(capture.id) for capture in self.all()})

    def remove_between(self, camera: str, start: float, end: float) -> None:
        query = "DELETE FROM captures WHERE camera = ? AND at BETWEEN ? AND ? RETURNING id"
        with self._journal.database as database:
            for (number,) in database.execute(query, (camera, start, end)).fetchall():
                self._discard(self._path(number))
        self._running_total = {}

    def all(self) -> list[Capture]:
        rows = self._journal.database.execute("SELECT id, camera, at, animals, bytes FROM captures")
        return [Capture(*row) for row in rows]

    def animals(self, capture: Capture) -> Iterator[tuple[str | None, Box]]:
        """Each one's kind as it is now, after any correction. None for what never became a visit."""
        for visit, corners in json.loads(capture.animals):
            row = self._journal.database.execute("SELECT kind FROM visits WHERE id = ?", (visit,)).fetchone()
            yield row["kind"] if row else None, Box(*corners)

    def jpeg(self, capture: Capture) -> bytes | None:
        """None if the file has gone, or a power cut has cut it short."""
        path = self._path(capture.id)
        jpeg = path.read_bytes() if path.is_file() else None
        return jpeg if jpeg is not None and len(jpeg) == capture.bytes else None

    def _discard(self, *paths: Path) -> None:
        for path in paths:
            hold.discard(self._journal.folder, path)

    def _path(self, number: int) -> Path:
        return self._folder / f"{number}.jpg"
