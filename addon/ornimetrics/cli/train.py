"""`ornimetrics train`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ornimetrics.cli.options import Data, Latitude, Longitude, data_folder, place_of


def train(
    folder: Annotated[Path, typer.Argument(help="Pictures or recordings, with a labels.csv or a subfolder a label.")],
    *,
    data: Data = None,
    lat: Latitude = None,
    lon: Longitude = None,
) -> None:
    """Teach a station from a labelled folder. The result is installed only if it beats what the station has."""
    from ornimetrics.cli.bars import Bars
    from ornimetrics.cli.example_builder import ExampleBuilder
    from ornimetrics.core.data_folder import open_settings
    from ornimetrics.errors import MediaError
    from ornimetrics.evaluation.labels import read_labels
    from ornimetrics.learning import examples, training

    data = data_folder(data)
    settings = open_settings(data).settings
    settings = replace(settings, place=place_of(lat, lon) or settings.place)
    labels = read_labels(folder)
    installed = examples.installed(data)
    cases: list[training.TrainingCase] = []
    failed = False
    with Bars() as bars:
        builder = ExampleBuilder(settings, bars.show_download)
        for label in bars.track(labels, description="Reading"):
            try:
                cases += builder.build(label)
            except MediaError as error:
                bars.say(str(error))
                failed = True
    if not cases:
        raise MediaError(f"{folder}: none of its files can be trained on.")
    present, trained = training.cross_validate(installed, cases)
    groups = len({case.group for case in cases})
    typer.echo(f"Cross-validation on {len(cases)} examples, in {groups} groups by camera, day or file:")
    for name, result in (("present", present), ("trained", trained)):
        unsure = len(cases) - result.right - result.wrong
        typer.echo(f"  {name}: {result.right} right, {result.wrong} wrong, {unsure} unsure")
    if trained.beats(present):
        examples.install(data, training.combined(installed, cases))
        typer.echo(f"Installed as {data / examples.FILE}. A running station uses it within seconds.")
    else:
        typer.echo("Not installed: it does not beat the present head.")
    if failed:
        raise typer.Exit(1)
