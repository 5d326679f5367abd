"""Fetches the list of bird names in the station's language."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ornimetrics.inference.loader import Loader
from ornimetrics.inference.manifest import ModelSpec, choose
from ornimetrics.messages.sense import ModelStatus
from ornimetrics.taxonomy import names


class BirdNames:
    def __init__(self) -> None:
        self.problem: str | None = None
        self.ready: str | None = None  # the language whose list has come
        self._loader = Loader(_load, self._note)

    def follow(self, language: str) -> None:
        """Returns at once, so call it often."""
        spec = choose("names", {})
        if language in spec.files:
            self.ready = self._loader.fill(replace(spec, files={language: spec.files[language]}), timeout=0)
        else:  # American English comes with the range model
            self._loader.empty()
            self.ready = self.problem = None

    def _note(self, status: object) -> None:
        if isinstance(status, ModelStatus) and status.state != "downloading":
            self.problem = status.problem and f"{status.problem} {status.cost}"


def _load(_: ModelSpec, files: Mapping[str, Path]) -> str:
    (language,) = files
    names.forget()
    names.read_birdnet_labels(files[language])  # a damaged copy in the user's folder is reported
    return language
