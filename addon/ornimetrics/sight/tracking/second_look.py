"""Decides when the second opinion is asked for a bird's species. It costs more than all else that a crop gets."""

from collections.abc import Sequence
from dataclasses import replace

from ornimetrics.kinds import Kind
from ornimetrics.sight import policy
from ornimetrics.sight.classification.prediction import Prediction
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.imaging import levelled
from ornimetrics.sight.scorer import Score
from ornimetrics.sight.tracking.identity import is_unlike
from ornimetrics.sight.tracking.track import Track


def with_second_look(
    crop: Prediction, alone: Score, track: Track, tracks: Sequence[Track], context: CameraContext
) -> Prediction:
    """The crop, with the second opinion's species if they could change this track's answer."""
    second, cues = context.models.classifier.second_opinion, crop.cues
    if second is None or crop.bird is None or alone.by_label[Kind.BIRD] < policy.RECORD:
        return crop
    if cues.infrared or cues.pixels < policy.MIN_LOOK_PIXELS or len(track.looked) >= policy.MAX_LOOKS:
        return crop
    # A bird that has hopped starts a new track, which is about to be joined to the one that it left.
    own = [track] if track.crops else [each for each in tracks if each.has_left(crop.at)]
    if any(_needs_none(each, crop) and not is_unlike(each, crop) for each in own):
        return crop
    if not context.models.namer.is_in_doubt(crop, context.priors(crop.at)):
        return crop
    return replace(crop, bird=replace(crop.bird, second_opinion=second.name(levelled(crop.crop))))


def _needs_none(track: Track, crop: Prediction) -> bool:
    """It has its name, or has had its looks, or this picture would tell no more than the last."""
    if track.answer.species or len(track.looked) >= policy.MAX_LOOKS:
        return True
    return any(
        crop.at - each.at < policy.LOOK_SECONDS and crop.rank < each.rank * policy.BETTER_PICTURE
        for each in track.looked
    )
