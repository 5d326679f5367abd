"""Looks for people in what is to be saved. The detector raises doubts, and the second opinion judges them."""

import math
from collections import deque
from collections.abc import Iterable, Sequence

from ornimetrics.arrays import Floats
from ornimetrics.capture.frames import Frame, whole
from ornimetrics.geometry import SAME_PLACE, Box
from ornimetrics.kinds import Kind
from ornimetrics.sight.classification.classifier import crop_of
from ornimetrics.sight.classification.prediction import Cues
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.detection import MIN_SCORE, window_around
from ornimetrics.sight.imaging import grey, levelled
from ornimetrics.sight.labels import PERSON
from ornimetrics.sight.motion.blobs import Motion, outlines, small_luma
from ornimetrics.sight.networks.detector import Detection
from ornimetrics.sight.pipeline import Stay

AROUND_SECONDS = 3.0  # either side of a sighting, that a person is taken to be there
# Of the second opinion's probability, times up to three where the detector agrees. A blurred bird can reach the first.
DOUBT, SURE = 0.3, 1.0
AGAIN_SECONDS = 1.0  # within which two doubts are a person
PART_OF_AN_ANIMAL = 0.9  # share of a box
SAME_THING = 0.8  # correlation of two crops' outlines
MIN_MOVER, LARGE_MOVER = 0.04, 0.3  # share of the frame: from which the detector looks closely, or the second opinion
MOVERS, MOVER_SECONDS = 2, 1.0  # in a frame, for the detector; between large ones, for the second opinion
STILL_SECONDS = 1.9  # between searches of a clip in which only animals move


def is_surely_animal(stay: Stay) -> bool:
    """What is only "an animal" may be a part of someone."""
    return stay.visit.answer.kind not in {Kind.PERSON, Kind.ANIMAL} and stay.p_person < DOUBT


class People:
    """When someone may have been in one camera's view. `animals` are boxes that are surely no people."""

    def __init__(self) -> None:
        self._seen: deque[float] = deque(maxlen=1024)
        self._doubted: deque[float] = deque(maxlen=64)
        self._cleared: deque[tuple[Box, Floats]] = deque(maxlen=16)  # a post that looks like a person does so all day
        self._motion: Motion | None = None
        self._watched = self._searched = self._mover_judged = -math.inf

    def note(self, at: float) -> None:
        if not self._seen or abs(at - self._seen[-1]) >= 1:
            self._seen.append(at)

    def note_crop(self, cues: Cues) -> None:
        named = cues.proposal.named
        self._weigh(cues.at, cues.p_person, named.score if named and cues.proposal.is_person else 0)

    def forbid(self, start: float, end: float, context: CameraContext) -> bool:
        """Whether a picture from this time may show someone, and so must not be kept."""
        near = any(start - AROUND_SECONDS <= at <= end + AROUND_SECONDS for at in self._seen)
        doubted = start == end and start in self._doubted  # one doubt costs that picture, but not a clip
        return (near or doubted) and not context.config.settings.privacy.keep_people

    def check(
        self, frame: Frame, at: float, animals: Sequence[Box], context: CameraContext, window: Box | None = None
    ) -> None:
        """A window of a frame, in pixels; or else all of it, and closely."""
        if not self._is_settled(at, context):
            detectors = context.models.detectors
            found = detectors.named_in_window(frame, window) if window else detectors.named_in_frame(frame, tiled=True)
            self._judge(frame, at, _doubts(found, animals, context), context)

    def check_photo(self, frame: Frame, at: float, context: CameraContext) -> None:
        """Nothing moves in a photo, so the second opinion looks at all of it for the legs that the detector misses."""
        if context.models.classifier.second_opinion:
            self._judge(frame, at, [Detection(Box(0, 0, 1, 1), Kind.PERSON, 0)], context)

    def check_clip(self, frame: Frame, at: float, animals: Sequence[Box], context: CameraContext) -> None:
        """Call it for a clip's frames in order. The detector may miss legs or someone far off, but they move."""
        if self._is_settled(at, context):
            return
        image, motion, seconds = small_luma(frame.luma), self._motion, at - self._watched
        self._watched = at
        if motion is None or motion.image.shape != image.shape or not 0 < seconds < AROUND_SECONDS:
            motion, seconds = Motion(image), AROUND_SECONDS
            self._motion, self._searched = motion, -math.inf
        blobs = sorted(motion.find(image, seconds, infrared=frame.infrared), key=lambda blob: -blob.salience)
        movers = [box for box in (motion.fractions(blob.box) for blob in blobs) if not _is_animal(box, animals)]
        motion.learn(seconds, [motion.pixels(box) for box in animals])
        # Where only animals have moved, the last search still holds.
        if movers or self._is_in_doubt(at) or at - self._searched >= STILL_SECONDS:
            self._searched = at
            self.check(frame, at, animals, context, whole(frame))
        for box in [box for box in movers if MIN_MOVER <= box.size < LARGE_MOVER][:MOVERS]:
            self.check(frame, at, animals, context, window_around(frame, box))
            if not self._is_in_doubt(at):
                motion.absorb(motion.pixels(box))
        large = [box for box in movers if box.size >= LARGE_MOVER]
        if large and context.models.classifier.second_opinion and abs(at - self._mover_judged) >= MOVER_SECONDS:
            self._mover_judged = at
            self._judge(frame, at, [Detection(max(large, key=lambda box: box.area), Kind.PERSON, 0)], context)

    def _is_in_doubt(self, at: float) -> bool:
        return any(abs(at - doubt) <= AGAIN_SECONDS for doubt in self._doubted)

    def _is_settled(self, at: float, context: CameraContext) -> bool:
        if context.models.detectors.general is None:
            self.note(at)
        return context.config.settings.privacy.keep_people or any(abs(at - seen) < 1 for seen in self._seen)

    def _judge(self, frame: Frame, at: float, doubts: Iterable[Detection], context: CameraContext) -> None:
        for doubt in doubts:
            if self._is_settled(at, context):
                return
            if (second_opinion := context.models.classifier.second_opinion) is None:
                self.note(at)
                return
            crop = levelled(crop_of(frame, doubt.box)[0])
            look = outlines(grey(crop).astype("float32"))
            if any(doubt.box.iou(box) > SAME_PLACE and (look * its).sum() > SAME_THING for box, its in self._cleared):
                continue
            if not self._weigh(at, float(second_opinion.classify(crop)[PERSON]), doubt.score):
                self._cleared.append((doubt.box, look))

    def _weigh(self, at: float, p_person: float, detector_score: float) -> bool:
        """Whether it is a doubt at least."""
        if (weight := p_person * (1 + 2 * detector_score)) < DOUBT:
            return False
        if weight >= SURE or any(0 < abs(at - other) <= AGAIN_SECONDS for other in self._doubted):
            self.note(at)
        self._doubted.append(at)
        return True


def _doubts(found: Iterable[Detection], animals: Sequence[Box], context: CameraContext) -> list[Detection]:
    """Best first. With a second opinion to judge them, the faintest count too."""
    min_score = 0 if context.models.classifier.second_opinion else MIN_SCORE
    people = (each for each in found if each.kind is Kind.PERSON and each.score >= min_score)
    return [each for each in sorted(people, key=lambda each: -each.score) if not _is_animal(each.box, animals)]


def _is_animal(box: Box, animals: Sequence[Box]) -> bool:
    return any(box.iou(animal) >= SAME_PLACE or box.inside(animal) >= PART_OF_AN_ANIMAL for animal in animals)
