"""The station's own words in the user's language. `CODE.json` beside this maps the English text to a language's."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def table(language: str) -> Mapping[str, str]:
    """Empty for a language that has no file."""
    path = FOLDER / f"{language}.json"
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def say(language: str, english: str) -> str:
    return table(language).get(english, english)
