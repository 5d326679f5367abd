"""Events that are worth telling late, kept on disk until a broker has them."""

import contextlib
import json
from pathlib import Path

from ornimetrics.files import write_atomically

MAX_WAITING = 500


class Outbox:
    def __init__(self, path: Path) -> None:
        self._path, self._stale = path, False
        self.waiting: list[tuple[str, str]] = []  # topics and payloads, oldest first
        with contextlib.suppress(OSError, ValueError, TypeError):  # flags and first records are in the journal too
            self.waiting = [(topic, payload) for topic, payload in json.loads(path.read_bytes())]

    def add(self, message: tuple[str, str]) -> None:
        self.waiting, self._stale = [*self.waiting, message][-MAX_WAITING:], True
        self.save()

    def remove(self, message: tuple[str, str]) -> None:
        self.waiting, self._stale = [other for other in self.waiting if other != message], True
        self.save()

    def save(self) -> None:
        """Does nothing unless the file is behind. On a disk that fails, the events wait in memory."""
        if not self._stale:
            return
        with contextlib.suppress(OSError):
            if self.waiting:
                write_atomically(self._path, json.dumps(self.waiting).encode(), wait=False)
            else:
                self._path.unlink(missing_ok=True)
            self._stale = False
