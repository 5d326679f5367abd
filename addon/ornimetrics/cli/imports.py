"""`ornimetrics import`."""

import json
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ornimetrics.cli.options import Data, data_folder
from ornimetrics.errors import OrnimetricsError

if TYPE_CHECKING:
    from ornimetrics.history.report import Report


def import_records(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Databases, BirdDB.txt, CSV, and folders of photos and videos."),
    ] = None,
    *,
    time_zone: Annotated[str | None, typer.Option(metavar="ZONE", help="Of the records, if not the station's.")] = None,
    show: Annotated[bool, typer.Option("--list", help="List the imports so far.")] = False,
    undo: Annotated[int | None, typer.Option(metavar="ID", help="Remove the visits of an import.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object for each path.")] = False,
    data: Data = None,
) -> None:
    """Add your records from BirdNET-Pi, BirdNET-Go, WhosAtMyFeeder, a CSV or a trail camera. The station may run."""
    from ornimetrics.cli.bars import Bars
    from ornimetrics.core.data_folder import open_settings
    from ornimetrics.history.importer import import_path
    from ornimetrics.journal import imports
    from ornimetrics.journal.database import JOURNAL_ERRORS
    from ornimetrics.settings_file.schema import find_time_zone

    if bool(paths) + show + (undo is not None) != 1:
        raise OrnimetricsError("Give one of: files or folders to import, --list, and --undo ID.")
    zone = time_zone and find_time_zone(time_zone)
    if time_zone and not zone:
        raise OrnimetricsError(f"--time-zone: '{time_zone}' is not a time zone such as Europe/Berlin.")
    folder, fine = data_folder(data), True
    try:
        with closing(imports.SharedJournal(folder)) as journal, Bars() as bars:
            settings = open_settings(folder).settings
            settings = replace(settings, time_zone=zone or settings.time_zone)
            if undo is not None:
                removed = imports.undo(journal, undo)
                typer.echo(json.dumps({"removed": removed}) if as_json else f"Removed {removed:,} visits.")
            for one in imports.listed(journal) if show else ():
                line = f"{one.id}: {one.name} ({one.format}), {one.visits:,} visits"
                line += "" if one.finished else ", unfinished"
                typer.echo(json.dumps(one._asdict()) if as_json else line)
            for path in paths or ():
                report = import_path(journal, path, settings, bars.show_download)
                fine &= report.error is None and (report.added + report.repeated > 0 or not report.unreadable)
                if as_json:
                    typer.echo(json.dumps(asdict(report)))
                else:
                    _print(report, settings.time_zone)
    except JOURNAL_ERRORS as error:
        raise OrnimetricsError(f"The journal in {folder} cannot be written: {error}. What was added stays.") from None
    if not (fine or as_json):  # its reports say what failed
        raise typer.Exit(1)


def _print(report: "Report", zone: str) -> None:
    if report.error:
        typer.echo(f"{report.name}: {report.error}", err=True)
        return
    for problem in report.problems:
        typer.echo(f"{report.name}: {problem}", err=True)
    typer.echo(
        f"{report.name} ({report.format}, local times in {zone}): {report.added:,} visits added, "
        f"{report.repeated:,} there already, {report.left_out:,} left out, {report.unreadable:,} unreadable."
        + (f" To undo it: ornimetrics import --undo {report.id}" if report.id else "")
    )
