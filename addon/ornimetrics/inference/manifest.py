"""Models as data: the packs in `packs/` list each model's files, checksums, licence and contract."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from ornimetrics.errors import ModelError

PACKS = Path(__file__).parent / "packs"


@dataclass(frozen=True)
class ModelFile:
    """One of `url`, `hub` and `package` says where it comes from; with none, the user supplies it."""

    name: str
    size: int = 0
    sha256: str | None = None
    url: str | None = None
    hub: str | None = None  # a Hugging Face repository
    revision: str | None = None
    package: str | None = None  # an installed distribution
    path: str | None = None  # inside the repository or distribution


@dataclass(frozen=True)
class ModelSpec:
    id: str
    pack: str
    role: str
    title: str
    licence: str
    files: Mapping[str, ModelFile]  # by purpose, such as "model" and "labels"
    without: str  # what its absence costs
    default: bool = False
    commercial: bool = True  # whether the licence allows commercial use
    contract: Mapping[str, Any] = field(default_factory=dict)  # inputs and outputs, read by the role's adapter


def read_pack(path: Path) -> list[ModelSpec]:
    return [
        ModelSpec(
            id=model_id,
            pack=path.stem,
            **(entry | {"files": {purpose: ModelFile(**file) for purpose, file in entry["files"].items()}}),
        )
        for model_id, entry in yaml.safe_load(path.read_bytes()).items()
    ]


@cache
def known_models() -> Mapping[str, ModelSpec]:
    return {spec.id: spec for path in sorted(PACKS.glob("*.yaml")) for spec in read_pack(path)}


def choose(role: str, choices: Mapping[str, str]) -> ModelSpec:
    """The model that the settings name for a role, or the role's default."""
    offered = {spec.id: spec for spec in known_models().values() if spec.role == role}
    if role not in choices:
        return next(spec for spec in offered.values() if spec.default)
    if choices[role] not in offered:
        raise ModelError(f"There is no {role} model called '{choices[role]}'. Choose from: {', '.join(offered)}.")
    return offered[choices[role]]
