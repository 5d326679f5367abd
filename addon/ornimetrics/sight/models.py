"""The models that sight has at one time."""

from dataclasses import dataclass

from ornimetrics.sight.classification.classifier import Classifier
from ornimetrics.sight.detection import Detectors
from ornimetrics.sight.scorer import TrackScorer
from ornimetrics.sight.species.naming import Namer


@dataclass(frozen=True)
class Models:
    detectors: Detectors
    classifier: Classifier
    scorer: TrackScorer
    namer: Namer
