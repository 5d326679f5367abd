"""Which files each camera has delivered."""

from collections.abc import Iterable

from ornimetrics.journal.journal import Journal


def has(journal: Journal, camera: str, digest: bytes) -> bool:
    query = "SELECT 1 FROM received_files WHERE camera = ? AND digest = ?"
    return journal.database.execute(query, (camera, digest)).fetchone() is not None


def add(journal: Journal, camera: str, digests: Iterable[bytes]) -> int:
    """Returns how many were new."""
    with journal.database as database:
        rows = [(camera, digest) for digest in digests]
        return database.executemany("INSERT OR IGNORE INTO received_files VALUES (?, ?)", rows).rowcount
