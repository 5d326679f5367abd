"""Lets a zip file be sent while it is being written."""

import io
from typing import Any


class Pipe(io.RawIOBase):
    """It cannot seek, so zipfile writes each byte once."""

    def __init__(self) -> None:
        self._waiting: list[bytes] = []

    def write(self, content: Any) -> int:  # noqa: ANN401 - any buffer
        self._waiting.append(bytes(content))
        return len(self._waiting[-1])

    def drain(self) -> bytes:
        waiting, self._waiting = self._waiting, []
        return b"".join(waiting)
