"""`ornimetrics export`."""

import sys
from collections.abc import Iterable
from datetime import MAXYEAR, datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from ornimetrics.cli.options import Data, Latitude, Longitude, data_folder, place_of
from ornimetrics.errors import OrnimetricsError
from ornimetrics.files import PARTIAL

_DAY = ["%Y-%m-%d"]


def export(
    kind: Annotated[Literal["csv", "ebird", "camtrap-dp"], typer.Argument(metavar="[csv|ebird|camtrap-dp]")] = "csv",
    *,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default, standard output.")
    ] = None,
    first: Annotated[datetime | None, typer.Option("--from", formats=_DAY, help="The first day.")] = None,
    last: Annotated[datetime | None, typer.Option("--to", formats=_DAY, help="The last day.")] = None,
    data: Data = None,
    lat: Latitude = None,
    lon: Longitude = None,
) -> None:
    """Write the visits as CSV, in eBird's record format, or as a zipped Camtrap DP. The station may be running."""
    from dataclasses import replace

    from ornimetrics.core.data_folder import open_settings
    from ornimetrics.core.days import day_span
    from ornimetrics.journal import exports
    from ornimetrics.journal.database import SqlError
    from ornimetrics.journal.reading import VisitFilter

    if first and last and first > last:
        raise OrnimetricsError("--from is after --to.")
    if kind == "camtrap-dp" and output is None and sys.stdout.isatty():
        raise OrnimetricsError("Camtrap DP is a zip file. Name it with --output.")
    folder = data_folder(data)
    settings = open_settings(folder).settings
    settings = replace(settings, place=place_of(lat, lon) or settings.place)
    since = day_span(first.date(), settings.time_zone)[0] if first else None
    until = day_span(last.date(), settings.time_zone)[1] if last and last.year < MAXYEAR else None
    try:
        _write(exports.export(kind, folder, VisitFilter(since, until), settings), output)
    except SqlError as error:
        raise OrnimetricsError(f"The journal in {folder} cannot be read: {error}.") from None


def _write(pieces: Iterable[bytes], output: Path | None) -> None:
    """An export that fails leaves an older file as it was."""
    if output is None:
        sys.stdout.buffer.writelines(pieces)
        return
    is_device = output.exists() and not output.is_file()
    partial = output if is_device else output.with_name(output.name + PARTIAL)
    try:
        with partial.open("wb") as file:
            file.writelines(pieces)
        if not is_device:
            partial.replace(output)
    except OSError as error:
        raise OrnimetricsError(f"{output} cannot be written: {error.strerror}.") from None
    finally:
        if not is_device and partial.exists():
            partial.unlink()
