"""Where Home Assistant serves visits and their files."""

import re
from typing import Any
from urllib.parse import quote

from .const import DOMAIN
from .models import Data

PANEL = f"{DOMAIN}-visit"
FILES = {
    "picture": "picture.jpg",
    "frame": "frame.jpg",
    "clip": "clip.mp4",
    "spectrogram": "spectrogram.jpg",
    "recording": "recording.mp3",
}
"""By role. Phones tell an attachment's type by its ending."""

_STATION_PATH = re.compile(r"api/v\d+/visits/(?P<visit>[^/]+)/[a-z]+")


def visit_path(visit: str, role: str = "") -> str:
    """In the station's API."""
    return f"visits/{quote(visit, safe='')}/{role}".removesuffix("/")


def visit_page(station: str, visit: str = "") -> str:
    """In Home Assistant's frontend. Without a visit, it shows the station's day."""
    return f"/{PANEL}/{station}/{visit}".removesuffix("/")


def media_url(station: str, visit: str, role: str) -> str:
    return f"/api/{DOMAIN}/{station}/visits/{visit}/{FILES[role]}"


def with_urls(station: str, data: Data) -> Data:
    """Swaps the station's paths for Home Assistant's. A visit that is seen also gets its clip's, ready or not."""
    changed: dict[str, Any] = {}
    if data.get("sense") == "sight" and not data.get("test"):
        changed["clip"] = media_url(station, data["visit"], "clip")
    for role in FILES.keys() & data.keys():
        if path := _STATION_PATH.fullmatch(data[role] or ""):
            changed[role] = media_url(station, path["visit"], role)
    if "media" in data:
        changed["media"] = {role: media_url(station, data["visit"], role) for role in data["media"] if role in FILES}
    return data | changed
