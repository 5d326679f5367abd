"""`ornimetrics doctor`."""

from typing import Annotated, Any

import typer

from ornimetrics.cli.options import Data, data_folder

_Sources = Annotated[list[str] | None, typer.Option(metavar="SOURCE", help="Check this one too.")]


def doctor(
    *,
    data: Data = None,
    camera: _Sources = None,
    microphone: _Sources = None,
    mqtt: Annotated[str | None, typer.Option(metavar="URL", help="Check this broker instead.")] = None,
) -> None:
    """Check the chip, models, cameras, microphones, broker and disk, and say how many cameras this machine can carry.

    The report holds no secrets.
    """
    from ornimetrics.cli.checks.environment import describe_machine
    from ornimetrics.cli.checks.station import check_station

    overrides: dict[str, Any] = {
        "cameras": [{"source": one} for one in camera or ()],
        "microphones": [{"source": one} for one in microphone or ()],
    }
    if mqtt:
        overrides["mqtt"] = {"url": mqtt}
    typer.echo(describe_machine())
    failures = 0
    for check in check_station(data_folder(data), overrides):
        typer.echo(check)
        if check.failed:
            failures += 1
    typer.echo(f"{failures} failed." if failures else "Nothing failed.")
    raise typer.Exit(1 if failures else 0)
