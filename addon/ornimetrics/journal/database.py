"""Opens the journal's database, and brings it to the present format."""

import sqlite3
from pathlib import Path

from ornimetrics.errors import OrnimetricsError

FILE, COPY = "journal.db", "journal-copy.db"
VERSION = 2
"""`schema-N.sql` takes a journal from version N - 1 to N."""

MAX_LOG_BYTES = 8 << 20

SqlError = sqlite3.Error
JOURNAL_ERRORS = (SqlError, OSError)

_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_STORAGE_FAULTS = _DAMAGE | {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_NOLFS,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}


class NewerJournalError(OrnimetricsError):
    """A later release wrote this journal."""


class DamageError(sqlite3.DatabaseError):
    """A check has found what no statement had yet stumbled on."""

    sqlite_errorcode = sqlite3.SQLITE_CORRUPT


def connect(path: Path | None) -> sqlite3.Connection:
    """With no path, the database is in memory."""
    database = sqlite3.connect(path or ":memory:", timeout=1, check_same_thread=False)  # a thread recovers it
    try:
        database.row_factory = sqlite3.Row
        (found,) = database.execute("PRAGMA user_version").fetchone()
        if found > VERSION:
            raise NewerJournalError(  # noqa: TRY301 - the handler only closes the file
                f"{path} was written by a newer Ornimetrics (format {found}; this one reads {VERSION}). "
                "Update Ornimetrics, or restore a backup."
            )
        read_schema(database)
        # A commit does not wait for the disk. `write_ahead_log.flush` does, and checkpoints long before SQLite would.
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; "
            f"PRAGMA wal_autocheckpoint = 20000; PRAGMA journal_size_limit = {MAX_LOG_BYTES};"
        )
        database.execute("PRAGMA secure_delete = ON")  # a deleted picture must not stay readable in the file
        for version in range(found + 1, VERSION + 1):
            script = Path(__file__).with_name(f"schema-{version}.sql").read_text(encoding="utf-8")
            database.executescript(f"BEGIN; {script}; PRAGMA user_version = {version}; COMMIT;")
        database.execute("SELECT * FROM visits ORDER BY started DESC LIMIT 1").fetchall()
    except Exception:
        database.close()
        raise
    return database


def read_schema(database: sqlite3.Connection) -> None:
    """Call it first on a new connection, so that a damaged schema gives one of the `JOURNAL_ERRORS`."""
    try:
        database.execute("SELECT count(*) FROM sqlite_schema").fetchall()
    except UnicodeDecodeError:  # SQLite's message quotes the damage
        raise DamageError("its schema is unreadable") from None


def is_damage(error: Exception) -> bool:
    return _primary_code(error) in _DAMAGE


def is_storage_fault(error: Exception) -> bool:
    """Whether the disk or the file is at fault. If not, the statement is: SQLite raises one class for both."""
    return isinstance(error, OSError) or _primary_code(error) in _STORAGE_FAULTS


def _primary_code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
