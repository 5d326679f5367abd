"""Lists the birds to expect, in a process of its own. Of each model but the range model it reads only the labels."""

from collections.abc import Container, Mapping
from dataclasses import replace
from pathlib import Path

from ornimetrics.inference.labels import labels_of
from ornimetrics.inference.manifest import ModelSpec, choose
from ornimetrics.inference.store import fetch
from ornimetrics.messages.expected import ExpectedBird, ListExpected
from ornimetrics.messages.sense import Send, WorkerConfig
from ornimetrics.sight.networks.siglip import bird_prompts
from ornimetrics.sight.species.bird_classes import BirdClasses
from ornimetrics.sight.species.priors import occurrence_of
from ornimetrics.sound import perch
from ornimetrics.taxonomy import names
from ornimetrics.taxonomy.plumages import read_label
from ornimetrics.taxonomy.range import IN_RANGE, RangeModel


class ExpectedLister:
    def __init__(self, config: WorkerConfig, _: Send) -> None:
        self._config = config

    def apply(self, config: WorkerConfig) -> None:
        self._config = config

    def answer(self, request: object) -> tuple[ExpectedBird, ...]:
        settings = self._config.settings
        assert isinstance(request, ListExpected)
        assert settings.place
        seen, heard = _seen_by(choose("species", settings.models)), _heard_by(choose("sound", settings.models))
        prompted = bird_prompts().rows if choose("second_opinion", settings.models).files else {}
        spec, rules = choose("range", settings.models), settings.species
        week = RangeModel(spec, fetch(spec)).occurrence(settings.place, request.day)
        birds = sorted((set(filter(names.is_bird, week)) | rules.allow) - rules.block)
        expected = (
            ExpectedBird(
                species,
                float(occurrence),
                "models" if species in seen else "second_opinion" if species in prompted else None,
                species in heard,
            )
            for species, occurrence in zip(birds, occurrence_of(birds, week, rules.allow), strict=True)
            if occurrence >= IN_RANGE
        )
        return tuple(sorted(expected, key=lambda bird: -bird.occurrence))

    def stalled(self) -> bool:
        return False  # the request has a timeout

    def close(self) -> None:
        """It holds nothing that outlives the process."""


def _without_network(spec: ModelSpec) -> Mapping[str, Path]:
    return fetch(replace(spec, files={use: file for use, file in spec.files.items() if use != "model"}))


def _seen_by(spec: ModelSpec) -> Container[str]:
    labels = labels_of(spec, _without_network(spec))
    names.forget()
    return set(BirdClasses(sorted({species for label in labels if (species := read_label(label).species)})).species)


def _heard_by(spec: ModelSpec) -> Container[str | None]:
    files = _without_network(spec)
    if spec.contract["family"] == "birdnet":
        return names.read_birdnet_labels(files["labels"])
    return set(perch.species_of(files))
