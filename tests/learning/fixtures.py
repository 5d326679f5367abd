"""Visits with the real backbone's features: of real photos, or scattered around them where hundreds are needed."""

from functools import cache

import cv2
import numpy as np

from ornimetrics.geometry import Box
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch
from ornimetrics.learning.projection import normalised, projection_for
from ornimetrics.messages.sight import Crop
from ornimetrics.sight.imaging import levelled, resized
from ornimetrics.sight.networks.backbone import Backbone
from tests.support.scripted import sighting

CARDINAL, SPARROW = "Cardinalis cardinalis", "Passer domesticus"
SPEC = choose("backbone", {})
MODEL = SPEC.id


@cache
def backbone():
    return Backbone(SPEC, fetch(SPEC))


def features_of(picture):
    return backbone().encode(levelled(picture)).features


class Photos:
    def __init__(self, data):
        self.data, self.features = data, cache(self._features)

    def paths(self, species):
        return sorted((self.data / "birds" / species.replace(" ", "_")).iterdir())

    def picture(self, species, index):
        return resized(cv2.imread(str(self.paths(species)[-index - 1]), cv2.IMREAD_COLOR_RGB), 160, 160)

    def _features(self, species, index):
        return features_of(self.picture(species, index))


def scattered(features, rng, crops=3, posture=0.0):
    """`posture` is how many deviations it is moved towards lying on its side."""
    lying = projection_for(MODEL).postures[1]
    return normalised(features) + rng.normal(0, 0.008, (crops, len(features))) + posture * lying / (lying @ lying)


def visit_by(species, rows, at, *, jpeg=b"crop", model=MODEL, quality=0.9, infrared=False, **fields):
    crops = (Crop(jpeg, at, Box(0.1, 0.1, 0.4, 0.4), 160, quality, infrared, row, model) for row in np.atleast_2d(rows))
    return sighting(species=species, at=at, crops=tuple(crops), **{"frame": None} | fields)
