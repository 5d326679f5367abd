"""What a manifest says of one model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class ModelFile:
    """One of `url`, `hub` and `package` says where it comes from; with none, the user supplies it."""

    name: str
    size: int = 0  # 0 where it is not published
    sha256: str | None = None
    url: str | None = None
    hub: str | None = None  # a Hugging Face repository
    revision: str | None = None
    package: str | None = None  # an installed distribution
    path: str | None = None  # inside the repository or distribution
    offset: int | None = None  # where it starts, if it is only a part of what is published
    folder: Path | None = None  # of the user's own manifest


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
    offer: str | None = None  # why a user who has the hardware should choose it

    @property
    def needs_hailo(self) -> bool:
        return any(file.name.lower().endswith(".hef") for file in self.files.values())
