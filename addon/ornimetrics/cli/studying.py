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
from ornimetrics.evidence.sense import NOTHING, Scores, Send, Snapshot
from ornimetrics.kinds import Kind
from ornimetrics.learning.lessons import Example
from ornimetrics.learning.training import TrainingCase
from ornimetrics.settings.model import Settings
from ornimetrics.sight.eyes import Eyes
from ornimetrics.sight.kind import LABELS
from ornimetrics.sight.models import Models
from ornimetrics.sight.naming import Circumstances
from ornimetrics.sight.photos import WHOLE
from ornimetrics.sound.files import RecordingAnalyzer

GROUP_COLUMNS = ("camera", "day", "date", "sequence", "recording")


@dataclass
class Eavesdropper:
    """Lessons that change nothing, and note the species scores that they are given."""

    scores: Scores = field(default_factory=dict)

    def adjust_kinds(self, scores: Scores, *_: object) -> Scores:
        return scores

    def adjust_species(self, scores: Scores, *_: object) -> Scores:
        self.scores = scores
        return scores


def heard_in(ears: RecordingAnalyzer, path: Path) -> Scores:
    """Each species' best confidence. Several birds can sing at once, but lessons take shares of 1."""
    scores: Scores = {}
    for finding in ears.analyze(path):
        for one in finding.answer.candidates:
            scores[one.species] = max(scores.get(one.species, 0), one.confidence)
    total = max(sum(scores.values()), 1)
    return {species: score / total for species, score in scores.items()}


class Student:
    def __init__(self, settings: Settings, send: Send) -> None:
        self._settings, self._send = settings, send

    def study(self, label: Label) -> Iterator[TrainingCase]:
        if is_photo(label.path):
            return self._photo(label)
        if is_recording(label.path):
            return self._recording(label)
        raise MediaError(f"{label.path}: only pictures and recordings can be trained on.")

    @cached_property
    def _eyes(self) -> Eyes:
        if eyes := Models(self._send).refresh(self._settings):
            return eyes
        raise ModelError("Pictures cannot be trained on without the backbone model.")

    @cached_property
    def _ears(self) -> RecordingAnalyzer:
        return RecordingAnalyzer(Snapshot(self._settings), self._send)

    def _photo(self, label: Label) -> Iterator[TrainingCase]:
        photo, eyes, boxes = read_photo(label.path), self._eyes, label.boxes
        if label.kind and not boxes:
            boxes = tuple(found.box for found in eyes.survey(photo.frame, 0)[:1] if found.score >= 0.4)
        for box in boxes or (WHOLE,):
            look, listener = eyes.look(photo.frame, box, 0, None, None), Eavesdropper()
            settings = replace(self._settings, place=label.place or self._settings.place)
            eyes.namer.name([look], 1, Circumstances(Snapshot(settings, lessons=listener)))
            example = _example(label, look.features, eyes.backbone.id, listener.scores)
            kinds = dict(zip(LABELS, look.kinds.tolist(), strict=True))
            if label.species is None:
                example = replace(example, foreseen=kinds[example.kind] > 0.1)
            yield TrainingCase(
                example,
                kinds,
                listener.scores,
                _group(label) or str((photo.taken and photo.taken.date()) or "") or example.key,
            )

    def _recording(self, label: Label) -> Iterator[TrainingCase]:
        scores = heard_in(self._ears, label.path)
        example = _example(label, *self._ears.features(label.path), scores)
        bird = 0.9 if scores else 0.1
        yield TrainingCase(example, {Kind.BIRD: bird, NOTHING: 1 - bird}, scores, _group(label) or example.key)


def _example(label: Label, features: np.typing.ArrayLike, model: str, scores: Scores) -> Example:
    with label.path.open("rb") as file:
        key = hashlib.file_digest(file, "sha256").hexdigest()[:20]
    foreseen = label.species in sorted(scores, key=lambda name: -scores[name])[:3]
    return Example(str(label.kind or NOTHING), label.species, np.atleast_2d(features), model, foreseen, key)


def _group(label: Label) -> str:
    return " ".join(filter(None, map(label.columns.get, GROUP_COLUMNS)))
