"""The `ornimetrics` command."""

import os
import sys
from typing import Annotated

import typer

from ornimetrics import __version__
from ornimetrics.cli.analyze import analyze
from ornimetrics.cli.backup import backup, backup_step
from ornimetrics.cli.doctor import doctor
from ornimetrics.cli.evaluate import evaluate
from ornimetrics.cli.export import export
from ornimetrics.cli.imports import import_records
from ornimetrics.cli.models import models
from ornimetrics.cli.serve import serve
from ornimetrics.cli.train import train
from ornimetrics.errors import OrnimetricsError
from ornimetrics.redaction import redact

# A traceback with its local variables could show a password.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (serve, analyze, evaluate, train, export, backup, doctor):
    app.command()(command)
app.command("import")(import_records)
app.command(hidden=True)(backup_step)
app.add_typer(models, name="models")


def _show_version(wanted: bool) -> None:  # noqa: FBT001 - Typer's signature
    if wanted:
        typer.echo(__version__)
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A bird-feeder monitor for Home Assistant."""


def main() -> None:
    # The arrays are small, and idle BLAS threads spin. The senses' processes inherit this.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    try:
        app(prog_name="ornimetrics")
    except OrnimetricsError as error:
        typer.echo(redact(str(error)), err=True)
        sys.exit(1)
