"""`ornimetrics backup`, and the add-on's steps in Home Assistant's backup."""

import time
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ornimetrics.cli.options import Data, data_folder
from ornimetrics.errors import OrnimetricsError

START_SECONDS = 300  # that a backup waits for the station, whose add-on may still be writing the doctor's report


class _Step(StrEnum):
    PRE = "pre"
    POST = "post"


def backup(folder: Annotated[Path, typer.Argument(help="A new folder.")], *, data: Data = None) -> None:
    """Copy the settings, visits and media. The station may be running. To restore, serve the copy with --data."""
    from ornimetrics.journal.backup import back_up

    back_up(data_folder(data), folder.absolute())


def backup_step(step: _Step, *, data: Data = None) -> None:
    """What the Supervisor runs before and after it archives the data folder."""
    from ornimetrics.journal import hot_backup

    folder = data_folder(data)
    try:
        if step is _Step.POST:
            hot_backup.end(folder)
            return
        _wait_for_station(folder)
        if cause := hot_backup.begin(folder):
            typer.echo(f"The backup has the journal, but no snapshot of it: {cause}.")
    except OSError as error:
        raise OrnimetricsError(f"{folder} cannot be backed up: {error.strerror}.") from None


def _wait_for_station(data: Path) -> None:
    """As it starts, it clears up after earlier backups, and would take this one for such."""
    from ornimetrics.core.data_folder import is_locked
    from ornimetrics.journal import hot_backup

    for _ in range(START_SECONDS):
        if is_locked(data) and not hot_backup.is_restored(data):
            return
        time.sleep(1)
    raise OrnimetricsError(f"No station has started in {data}. Stop the add-on to back it up.")
