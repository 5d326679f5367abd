"""The files of visits. Only a path that the database holds is ever served or removed."""

import re
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from ornimetrics.files import write_atomically
from ornimetrics.journal import hold

FOLDER = "media"
BROWSER_CLIP = "browser-clip"
_NEWEST_FILES = 200
_OWNERS = (("media", "visits"), ("trash_media", "trash"))
_ALL = "(SELECT * FROM media UNION ALL SELECT * FROM trash_media)"
_BULKY = {"clip": ".mp4", BROWSER_CLIP: ".mp4", "recording": ".mp3"}
_NAME = re.compile(r"(?P<visit>.+?)-(?P<role>picture|frame|crop-\d+|spectrogram|recording|(browser-)?clip)\.\w+")


def suffix(role: str) -> str:
    return _BULKY.get(role, ".jpg")


class MediaFiles:
    def __init__(self, database: sqlite3.Connection, folder: Path) -> None:
        self._database, self.folder = database, folder

    @property
    def total_bytes(self) -> int:
        return int(self._database.execute("SELECT bytes FROM media_total").fetchone()[0])

    def path(self, visit: str, role: str) -> Path | None:
        row = self._database.execute(
            "SELECT path FROM media JOIN visits ON number = visit WHERE id = ? AND role = ?", (visit, role)
        ).fetchone()
        return self.folder / row[0] if row else None

    def read(self, visit: str, role: str) -> bytes | None:
        try:
            return path.read_bytes() if (path := self.path(visit, role)) else None
        except OSError:
            return None

    def put(self, visit: str, role: str, content: bytes) -> None:
        """Call it inside a transaction. The file is whole before its row is seen."""
        row = self._database.execute("SELECT number, started FROM visits WHERE id = ?", (visit,)).fetchone()
        if row is None or self.read(visit, role) == content:
            return
        name = f"{time.strftime('%Y-%m-%d', time.gmtime(row['started']))}/{quote(visit, safe='')}-{role}{suffix(role)}"
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self.folder / name, content, staging=self.folder, wait=False)
        self._forget(row["number"], role)
        self._database.execute(
            "INSERT INTO media VALUES (?, ?, ?, ?, ?)", (row["number"], role, role in _BULKY, name, len(content))
        )

    def remove(self, number: int, role: str) -> None:
        """Call it inside a transaction."""
        for (name,) in self._forget(number, role):
            hold.discard(self.folder.parent, self.folder / name)

    def drop_empty_files(self) -> None:
        """A power cut can leave a new file's row, but not its content."""
        query = "SELECT visit, role, path FROM media ORDER BY visit DESC LIMIT ?"
        with self._database:
            for number, role, name in self._database.execute(query, (_NEWEST_FILES,)).fetchall():
                if (self.folder / name).is_file() and not (self.folder / name).stat().st_size:
                    self.remove(number, role)

    def drop_missing_clips(self) -> None:
        """The add-on's backups leave most out. Where the day's folder is missing too, its disk may come back."""
        query = f"SELECT visit, role, path FROM {_ALL} WHERE bulky AND role != 'recording'"  # noqa: S608 - a constant
        with self._database:
            for number, role, name in self._database.execute(query).fetchall():
                if not (self.folder / name).exists() and (self.folder / name).parent.is_dir():
                    self._forget(number, role)

    def drop_unmatched(self) -> None:
        """Removes the files that have no row, and the rows that have no file."""
        if not self.folder.is_dir():
            return  # its disk may come back
        unlisted = {path for path, _, _ in self.files()}
        query = f"SELECT visit, role, path FROM {_ALL}"  # noqa: S608 - a constant
        with self._database:
            for number, role, name in self._database.execute(query).fetchall():
                unlisted.discard(self.folder / name)
                if not (self.folder / name).exists():
                    self._forget(number, role)
        for path in unlisted:
            hold.discard(self.folder.parent, path)

    def clips(self) -> list[Path]:
        rows = self._database.execute("SELECT path FROM media WHERE bulky AND role = 'clip'")
        return [self.folder / name for (name,) in rows]

    def files(self) -> Iterator[tuple[Path, str, str]]:
        """Each file that is named as a visit's, with that visit and its role."""
        for path in self.folder.glob("????-??-??/*"):
            if name := _NAME.fullmatch(path.name):
                yield path, unquote(name["visit"]), name["role"]

    def match_files(self, aside: str) -> int:
        """Makes the rows say what the folder holds. Call it inside a transaction.

        The files of unknown visits move to the subfolder `aside`. Returns how many visits those are.
        """
        if not self.folder.is_dir():
            return 0  # its disk may come back
        self._database.execute("DELETE FROM media")
        self._database.execute("DELETE FROM trash_media")
        unknown = set()
        for path, visit, role in list(self.files()):
            values = (role, role in _BULKY, str(path.relative_to(self.folder)), path.stat().st_size, visit)
            query = "INSERT OR IGNORE INTO {} SELECT number, ?, ?, ?, ? FROM {} WHERE id = ?"
            if not any(self._database.execute(query.format(*tables), values).rowcount for tables in _OWNERS):
                unknown.add(visit)
                (self.folder / aside).mkdir(exist_ok=True)
                path.rename(self.folder / aside / path.name)
        return len(unknown)

    def _forget(self, number: int, role: str) -> list[sqlite3.Row]:
        query = "DELETE FROM {} WHERE visit = ? AND role = ? RETURNING path"
        return [row for table, _ in _OWNERS for row in self._database.execute(query.format(table), (number, role))]
