"""A station's data folder: its identity, its settings and its lock. Commands use it beside a running station."""

import contextlib
import fcntl
import json
import os
import secrets
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias

import tzlocal

from ornimetrics.errors import OrnimetricsError
from ornimetrics.files import write_atomically
from ornimetrics.settings_file.schema import Document
from ornimetrics.settings_file.store import SettingsStore

IDENTITY_FILE = "identity.json"
Owner: TypeAlias = Literal["mqtt", "migrating", "integration"]


@dataclass(frozen=True)
class Identity:
    id: str
    token: str = field(repr=False)
    owner: Owner = "mqtt"  # of the entities in Home Assistant
    home: dict[str, Any] = field(default_factory=dict)  # Home Assistant's place, time zone and language, as last told
    takes_language: bool = False  # of the home; a station from before there were languages keeps its English

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls(**json.loads(path.read_bytes()))
        except FileNotFoundError:
            return cls(secrets.token_hex(4), secrets.token_urlsafe(24), takes_language=True).save(path)
        except (OSError, ValueError, TypeError):
            raise OrnimetricsError(
                f"{path} cannot be read. Restore it from a backup, or delete it to start as a new station."
            ) from None

    def save(self, path: Path, **changes: Any) -> Self:  # noqa: ANN401 - any field
        changed = replace(self, **changes)
        try:
            write_atomically(path, json.dumps(asdict(changed)).encode(), 0o600)
        except OSError as error:
            raise OrnimetricsError(f"{path} cannot be written: {error.strerror}.") from None
        return changed


def open_settings(data: Path, overrides: Document | None = None) -> SettingsStore:
    """Where the file is silent, what Home Assistant has told the station holds, and then the machine's time zone."""
    defaults: Document = {}
    with contextlib.suppress(LookupError):  # a machine whose zone is unset or unknown keeps UTC
        defaults["time_zone"] = tzlocal.get_localzone_name()
    if (data / IDENTITY_FILE).is_file():
        defaults |= Identity.load(data / IDENTITY_FILE).home
    return SettingsStore(data / "settings.yaml", defaults, overrides)


@contextlib.contextmanager
def lock(data: Path) -> Iterator[None]:
    """Keeps a second station out."""
    try:
        data.mkdir(parents=True, exist_ok=True)
        folder = os.open(data, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        raise OrnimetricsError(f"{data} cannot be the data folder: {error.strerror}.") from None
    try:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OrnimetricsError(f"Another station is using {data}. Give this one its own with --data.") from None
        yield
    finally:
        os.close(folder)


def is_locked(data: Path) -> bool:
    """Whether a station runs in it."""
    try:
        folder = os.open(data, os.O_RDONLY | os.O_DIRECTORY)
    except OSError:
        return False
    try:
        fcntl.flock(folder, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(folder)
    return False
