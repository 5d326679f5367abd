"""Which boxes, crops and tracks are one animal."""

from collections.abc import Sequence

from ornimetrics.capture.frames import Frame
from ornimetrics.geometry import SAME_PLACE, Box
from ornimetrics.sight import policy
from ornimetrics.sight.classification.classifier import CROP_LENGTHS, crop_of
from ornimetrics.sight.classification.prediction import ALIKE, Prediction
from ornimetrics.sight.detection import MIN_SCORE, SURE_SCORE, Proposal
from ornimetrics.sight.imaging import colour_distance
from ornimetrics.sight.scorer import Score
from ornimetrics.sight.tracking.answers import answer_of
from ornimetrics.sight.tracking.association import GROWTH, TOUCHING, is_within_reach
from ornimetrics.sight.tracking.track import Track
from ornimetrics.sight.tracking.turn import Turn
from ornimetrics.sight.visits import are_surely_two_species, are_two_animals

OTHER_COLOURS = 0.35  # Bhattacharyya distance, beyond which an animal that has its answer gets a crop again


def matching(box: Box, found: Sequence[Proposal], animals: Sequence[Box]) -> Proposal | None:
    """The detection that holds a box, or is a good part of it, and is not one of these other animals'."""
    fitting = (
        each
        for each in found
        if each.box.overlap(box) > SAME_PLACE
        and each.box.iou(box) > (TOUCHING**2 if each.score >= SURE_SCORE and each.box.area > box.area else TOUCHING)
        and all(each.box.iou(other) <= max(each.box.iou(box), TOUCHING) for other in animals)
    )
    return max(fitting, key=lambda each: each.score**2 * each.box.iou(box), default=None)


def neighbours(box: Box, found: Sequence[Proposal], animals: Sequence[Box]) -> list[Box]:
    """The other things that a crop of this box could be mistaken for."""
    detected = (each.box for each in found if each.score >= MIN_SCORE and each.box.overlap(box) < TOUCHING)
    return [
        *detected,
        *(animal for animal in animals if box.inside(animal) < SAME_PLACE and box.iou(animal) < TOUCHING),
    ]


def looks_the_same(track: Track, frame: Frame, box: Box) -> bool:
    """By size and colours alone."""
    best = track.best[0]
    same_size = 1 / GROWTH < box.size / best.box.size < GROWTH
    return same_size and colour_distance(crop_of(frame, box)[0], best.crop) < OTHER_COLOURS


def is_unlike(track: Track, crop: Prediction) -> bool:
    return all(crop.similarity(other.features) < ALIKE for other in track.best)


def min_p_animal(track: Track, crop: Prediction) -> float:
    """Under this, a crop has missed the track's animal."""
    if not track.is_animal:
        return policy.DOUBT
    return policy.RECORD if is_unlike(track, crop) else policy.STILL_THERE


def is_replaced(track: Track, crop: Prediction, alone: Score, turn: Turn) -> bool:
    """Whether another animal has taken this one's place, as happens all day at a feeder."""
    if not track.is_animal:
        return False
    answer = answer_of(alone, [crop], turn.context, confirmed=True)
    return are_surely_two_species(track.answer, answer) or (
        are_two_animals(track.answer, answer) and is_unlike(track, crop)
    )


def are_one_animal(track: Track, other: Track, turn: Turn, *, crowded: bool) -> bool:
    """An animal may show as several parts, or hop and leave its old track behind. `track` has just had a crop."""
    if not (track.score and other.score):
        return track.is_animal and track.moved and other.box.inside(track.box) > SAME_PLACE
    if not (track.is_animal or other.is_animal) or are_two_animals(track.answer, other.answer):
        return False
    if not other.has_left(turn.at) and track.box.iou(other.box) > SAME_PLACE:
        return True
    # Their crops may point to two animals well before either is sure.
    if track.score.agreement(other.score) < policy.SAME_KIND:
        return False
    if other.has_left(turn.at) and other.recent[-1].at <= track.born:
        return (is_within_reach(other, track.box, turn.seconds) and not crowded) or track.box.iou(other.box) > TOUCHING
    parted = track.is_detected and other.is_detected
    touching = track.box.grown(CROP_LENGTHS).overlap(other.box) > 0
    return track.box.overlap(other.box) > SAME_PLACE or (touching and not parted)
