"""Sight's models as they ship, and as fitted without one fold."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks.data import WORK
from models.fit_kind import fold_head
from ornimetrics.settings.model import Place, Settings
from ornimetrics.sight.classification.kind_head import KindHead
from ornimetrics.sight.loading import SightModelLoader
from ornimetrics.sight.models import Models
from ornimetrics.sight.scorer import WEIGHTS, TrackScorer


@cache
def shipped() -> Models:
    return SightModelLoader(lambda _: None).refresh(Settings(place=Place(0, 0)))


def scorer_path(without: int) -> Path:
    """`models.fit_scorer` writes it."""
    return WORK / f"track-scorer-without-{without}.json"


@cache
def models_without(fold: int, *, second_opinion: bool = True, fitted: bool = True) -> Models:
    """Until it is `fitted`, the scorer is the shipped one."""
    models, weights = shipped(), scorer_path(fold) if fitted else WEIGHTS
    second = models.classifier.second_opinion if second_opinion else None
    return replace(
        models,
        classifier=replace(models.classifier, head=KindHead.load(fold_head(fold)), second_opinion=second),
        scorer=TrackScorer.load(animal_detector=True, second_opinion=second_opinion, path=weights),
    )
