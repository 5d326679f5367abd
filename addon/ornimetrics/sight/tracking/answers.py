"""From a track's crops to its score and its answer."""

from collections.abc import Sequence

import numpy as np

from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.sight import policy
from ornimetrics.sight.classification.prediction import Prediction
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.labels import LABELS
from ornimetrics.sight.scorer import Score
from ornimetrics.sight.tracking.track import best_of


def score_of(crops: Sequence[Prediction], context: CameraContext) -> Score:
    """With what the user has taught."""
    score = context.models.scorer.score([crop.cues for crop in crops])
    if (lessons := context.config.lessons) is None:
        return score
    scores = lessons.adjust_kinds(
        score.by_label, best_of(list(crops))[0].features[None], context.models.classifier.backbone.id
    )
    return Score(np.array([scores.get(label, 0.0) for label in LABELS]))


def is_confirmed(score: Score, crops: Sequence[Prediction], context: CameraContext) -> bool:
    """Whether the crops point to the same kind without any one of them, so that no alert rests on a single crop."""
    if len(crops) == 1 or score.p_kind < policy.ALERT or score.kind is Kind.BIRD:
        return False
    rests = (score_of([other for other in crops if other is not crop], context) for crop in crops)
    return all(rest.by_label[score.kind] >= policy.CONFIRM for rest in rests)


def answer_of(score: Score, crops: Sequence[Prediction], context: CameraContext, *, confirmed: bool) -> Answer:
    """Any kind but a bird must be `confirmed`, as it also is when no other crop will come."""
    kind = score.kind
    if score.p_kind >= policy.RECORD and kind is Kind.BIRD:
        return context.models.namer.name(crops, score.p_kind, context.priors(crops[0].at))
    reason = f"Judged from {'one picture' if len(crops) == 1 else f'{len(crops)} pictures'}."
    if score.p_kind >= policy.ALERT and kind is not Kind.ANIMAL and confirmed:
        return Answer(kind, score.p_kind, reasons=(reason,))
    guess = "" if kind is Kind.ANIMAL else f" The best guess is {kind}."
    return Answer(Kind.ANIMAL, score.p_animal, reasons=(reason + guess,))
