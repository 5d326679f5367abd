"""The user's own models. `NAME.model.yaml` describes one, and lies beside its files."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any

import platformdirs
import voluptuous as vol
import yaml

from ornimetrics.errors import ModelError
from ornimetrics.inference.spec import ModelFile, ModelSpec
from ornimetrics.kinds import Kind

ENDING = ".model.yaml"
IGNORE = "ignore"
_DATA = "ORNIMETRICS_DATA"


def _one_of(*choices: str) -> vol.In:
    return vol.In(choices, f"expected one of {', '.join(choices)}")


def _three(number: object) -> vol.All:
    return vol.All([vol.All(vol.Coerce(float), number)], vol.Length(3, 3), msg="expected three numbers")


_COMMON = vol.Schema(
    {
        vol.Required("role"): _one_of("detector", "species"),
        vol.Required("model"): vol.Match(r"(?i).+\.(onnx|tflite|hef)\Z", "expected an .onnx, .tflite or .hef file"),
        vol.Required("labels"): vol.Any(str, [str], msg="expected a file's name, or a list of names"),
        vol.Required("size"): vol.All(int, vol.Range(32, 2048), msg="expected the input's side, from 32 to 2048"),
        "title": str,
        "licence": str,
        "order": _one_of("rgb", "bgr"),
        "divide": vol.All(vol.Coerce(float), vol.Range(0, min_included=False)),
        "mean": _three(float),
        "std": _three(vol.Range(0, min_included=False)),
    }
)
_DETECTOR = _COMMON.extend(
    {
        vol.Required("head"): _one_of("yolox", "yolov8", "yolo11"),
        "kinds": {str: _one_of(*(kind.value for kind in Kind), IGNORE)},
        "finds_people": bool,
    }
)


def use_data_folder(data: Path) -> None:
    """Its `models` folder is then looked in, by this process and by those that it starts."""
    os.environ[_DATA] = str(data.absolute())


def custom_folders() -> list[Path]:
    data = Path(os.environ.get(_DATA) or platformdirs.user_data_path("ornimetrics"))
    given = os.environ.get("ORNIMETRICS_MODELS")
    return [Path(given), data / "models"] if given else [data / "models"]


def custom_models() -> dict[str, ModelSpec | ModelError]:
    """By id. A manifest that cannot be used gives its error, and keeps no other model from being used."""
    found: dict[str, ModelSpec | ModelError] = {}
    for path in (path for folder in custom_folders() for path in sorted(folder.glob(f"[!.]*{ENDING}"))):
        try:
            model = _parse(path, path.read_bytes())
        except OSError as error:
            model = ModelError(f"{path} cannot be read: {error.strerror}.")
        found.setdefault(path.name.removesuffix(ENDING), model)
    return found


@lru_cache(maxsize=64)
def _parse(path: Path, content: bytes) -> ModelSpec | ModelError:
    try:
        entry = yaml.safe_load(content)
        is_species = isinstance(entry, dict) and entry.get("role") == "species"
        return _spec(path, (_COMMON if is_species else _DETECTOR)(entry))
    except yaml.YAMLError as error:
        line = f", line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        return ModelError(f"{path}{line}: it is not YAML.")
    except vol.Invalid as error:
        cause = {"extra keys not allowed": "there is no such key", "required key not provided": "this is required"}
        return ModelError(": ".join([str(path), *map(str, error.path), cause.get(error.msg, error.msg)]) + ".")


def _spec(path: Path, entry: dict[str, Any]) -> ModelSpec:
    name, labels = path.name.removesuffix(ENDING), entry["labels"]
    files = {"model": ModelFile(entry["model"], folder=path.parent)}
    usual = {"order": "bgr"} if entry.get("head") == "yolox" else {"divide": 255}
    contract: dict[str, Any] = {key: entry[key] for key in ("head", "kinds", "finds_people") if key in entry}
    contract["input"] = usual | {key: entry[key] for key in ("size", "order", "divide", "mean", "std") if key in entry}
    if isinstance(labels, list) or labels == "coco":
        contract["labels"] = labels
    else:
        files["labels"] = ModelFile(labels, folder=path.parent)
    title, licence = entry.get("title", name), entry.get("licence", "Not stated")
    return ModelSpec(name, "own", entry["role"], title, licence, files, without="", contract=contract)
