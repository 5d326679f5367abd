"""Where a cheap check tells as much as a crop from the main stream would."""

from collections.abc import Sequence
from dataclasses import replace

from ornimetrics.geometry import Box, Polygon
from ornimetrics.kinds import Kind
from ornimetrics.sight import policy
from ornimetrics.sight.classification.classifier import LARGE, PLAIN
from ornimetrics.sight.classification.prediction import Prediction
from ornimetrics.sight.detection import MIN_SCORE, Proposal
from ornimetrics.sight.labels import BIRD
from ornimetrics.sight.tracking import identity
from ornimetrics.sight.tracking.answers import score_of
from ornimetrics.sight.tracking.track import Track
from ornimetrics.sight.tracking.turn import Turn


def empty_crop(track: Track, box: Box, hidden: Sequence[Polygon], turn: Turn) -> Prediction | None:
    """Weak motion is mostly wind. This crop is from the frame at hand, if that plainly shows nothing."""
    low = turn.pair.low
    if track.crops or track.priority >= policy.WEAK_PRIORITY or turn.pair.wake is None:
        return None
    if box.size >= LARGE or box.scaled(low.width, low.height).size < policy.GLANCE_PIXELS:
        return None
    if any(each.score >= MIN_SCORE or each.is_person for each in turn.detect(box, low, quick=False)):
        return None
    classifier = replace(turn.context.models.classifier, second_opinion=None)
    crop = classifier.classify(low, turn.at, Proposal(box), hidden)
    taught = turn.context.config.lessons and score_of([crop], turn.context).p_animal >= policy.DOUBT
    return None if taught or 1 - crop.cues.head[-1] >= policy.DOUBT else crop


def bird_has_gone(track: Track, box: Box, turn: Turn) -> bool:
    """Its blob has, and so have its colours."""
    lost = track.answer.kind is Kind.BIRD and track.moved and track.seen < turn.at and not turn.slow
    return lost and not identity.looks_the_same(track, turn.pair.low, box)


def is_same_bird(track: Track, crop: Prediction) -> bool:
    """Its earlier crops were compared with the empty spot, so this one need not be."""
    return track.answer.kind is Kind.BIRD and crop.cues.head[BIRD] >= PLAIN and not identity.is_unlike(track, crop)
