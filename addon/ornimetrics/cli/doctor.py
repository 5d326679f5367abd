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
    """Check the chip, models, cameras, microphones, broker and disk. The report holds no secrets."""
    from ornimetrics.cli.checks.station import check_station
    from ornimetrics.cli.checks.surroundings import describe_machine

    overrides: dict[str, Any] = {
        "cameras": [{"source": one} for one in camera or ()],
        "microphones": [{"source": one} for one in microphone or ()],
    }
    typer.echo(describe_machine())
    failures = 0
    for check in check_station(data_folder(data), overrides | ({"mqtt": {"url": mqtt}} if mqtt else {})):
        typer.echo(check)
        failures += check.failed
    typer.echo(f"{failures} failed." if failures else "Nothing failed.")
    raise typer.Exit(int(failures > 0))
