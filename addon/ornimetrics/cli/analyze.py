"""`ornimetrics analyze`."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

import typer

from ornimetrics.cli.options import Data, Latitude, Longitude, ModelChoices, models_of, place_of


class _Power(StrEnum):
    NORMAL = "normal"
    SAVER = "saver"


def analyze(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Videos, photos, recordings and folders.")],
    *,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show each track, and why it is a visit or not.")] = False,
    lat: Latitude = None,
    lon: Longitude = None,
    date: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The day, for the season. Else each file's own."),
    ] = None,
    power: Annotated[_Power, typer.Option(help="Saver watches key frames until something comes.")] = _Power.NORMAL,
    model: ModelChoices = None,
    data: Data = None,
) -> None:
    """Say what is in videos, photos and recordings. Nothing is stored."""
    from ornimetrics.cli.findings import print_findings
    from ornimetrics.logs import set_up_logging
    from ornimetrics.messages.sense import WorkerConfig
    from ornimetrics.settings.model import Power, Settings

    set_up_logging("%(message)s")
    config = WorkerConfig(Settings(place=place_of(lat, lon), power=Power(power), models=models_of(model, data)))
    if not print_findings(paths, config, date.date() if date else None, as_json=as_json, explain=explain):
        raise typer.Exit(1)
