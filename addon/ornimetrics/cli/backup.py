"""`ornimetrics backup`."""

from pathlib import Path
from typing import Annotated

import typer

from ornimetrics.cli.options import Data, data_folder


def backup(folder: Annotated[Path, typer.Argument(help="A new folder.")], *, data: Data = None) -> None:
    """Copy the settings, visits and media. The station may be running. To restore, serve the copy with --data."""
    from ornimetrics.journal.backup import back_up

    back_up(data_folder(data), folder.absolute())
