"""The contract between the core and a sense, which runs in a process of its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol, TypeAlias

from ornimetrics.arrays import Floats
from ornimetrics.settings.model import Settings

NOTHING = "nothing"
"""The label, beside the kinds, for what is not an animal."""

Scores: TypeAlias = dict[str, float]
"""Probabilities by label. What they leave of 1 belongs to labels that are not listed."""

Send: TypeAlias = Callable[[object], None]
"""Hands a message to the core, from any thread."""


class Lessons(Protocol):
    """What the user has taught the station. Features have one row a crop or window, and `model` made them."""

    def adjust_kinds(self, scores: Scores, features: Floats, model: str) -> Scores: ...

    def adjust_species(self, scores: Scores, features: Floats, model: str) -> Scores: ...


@dataclass(frozen=True)
class WorkerConfig:
    """All that a sense needs to know. The core sends a new one whenever a part changes."""

    settings: Settings = field(default_factory=Settings)
    data: Path | None = None  # the data folder; None when nothing may be stored
    lessons: Lessons | None = None
    heard: Mapping[str, float] = field(default_factory=dict)  # species heard lately, and when


@dataclass(frozen=True)
class ModelStatus:
    """Sent when a model that a sense wants changes state, and as its download goes on."""

    role: str
    model: str
    state: Literal["downloading", "ready", "missing"]
    progress: float = 0.0
    problem: str | None = None  # why it is missing, or why a stand-by model runs in its place
    cost: str | None = None  # what the station cannot do meanwhile

    @property
    def role_in_words(self) -> str:
        return self.role.replace("_", " ")


class Sense(Protocol):
    """Made with `(config, send)`. Making it returns at once: it loads models and reads sources on its own threads."""

    def apply(self, config: WorkerConfig) -> None: ...

    def answer(self, request: object) -> object:
        """May block, is called from several threads, and raises `OrnimetricsError` for what a user should read."""

    def stalled(self) -> bool:
        """Whether its work hangs, so that only a restart will help."""

    def close(self) -> None:
        """Ends open visits, sends them, and stops."""
