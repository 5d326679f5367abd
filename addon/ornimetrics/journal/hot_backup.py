"""Home Assistant's backup of a running station, and the restore from it.

The Supervisor calls `begin`, archives the data folder, and calls `end`. For a stopped add-on it only archives, and with
the same exclusions. So the live journal is in every backup, and a running station's has a snapshot of it too.

The hold's file is in none. A snapshot without it has therefore been restored, and one with it was left by a crash.
"""

import contextlib
import logging
import shutil
import sqlite3
import time
from pathlib import Path

from ornimetrics.journal import daily_copy, hold, kept_clips
from ornimetrics.journal.captures import Captures
from ornimetrics.journal.database import FILE, JOURNAL_ERRORS
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.read_only import NoJournalError, ReadOnlyJournal

_LOGGER = logging.getLogger(__name__)
FOLDER = "backup-snapshot"
MAX_SECONDS = 4 * 3600.0  # after which a backup is taken to have died


def begin(data: Path) -> str | None:
    """Returns why there is no snapshot, if there is none. The backup is still worth having then: see `_restore`."""
    try:
        end(data)
        hold.begin(data)
        (data / FOLDER).mkdir()
        with contextlib.closing(ReadOnlyJournal(data)) as journal:
            kept_clips.follow(journal)
            if not daily_copy.has_room(data):
                return "the disk is too full"
            daily_copy.write(journal, data / FOLDER / FILE)
    except (*JOURNAL_ERRORS, NoJournalError) as error:
        return str(error)
    return None


def end(data: Path) -> None:
    if hold.is_held(data):
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(data / FOLDER)
        hold.end(data)


def end_if_dead(data: Path) -> None:
    """A Supervisor that crashes never calls `end`."""
    began = [path.stat().st_mtime for path in (data / hold.FILE, data / FOLDER) if path.exists()]
    if hold.is_held(data) and any(abs(time.time() - one) > MAX_SECONDS for one in began):
        _LOGGER.warning("A backup began hours ago and has not ended. See the Supervisor's log.")
        end(data)


def is_restored(data: Path) -> bool:
    """And no station has started in it yet."""
    return (data / FOLDER).is_dir() and not hold.is_held(data)


def settle(data: Path) -> None:
    """Call it before a station opens the journal. The station must run even where this fails."""
    try:
        end(data)
        if is_restored(data):
            try:
                _restore(data)
            finally:
                shutil.rmtree(data / FOLDER)  # or a later start would roll back all that comes now
    except JOURNAL_ERRORS as error:
        _LOGGER.error("What a backup has left in %s cannot be dealt with: %s.", data, error)  # noqa: TRY400 - one line


def _restore(data: Path) -> None:
    """Without a snapshot the archived journal serves. It is seldom torn: during a hold, only its log grows."""
    if (data / FOLDER / FILE).exists() and not _has_outlived_snapshot(data):
        for ending in ("-wal", "-shm"):
            (data / f"{FILE}{ending}").unlink(missing_ok=True)
        (data / FOLDER / FILE).replace(data / FILE)
    with contextlib.closing(Journal(data)) as journal:
        if journal.failure:
            raise journal.failure
        # The files were archived at other moments than the journal.
        kept_clips.put_back(journal)
        journal.media.drop_unmatched()
        Captures(journal).drop_unlisted()
    _LOGGER.info("The station has been restored from a backup.")


def _has_outlived_snapshot(data: Path) -> bool:
    """Whether the archived journal is whole, and has later visits with their pictures.

    That is so when an add-on crashes during one backup, and is still stopped at the next.
    """
    try:
        with contextlib.closing(ReadOnlyJournal(data / FOLDER)) as snapshot:
            (number,) = snapshot.database.execute("SELECT number FROM next_visit").fetchone()
        with contextlib.closing(ReadOnlyJournal(data)) as journal:
            later = journal.database.execute("SELECT path FROM media WHERE visit >= ? AND NOT bulky", (number,))
            there = [(journal.media.folder / name).exists() for (name,) in later]
            return any(there) and all(there) and daily_copy.damage_in(journal.database) is None
    except (sqlite3.Error, UnicodeDecodeError, NoJournalError):
        return False
