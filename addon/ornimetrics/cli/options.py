"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from ornimetrics.errors import SettingsError
from ornimetrics.settings.model import Place

Latitude = Annotated[float | None, typer.Option("--lat", min=-90, max=90, help="The feeder's latitude.")]
Longitude = Annotated[float | None, typer.Option("--lon", min=-180, max=180, help="The feeder's longitude.")]
Data = Annotated[Path | None, typer.Option("--data", metavar="DIR", help="The station's data folder.")]
ModelChoices = Annotated[
    list[str] | None,
    typer.Option("--model", metavar="ROLE=ID", help="Use another model. `ornimetrics models` lists them."),
]


def data_folder(data: Path | None) -> Path:
    """Models and manifests are then looked for in it too."""
    from ornimetrics.inference.custom_models import use_data_folder

    folder = (data or platformdirs.user_data_path("ornimetrics")).absolute()
    use_data_folder(folder)
    return folder


def models_of(pairs: list[str] | None, data: Path | None) -> dict[str, str]:
    from ornimetrics.inference.manifest import choose

    data_folder(data)
    choices = {}
    for pair in pairs or ():
        role, equals, choices[role] = pair.partition("=")
        if not equals:
            raise SettingsError(f"--model takes a role and an id, such as detector=yolox-nano, not '{pair}'.")
        choose(role, choices)
    return choices


def place_of(lat: float | None, lon: float | None) -> Place | None:
    if (lat is None) != (lon is None):
        raise SettingsError("Give both --lat and --lon, or neither.")
    return None if lat is None or lon is None else Place(lat, lon)
