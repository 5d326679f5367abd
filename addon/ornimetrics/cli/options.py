"""Options that several commands share."""

from typing import Annotated

import typer

from ornimetrics.errors import SettingsError
from ornimetrics.settings.model import Place

Latitude = Annotated[float | None, typer.Option("--lat", min=-90, max=90, help="The feeder's latitude.")]
Longitude = Annotated[float | None, typer.Option("--lon", min=-180, max=180, help="The feeder's longitude.")]


def place_of(lat: float | None, lon: float | None) -> Place | None:
    if (lat is None) != (lon is None):
        raise SettingsError("Give both --lat and --lon, or neither.")
    return None if lat is None or lon is None else Place(lat, lon)
