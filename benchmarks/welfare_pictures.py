"""The second opinion's embeddings of healthy and altered birds, made once and cached.

Species and cameras fall in two parts: prompts and limits are chosen on "tune", and figures come from "measure".
"""

from collections.abc import Iterable, Iterator
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.clips import frames
from benchmarks.data import animal_detector, fold, labels, made_small, read
from benchmarks.footage.sprites import sprites
from benchmarks.learning_data import backdrops, fluffed, lying, seeded, stored
from ornimetrics.arrays import Floats, Pixels
from ornimetrics.geometry import WHOLE, Box
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch
from ornimetrics.kinds import Kind
from ornimetrics.sight.imaging import fitted, levelled
from ornimetrics.sight.networks.siglip import Siglip

PARTS = {"tune": (0, 2, 4), "measure": (1, 3, 5)}  # folds
PASTED = 100  # birds
Embedded = list[tuple[str | None, Floats]]  # each picture's species and embedding


def wet(photo: Pixels, rng: Generator) -> Pixels:
    """Darker, with streaks of rain and drops on the lens."""
    photo = fitted(photo, 224)
    soft, drops, rain = cv2.GaussianBlur(photo, (0, 0), 4), np.zeros(photo.shape[:2]), np.zeros(photo.shape[:2])
    for x, y in rng.integers(224, size=(8, 2)).tolist():
        cv2.circle(drops, (x, y), int(rng.integers(6, 18)), 1, -1)
    for x, y in rng.integers(224, size=(60, 2)).tolist():
        cv2.line(rain, (x, y), (x + 3, y + 16), 50, 1)
    return np.uint8((np.where(drops[..., None] > 0, soft, photo) * 0.75 + rain[..., None]).clip(0, 255))


def backlit(photo: Pixels, rng: Generator) -> Pixels:
    return np.uint8((photo / 255) ** rng.uniform(1.8, 2.6) * 200 + 45)


FORMS = {
    "plain": lambda photo, _: photo,
    "small": lambda photo, _: made_small(photo, 66),
    "wet": wet,
    "blurred": lambda photo, rng: cv2.GaussianBlur(fitted(photo, 224), (0, 0), rng.uniform(1.2, 2.5)),
    "backlit": backlit,
}


@cache
def second_opinion() -> Siglip:
    return Siglip(spec := choose("second_opinion", {}), fetch(spec))


def _embedded(pictures: Iterable[tuple[str | None, Pixels]]) -> Embedded:
    return [(species, second_opinion().embed(levelled(picture))) for species, picture in pictures]


def _crop(picture: Pixels, box: Box) -> Pixels:
    height, width = picture.shape[:2]
    box = box.scaled(width, height)
    return picture[box.window(box.size * 1.2, width, height).slices]


def _filmed(part: str) -> Iterator[tuple[None, Pixels]]:
    for label in labels("clips"):
        if label.kind is Kind.BIRD and fold(label) in PARTS[part]:
            for frame in frames(label.path.stem, 10):
                for found in animal_detector().detect(frame, 256)[:1]:
                    if found.score >= 0.5:
                        yield None, _crop(frame, found.box)


@stored
def welfare_pictures(part: str, case: str) -> Embedded:
    """Each photo comes in one of the forms. The same cut-out birds are pasted as they are, fluffed up and lying."""
    rng = seeded("welfare", part, case)
    if case == "clips":
        return _embedded(_filmed(part))
    if case.startswith("poultry-"):
        hens = (one for one in labels("poultry") if f"poultry-{one.columns['label']}" == case)
        return _embedded((None, _crop(read(one.path), one.boxes[0] if one.boxes else WHOLE)) for one in hens)
    if case in FORMS:
        photos = [one for one in labels("birds") if fold(one) in PARTS[part]][list(FORMS).index(case) :: len(FORMS)]
        return _embedded((one.species, FORMS[case](read(one.path), rng)) for one in photos)
    birds = [one for index in PARTS[part] for one in sprites(index) if one.label.kind is Kind.BIRD]
    if case.startswith("more-"):  # for fitting: every bird, and each that lies twice
        birds, views = birds * (1 + (case == "more-lying")), backdrops("fit") + backdrops(part)
    else:
        birds, views = birds[:: len(birds) // PASTED][:PASTED], backdrops(part)
    alter = {"pasted": lambda rgba, _: rgba, "fluffed": fluffed, "lying": lying}[case.removeprefix("more-")]
    return _embedded(
        (bird.label.species, views[index % len(views)].crops(alter(bird.rgba, rng), rng, 1)[0])
        for index, bird in enumerate(birds)
    )
