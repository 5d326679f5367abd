"""Writes the integration's entity names and icons from the station's catalogue.

Usage: scripts/dev python -m scripts.integration_strings
"""

import json
from pathlib import Path
from typing import Any

from ornimetrics.entities.definitions import ENTITIES
from ornimetrics.kinds import Kind

FOLDER = Path(__file__).resolve().parents[1] / "custom_components" / "ornimetrics"
STRINGS, ICONS = FOLDER / "translations" / "en.json", FOLDER / "icons.json"
_KIND_CHOICES = {
    "marten": "Marten, stoat or weasel",
    "opossum": "Opossum (Americas)",
    "possum": "Possum (Australasia)",
    "rabbit": "Rabbit or hare",
}


def _words(keys: tuple[str, ...]) -> dict[str, str]:
    return {key: key.replace("_", " ").capitalize() for key in keys}


def generated() -> dict[Path, str]:
    """The text of both files. Only what comes from the catalogue is replaced."""
    strings, icons = (json.loads(path.read_bytes()) for path in (STRINGS, ICONS))
    strings["selector"]["kind"] = {"options": _words(tuple(Kind)) | _KIND_CHOICES}
    # The one sensor that the catalogue does not have. The station gives its name.
    strings["entity"] = {"sensor": {"species": {"unit_of_measurement": "visits"}}}
    icons["entity"] = {"sensor": {"species": {"default": "mdi:bird"}}}
    for entity in ENTITIES:
        text: dict[str, Any] = {"name": entity.name}
        if entity.unit_of_measurement:
            text["unit_of_measurement"] = entity.unit_of_measurement
        if entity.options:
            text["state"] = _words(entity.options)
        if entity.event_types:
            text["state_attributes"] = {"event_type": {"state": _words(entity.event_types)}}
        strings["entity"].setdefault(entity.platform, {})[entity.key] = text
        if entity.icon:
            icons["entity"].setdefault(entity.platform, {})[entity.key] = {"default": entity.icon}
    return {
        path: json.dumps(data, indent=2, sort_keys=True, ensure_ascii=False) + "\n"
        for path, data in ((STRINGS, strings), (ICONS, icons))
    }


if __name__ == "__main__":
    for file, content in generated().items():
        file.write_text(content, encoding="utf-8")
