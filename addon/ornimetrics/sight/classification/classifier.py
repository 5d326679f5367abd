"""Cuts a crop from a frame, and asks the networks what it shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.capture.frames import Frame
from ornimetrics.geometry import Box, Polygon
from ornimetrics.sight import policy
from ornimetrics.sight.classification.kind_head import KindHead, stock_kinds
from ornimetrics.sight.classification.prediction import BirdScores, Cues, Prediction
from ornimetrics.sight.detection import MIN_SCORE, Proposal
from ornimetrics.sight.imaging import grey, levelled, quality_of
from ornimetrics.sight.labels import BIRD
from ornimetrics.sight.networks.backbone import Backbone, Encoding
from ornimetrics.sight.networks.siglip import Siglip
from ornimetrics.sight.networks.species import SpeciesModel
from ornimetrics.sight.regions import polygon_pixels
from ornimetrics.sight.species.bird_classes import bird_probabilities

CROP_LENGTHS, MIN_CROP_PIXELS, MAX_CROP_PIXELS = 1.2, 32, 448
SECOND_OPINION_LENGTHS = 2.0  # it knows an animal better in its surroundings
LARGE = 0.6  # share of the frame's width or height
SECOND_VIEW = 1.3  # times as wide
PLAIN = 0.9  # the head's probability for one kind, which needs no closer look, nor for a bird a second opinion


@dataclass(frozen=True)
class Classifier:
    backbone: Backbone
    head: KindHead
    species: SpeciesModel | None
    second_opinion: Siglip | None

    def classify(self, frame: Frame, at: float, proposal: Proposal, hidden: Sequence[Polygon] = ()) -> Prediction:
        """`hidden` parts of the frame are painted out, so that a neighbour is not taken for what is proposed."""
        prediction, encoding = self._first_opinion(frame, at, proposal, hidden)
        loose = not proposal.second_view and proposal.score < MIN_SCORE and prediction.cues.pixels > 2 * MIN_CROP_PIXELS
        if loose and prediction.cues.top_score < PLAIN and (spot := self.head.spot(encoding)):
            closer = self._first_opinion(frame, at, Proposal(spot.within(prediction.window)), hidden)
            prediction, encoding = max((prediction, encoding), closer, key=lambda each: each[0].cues.top_score)
        cues, crop = prediction.cues, _prepared(prediction.crop, proposal)
        plain_bird = cues.head[BIRD] >= PLAIN and not cues.infrared
        plain_nothing = 1 - cues.head[-1] < policy.DOUBT and proposal.score < MIN_SCORE
        # The head has never seen a person, so it cannot rule out a hand at the lens, or legs.
        large = proposal.box.size >= LARGE
        if self.second_opinion and (large or not (plain_bird or plain_nothing)):
            wider, _ = crop_of(frame, prediction.box, SECOND_OPINION_LENGTHS * _widening(proposal), hidden)
            cues = replace(cues, second_opinion=self.second_opinion.classify(_prepared(wider, proposal)))
        may_be_bird = max(cues.head[BIRD], cues.opinion[BIRD]) > policy.DOUBT
        return replace(prediction, cues=cues, bird=self.bird_scores(crop, encoding) if may_be_bird else None)

    def bird_scores(self, crop: Pixels, encoding: Encoding) -> BirdScores:
        logits, plumages = self.species.judge(crop) if self.species else (np.zeros(1), None)
        return BirdScores(logits, bird_probabilities(encoding), plumages)

    def features_and_p_animal(self, frame: Frame, box: Box) -> tuple[Floats, float]:
        """Of exactly this box, by the backbone alone."""
        prediction, _ = self._first_opinion(frame, 0, Proposal(box), ())
        return prediction.features, 1 - float(prediction.cues.head[-1])

    def _first_opinion(
        self, frame: Frame, at: float, proposal: Proposal, hidden: Sequence[Polygon]
    ) -> tuple[Prediction, Encoding]:
        pixels = proposal.box.scaled(frame.width, frame.height).size
        crop, window = crop_of(frame, proposal.box, CROP_LENGTHS * _widening(proposal), hidden)
        encoding = self.backbone.encode(_prepared(crop, proposal))
        stock = stock_kinds(encoding)
        head, quality = self.head.score(encoding.features, stock), quality_of(crop, proposal.box, pixels)
        cues = Cues(at, proposal, round(pixels), quality, frame.infrared, head, stock)
        return Prediction(cues, crop, window, encoding.features, None), encoding


def _widening(proposal: Proposal) -> float:
    return SECOND_VIEW if proposal.second_view else 1


def _prepared(crop: Pixels, proposal: Proposal) -> Pixels:
    return levelled(cv2.flip(crop, 1) if proposal.second_view else crop)


def crop_of(
    frame: Frame, box: Box, lengths: float = CROP_LENGTHS, hidden: Sequence[Polygon] = ()
) -> tuple[Pixels, Box]:
    """A square around a box, and where it lies. Both boxes are fractions of the frame."""
    animal = box.scaled(frame.width, frame.height)
    window = animal.window(max(animal.size * lengths, MIN_CROP_PIXELS), frame.width, frame.height)
    crop = frame.window(window, MAX_CROP_PIXELS)
    if frame.infrared:
        crop = cv2.cvtColor(grey(crop), cv2.COLOR_GRAY2RGB)
    window = window.scaled(1 / frame.width, 1 / frame.height)
    if hidden:
        painted = polygon_pixels(hidden, window, crop.shape[1], crop.shape[0])
        crop[painted > 0] = cv2.mean(crop, cv2.bitwise_not(painted))[: crop.shape[-1]]
    return crop, window
