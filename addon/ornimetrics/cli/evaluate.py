"""`ornimetrics evaluate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ornimetrics.cli.options import Data, Latitude, Longitude, ModelChoices, models_of, place_of
from ornimetrics.errors import OrnimetricsError


def evaluate(
    folder: Annotated[
        Path, typer.Argument(help="With a labels.csv, or a subfolder for each species, kind and 'empty'.")
    ],
    *,
    report: Annotated[Path, typer.Option(metavar="DIR", help="Where the report goes.")] = Path("ornimetrics-report"),
    lat: Latitude = None,
    lon: Longitude = None,
    model: ModelChoices = None,
    data: Data = None,
) -> None:
    """Score the station on labelled photos, videos and recordings, and show its mistakes."""
    from rich.console import Console
    from rich.markdown import Markdown

    from ornimetrics.capture.files import is_recording
    from ornimetrics.cli.bars import Bars
    from ornimetrics.evaluation.batch import Batch
    from ornimetrics.evaluation.labels import read_labels
    from ornimetrics.evaluation.recordings import score_recordings
    from ornimetrics.evaluation.report import summary, write_sheets
    from ornimetrics.evaluation.scoring import score
    from ornimetrics.evaluation.viewing import view_all
    from ornimetrics.logs import set_up_logging
    from ornimetrics.messages.sense import WorkerConfig
    from ornimetrics.settings.model import Settings

    set_up_logging("%(message)s")
    choices = models_of(model, data)
    config, labels = WorkerConfig(Settings(place=place_of(lat, lon), models=choices)), read_labels(folder)
    pictures = [label for label in labels if not is_recording(label.path)]
    tables, sheets = [f"The {role} model is `{name}`." for role, name in choices.items()], ""
    errors: Sequence[object] = ()
    try:
        report.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OrnimetricsError(f"{report}: the report cannot be written there: {error.strerror}.") from None
    with Bars() as bars:
        task = bars.add_task("Evaluating", total=1)

        def progress(share: float) -> None:
            bars.update(task, completed=share)

        if pictures:
            seen, errors = view_all(pictures, Batch(config, bars.show_download), progress)
            scores = score(pictures, seen)
            tables.append(summary(scores))
            sheets = write_sheets(scores, report)
        if len(pictures) < len(labels):
            tables.append(score_recordings(folder, config, progress).markdown())
        for unread in errors:
            bars.say(str(unread))
    text = "\n\n".join(tables) + (f"\n\n{len(errors)} files could not be read, and are left out." if errors else "")
    (report / "report.md").write_text(f"# Evaluation\n\n{text}\n\n{sheets}".strip() + "\n", encoding="utf-8")
    Console(width=max(Console().width, 110)).print(Markdown(text))
    typer.echo(f"Report: {report / 'report.md'}")
    if errors:
        raise typer.Exit(1)
