"""Models as data: the packs in `packs/` list each model's files, checksums, licence and contract."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import yaml

from ornimetrics.errors import ModelError
from ornimetrics.inference import hailo_probe
from ornimetrics.inference.custom_models import custom_models
from ornimetrics.inference.spec import ModelFile, ModelSpec

__all__ = ["ModelFile", "ModelSpec", "all_models", "choose", "known_models", "manifest_problems"]

PACKS = Path(__file__).parent / "packs"


def read_pack(path: Path) -> list[ModelSpec]:
    return [
        ModelSpec(
            id=model_id,
            pack=path.stem,
            **{"without": ""} | entry | {"files": {use: ModelFile(**file) for use, file in entry["files"].items()}},
        )
        for model_id, entry in yaml.safe_load(path.read_bytes()).items()
    ]


@cache
def _packed() -> dict[str, ModelSpec]:
    specs = [spec for path in sorted(PACKS.glob("*.yaml")) for spec in read_pack(path)]
    return {spec.id: spec for spec in sorted(specs, key=lambda spec: not spec.default)}


def all_models() -> Mapping[str, ModelSpec]:
    own = {
        name: spec for name, spec in custom_models().items() if isinstance(spec, ModelSpec) and name not in _packed()
    }
    return _packed() | own


def known_models() -> Mapping[str, ModelSpec]:
    """Those that this machine can run."""
    return {name: spec for name, spec in all_models().items() if not spec.needs_hailo or hailo_probe.is_present()}


def manifest_problems() -> dict[str, str]:
    """Why each of the user's manifests that is not in use was refused."""
    return {
        name: f"'{name}' is the id of a built-in model. Rename its manifest." if name in _packed() else str(model)
        for name, model in custom_models().items()
        if name in _packed() or isinstance(model, ModelError)
    }


def choose(role: str, choices: Mapping[str, str]) -> ModelSpec:
    """The model that the settings name for a role, or the role's default."""
    defaults = {spec.role: spec for spec in _packed().values() if spec.default}
    if role not in defaults:
        raise ModelError(f"There is no role called '{role}'. Choose from: {', '.join(defaults)}.")
    if role not in choices:
        return defaults[role]
    offered = {spec.id: spec for spec in all_models().values() if spec.role == role}
    if choices[role] not in offered:
        unknown = f"There is no {role} model called '{choices[role]}'. Choose from: {', '.join(offered)}."
        raise ModelError(manifest_problems().get(choices[role], unknown))
    return offered[choices[role]]
