"""`ornimetrics backup`, and the add-on's steps in Home Assistant's backup."""

import time
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ornimetrics.cli.options import Data, data_folder

START_SECONDS = 300  # that a backup waits for the station, whose add-on may still be writing the doctor's report


class _Step(StrEnum):
    PRE = "pre"
    POST = "post"


def backup(folder: Annotated[Path, typer.Argument(help="A new folder.")], *, data: Data = None) -> None:
    """Copy the settings, visits and media. The station may be running. To restore, serve the copy with --data."""
    from ornimetrics.journal.backup import back_up

    back_up(data_folder(data), folder.absolute())


def backup_step(step: _Step, *, data: Data = None) -> None:
    """What the Supervisor runs before and after it archives the data folder. If it failed, so would the backup."""
    from ornimetrics.journal import hot_backup

    folder = data_folder(data)
    if step is _Step.POST:
        try:
            hot_backup.end(folder)
        except OSError as error:
            typer.echo(f"The backup's snapshot cannot be removed: {error}.")
    elif cause := hot_backup.begin(folder) if _wait_for_station(folder) else "no station has started":
        typer.echo(f"The backup has the journal, but no new snapshot of it: {cause}.")


def _wait_for_station(data: Path) -> bool:
    """As it starts, it clears up after earlier backups, and would take this one for such."""
    from ornimetrics.core.data_folder import is_locked
    from ornimetrics.journal import hot_backup

    for _ in range(START_SECONDS):
        if is_locked(data) and not hot_backup.is_restored(data):
            return True
        time.sleep(1)
    return False
