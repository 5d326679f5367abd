"""Compares a crop with the same spot a while before. To the backbone, a feeder looks much like a bird."""

from collections import deque

from ornimetrics.arrays import Floats
from ornimetrics.capture.frames import Frame
from ornimetrics.geometry import SAME_PLACE, Box
from ornimetrics.sight import policy
from ornimetrics.sight.classification.classifier import PLAIN, Classifier
from ornimetrics.sight.classification.prediction import EmptySpot, Prediction
from ornimetrics.sight.detection import SURE_SCORE
from ornimetrics.sight.labels import BIRD

EMPTY_FRAME_SECONDS = 5.0  # between the two that are kept


class BackgroundCheck:
    def __init__(self) -> None:
        self._frames: deque[tuple[float, Frame]] = deque(maxlen=2)
        self._spots: deque[tuple[Frame, Box, Floats, float]] = deque(maxlen=policy.CROPS_A_FRAME)

    def note_empty(self, at: float, frame: Frame) -> None:
        if not self._frames or at - self._frames[-1][0] >= EMPTY_FRAME_SECONDS:
            self._frames.append((at, frame))

    @property
    def empty_view(self) -> Frame | None:
        """The older of the two, as an animal may have been on its way in the newer."""
        return self._frames[0][1] if self._frames else None

    def check(self, prediction: Prediction, frame: Frame | None, classifier: Classifier) -> EmptySpot | None:
        """None where it would change nothing, or there is no empty frame in the same light."""
        cues = prediction.cues
        plain_bird = cues.head[BIRD] >= PLAIN and cues.proposal.score >= SURE_SCORE
        plain_nothing = 1 - min(cues.head[-1], cues.opinion[-1]) < policy.DOUBT
        if plain_bird or plain_nothing or frame is None or frame.infrared != cues.infrared:
            return None
        known = (spot for spot in self._spots if spot[0] is frame and spot[1].iou(prediction.box) > SAME_PLACE)
        if (spot := next(known, None)) is None:
            self._spots.append(
                spot := (frame, prediction.box, *classifier.features_and_p_animal(frame, prediction.box))
            )
        *_, features, p_animal = spot
        return EmptySpot(p_animal, prediction.similarity(features))
