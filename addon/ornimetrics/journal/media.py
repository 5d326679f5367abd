"""The files of visits. Only a path that the database holds is ever read or removed."""

import contextlib
import sqlite3
import time
from pathlib import Path
from urllib.parse import quote

from ornimetrics.files import write_atomically

BROWSER_CLIP = "browser-clip"
_BULKY = {"clip": ".mp4", BROWSER_CLIP: ".mp4", "recording": ".mp3"}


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
        write_atomically(self.folder / name, content, staging=self.folder)
        self._forget(row["number"], role)
        self._database.execute(
            "INSERT INTO media VALUES (?, ?, ?, ?, ?)", (row["number"], role, role in _BULKY, name, len(content))
        )

    def remove(self, number: int, role: str) -> None:
        """Call it inside a transaction."""
        for (name,) in self._forget(number, role):
            # Neither a file that cannot go nor a folder that still holds something may stop the clean-up.
            with contextlib.suppress(OSError):
                (self.folder / name).unlink()
                (self.folder / name).parent.rmdir()

    def _forget(self, number: int, role: str) -> list[sqlite3.Row]:
        return self._database.execute(
            "DELETE FROM media WHERE visit = ? AND role = ? RETURNING path", (number, role)
        ).fetchall()
