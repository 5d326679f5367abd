"""The settings that hold in a data folder, for the station and for commands that run beside it."""

import contextlib
from pathlib import Path

import tzlocal

from ornimetrics.core.identity import IDENTITY_FILE, Identity
from ornimetrics.settings.schema import Document
from ornimetrics.settings.store import SettingsStore


def open_settings(data: Path, overrides: Document | None = None) -> SettingsStore:
    """Where the file is silent, what Home Assistant has told the station holds, and then the machine's time zone."""
    defaults: Document = {}
    with contextlib.suppress(LookupError):  # a machine whose zone is unset or unknown keeps UTC
        defaults["time_zone"] = tzlocal.get_localzone_name()
    if (data / IDENTITY_FILE).is_file():
        defaults |= Identity.load(data / IDENTITY_FILE).home
    return SettingsStore(data / "settings.yaml", defaults, overrides)
