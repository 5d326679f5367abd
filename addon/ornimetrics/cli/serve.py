"""`ornimetrics serve`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from ornimetrics.cli.options import Latitude, Longitude, data_folder, place_of

_SOURCE = "An RTSP or HTTP URL, a device, or a file, which is played at its own speed."


def serve(
    *,
    camera: Annotated[list[str] | None, typer.Option(metavar="SOURCE", help=f"{_SOURCE} Try 'sample'.")] = None,
    microphone: Annotated[list[str] | None, typer.Option(metavar="SOURCE", help=_SOURCE)] = None,
    mqtt: Annotated[str | None, typer.Option(metavar="URL", help="The broker, as mqtt://HOST:PORT.")] = None,
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="Where settings and visits are kept.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "0.0.0.0",  # noqa: S104 - needs the token
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port of the page and the API.")] = 8099,
    lat: Latitude = None,
    lon: Longitude = None,
) -> None:
    """Run the station. Options add to the settings file for this run, and are not stored."""
    import asyncio

    from ornimetrics.cli.terminal import run_in_terminal
    from ornimetrics.logs import set_up_logging
    from ornimetrics.settings.model import SAMPLE_SOURCE
    from ornimetrics.station import Options

    overrides: dict[str, Any] = {
        "cameras": [{"source": one} | ({"name": "Sample"} if one == SAMPLE_SOURCE else {}) for one in camera or ()],
        "microphones": [{"source": one} for one in microphone or ()],
    }
    if place := place_of(lat, lon):
        overrides["place"] = asdict(place)
    if mqtt is not None:
        overrides["mqtt"] = {"url": mqtt}
    set_up_logging()
    asyncio.run(run_in_terminal(Options(data_folder(data), host, port, overrides)))
