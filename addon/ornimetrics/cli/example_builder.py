"""Turns a labelled folder into examples, each with what the senses make of it untaught."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ornimetrics.capture.files import is_photo, is_recording
from ornimetrics.capture.photos import read_photo
from ornimetrics.errors import MediaError, ModelError
from ornimetrics.evaluation.labels import Label
from ornimetrics.geometry import WHOLE
from ornimetrics.kinds import Kind
from ornimetrics.learning.lessons import Example
from ornimetrics.learning.training import TrainingCase
from ornimetrics.messages.sense import NOTHING, Scores, Send, WorkerConfig
from ornimetrics.settings.model import Settings
from ornimetrics.sight.detection import MIN_SCORE, Proposal
from ornimetrics.sight.loading import SightModelLoader
from ornimetrics.sight.models import Models
from ornimetrics.sight.species.priors import Priors
from ornimetrics.sound.files import RecordingAnalyzer

GROUP_COLUMNS = ("camera", "day", "date", "sequence", "recording")
FORESEEN = 0.1  # the probability from which sight had thought of a kind


@dataclass
class ScoreRecorder:
    """Lessons that change nothing, and note the species scores that they are given."""

    scores: Scores = field(default_factory=dict)

    def adjust_kinds(self, scores: Scores, *_: object) -> Scores:
        return scores

    def adjust_species(self, scores: Scores, *_: object) -> Scores:
        self.scores = scores
        return scores


def heard_in(analyzer: RecordingAnalyzer, path: Path) -> Scores:
    """Each species' best confidence. Several birds can sing at once, but lessons take shares of 1."""
    scores: Scores = {}
    for finding in analyzer.analyze(path):
        for one in finding.answer.candidates:
            scores[one.species] = max(scores.get(one.species, 0), one.confidence)
    total = max(sum(scores.values()), 1)
    return {species: score / total for species, score in scores.items()}


class ExampleBuilder:
    def __init__(self, settings: Settings, send: Send) -> None:
        self._settings, self._send = settings, send

    def build(self, label: Label) -> Iterator[TrainingCase]:
        if is_photo(label.path):
            return self._photo(label)
        if is_recording(label.path):
            return self._recording(label)
        raise MediaError(f"{label.path}: only pictures and recordings can be trained on.")

    @cached_property
    def _models(self) -> Models:
        if models := SightModelLoader(self._send).refresh(self._settings):
            return models
        raise ModelError("Pictures cannot be trained on without the backbone model.")

    @cached_property
    def _recordings(self) -> RecordingAnalyzer:
        return RecordingAnalyzer(WorkerConfig(self._settings), self._send)

    def _photo(self, label: Label) -> Iterator[TrainingCase]:
        photo, models = read_photo(label.path), self._models
        proposals = [Proposal(box) for box in label.boxes]
        if label.kind and not proposals:
            found = models.detectors.in_frame(photo.frame, tiled=False)
            proposals = [each for each in found[:1] if each.score >= MIN_SCORE]
        for proposal in proposals or [Proposal(WHOLE)]:
            crop, recorder = models.classifier.classify(photo.frame, 0, proposal), ScoreRecorder()
            settings = replace(self._settings, place=label.place or self._settings.place)
            models.namer.name([crop], 1, Priors(WorkerConfig(settings, lessons=recorder)))
            example = _example(label, crop.features, models.classifier.backbone.id, recorder.scores)
            kinds = models.scorer.score([crop.cues]).by_label
            if label.species is None:
                example = replace(example, foreseen=kinds[example.kind] > FORESEEN)
            yield TrainingCase(
                example,
                kinds,
                recorder.scores,
                _group(label) or str((photo.taken and photo.taken.date()) or "") or example.key,
            )

    def _recording(self, label: Label) -> Iterator[TrainingCase]:
        scores = heard_in(self._recordings, label.path)
        example = _example(label, *self._recordings.features(label.path), scores)
        bird = 0.9 if scores else 0.1
        yield TrainingCase(example, {Kind.BIRD: bird, NOTHING: 1 - bird}, scores, _group(label) or example.key)


def _example(label: Label, features: np.typing.ArrayLike, model: str, scores: Scores) -> Example:
    with label.path.open("rb") as file:
        key = hashlib.file_digest(file, "sha256").hexdigest()[:20]
    foreseen = label.species in sorted(scores, key=lambda name: -scores[name])[:3]
    return Example(str(label.kind or NOTHING), label.species, np.atleast_2d(features), model, foreseen, key=key)


def _group(label: Label) -> str:
    return " ".join(filter(None, map(label.columns.get, GROUP_COLUMNS)))
