"""A model's class names, in the forms that training tools write them."""

import json
from collections.abc import Mapping
from pathlib import Path

import yaml

from ornimetrics.errors import ModelError
from ornimetrics.inference.spec import ModelSpec


def labels_of(spec: ModelSpec, files: Mapping[str, Path]) -> list[str]:
    """From the manifest, a file with one a line, or a JSON or YAML file with `classes` or `names`."""
    if "labels" not in files:
        return list(spec.contract["labels"])
    path = files["labels"]
    try:
        text = path.read_text(encoding="utf-8-sig")
        if path.suffix.lower() not in {".json", ".yaml", ".yml"}:
            return [line.strip() for line in text.strip().splitlines()]
        names = json.loads(text) if path.suffix.lower() == ".json" else yaml.safe_load(text)
        if isinstance(names, dict):
            names = names.get("classes") or names.get("names") or names
        if isinstance(names, dict):
            numbered = {int(number): name for number, name in names.items()}
            names = [numbered[number] for number in range(len(numbered))]
    except (OSError, ValueError, KeyError, yaml.YAMLError):
        names = None
    if not isinstance(names, list):
        raise ModelError(f"{path.name} cannot be read as labels: expected a list of names, in UTF-8.")
    return [str(name) for name in names]
