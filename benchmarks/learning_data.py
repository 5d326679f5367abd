"""Features for the learning benchmarks, made once and cached. Feeder visits are generated from cut-out photos.

Species and views fall in three parts: the shipped data are fitted on "fit", constants are chosen on "tune", and
figures come from "measure".
"""

import pickle
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, wraps

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.clips import empty_view
from benchmarks.data import WORK, backbone, bird_photos, labels, read
from benchmarks.footage.sprites import Sprite, box_of, cut_out, posed
from ornimetrics.arrays import Floats, Pixels
from ornimetrics.capture.sample import paste
from ornimetrics.evaluation.labels import Label
from ornimetrics.sight.imaging import from_jpeg, levelled, resized, to_jpeg

VIEWS = {
    "fit": ("window-00", "window-04", "empty-waving-tree", "night-raccoon"),
    "tune": ("close-chase", "empty-windy-tree"),
    "measure": ("tube-feeder", "ground-feeding"),
}
DUSK = (0.62, 0.48, 0.36)  # gains of red, green and blue


def stored(make: Callable) -> Callable:
    @cache
    @wraps(make)
    def recall(*arguments: str) -> object:
        path = WORK / "learning" / f"{'-'.join((make.__name__, *arguments))}.pickle"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(make(*arguments)))
        return pickle.loads(path.read_bytes())  # noqa: S301 - written just above

    return recall


def seeded(*words: str) -> Generator:
    return np.random.default_rng(zlib.crc32(" ".join(words).encode()))


def species_of(part: str) -> list[str]:
    """Commonest first. Garden species go to "tune" and "measure" in turn, and all others to "fit"."""
    ranked = [name for name, _ in Counter(one.species for one in bird_photos(garden=part != "fit")).most_common()]
    return ranked if part == "fit" else ranked[part == "measure" :: 2]


def photos_of(part: str) -> list[Label]:
    wanted = set(species_of(part))
    return [label for label in labels("birds") if label.species in wanted]


@stored
def birds(part: str) -> list[Sprite]:
    found = []
    for label in photos_of(part)[:: 2 if part == "fit" else 1]:
        photo = read(label.path)
        if box := box_of(label, photo):
            rgba = cut_out(photo, box)
            if max(rgba.shape[:2]) >= 90 and min(rgba.shape[:2]) >= 40 and 0.3 < (rgba[..., 3] > 127).mean() < 0.78:
                found.append(Sprite(label, rgba))
    return found


def fluffed(rgba: Pixels, rng: Generator) -> Pixels:
    """The body swells across its axis, and its feathers ruffle."""
    rgba = np.pad(rgba, [(max(rgba.shape[:2]) // 3,) * 2] * 2 + [(0, 0)])
    body = np.argwhere(rgba[..., 3] > 127)[:, ::-1]
    centre, (spreads, axes) = body.mean(axis=0), np.linalg.eigh(np.cov(body.T))
    across, along = np.moveaxis((np.dstack(np.indices(rgba.shape[:2])[::-1]) - centre) @ axes, 2, 0)
    swell = 1 + rng.uniform(0.45, 0.7) * np.exp(-(along**2) / (3 * spreads[1]))
    ruffle = cv2.GaussianBlur(rng.standard_normal((*rgba.shape[:2], 2)), (0, 0), 1.2) * len(rgba) / 45
    source = np.dstack([across / swell, along * 1.1]) @ axes.T + centre + ruffle
    rgba = cv2.remap(rgba, source.astype(np.float32), None, cv2.INTER_LINEAR)
    left, top, width, height = cv2.boundingRect(np.uint8(rgba[..., 3] > 127))
    return rgba[top : top + height, left : left + width]


def plump(rgba: Pixels, rng: Generator) -> Pixels:
    """Only stretched towards round, with its feathers smooth. Nothing is fitted on this one."""
    height, width = rgba.shape[:2]
    factor = rng.uniform(1.4, 1.7)
    return resized(rgba, *((width, round(height * factor)) if width > height else (round(width * factor), height)))


def lying(rgba: Pixels, rng: Generator) -> Pixels:
    return np.ascontiguousarray(np.rot90(rgba, rng.choice([1, 3])))


@dataclass(frozen=True)
class Backdrop:
    view: Pixels
    light: tuple[float, float, float] = (1, 1, 1)
    close: bool = False  # every crop shows nearly all of the view

    def crops(self, rgba: Pixels, rng: Generator, count: int = 2) -> list[Pixels]:
        """One visit, with its own place in the view, light, size and pose. The bird shifts between crops."""
        side = round(min(self.view.shape[:2]) * rng.uniform(*((0.85, 0.95) if self.close else (0.3, 0.45))))
        top, left = (rng.integers(length - side) for length in self.view.shape[:2])
        size, angle, stretch = rng.integers(120, 200), rng.uniform(-15, 15), rng.uniform(0.88, 1.12)
        light = np.array(self.light) * rng.uniform(0.7, 1.15) * rng.uniform(0.92, 1.08, 3)
        flip, crops = rng.random() < 0.5, []
        for _ in range(count):
            crop = resized(self.view[top : top + side, left : left + side], size, size)
            turned = flip != (rng.random() < 0.3)
            pose = posed(rgba, size * rng.uniform(0.76, 0.88), angle + rng.normal(0, 7), stretch, flip=turned)
            paste(crop, pose, tuple(size * rng.normal(0.5, 0.025, 2)))
            lit = cv2.GaussianBlur(crop * light, (0, 0), rng.uniform(0.3, 0.9)) + rng.normal(0, 2, crop.shape)
            crops.append(from_jpeg(to_jpeg(np.uint8(lit.clip(0, 255)), 80)))
        return crops

    def visit(self, rgba: Pixels, rng: Generator, count: int = 2) -> Floats:
        return encoded(self.crops(rgba, rng, count))


def encoded(crops: list[Pixels]) -> Floats:
    return np.stack([backbone().encode(levelled(crop)).features for crop in crops])


def backdrops(part: str) -> list[Backdrop]:
    return [Backdrop(empty_view(name)) for name in VIEWS[part]]


@stored
def variations() -> dict[str, Floats]:
    """Birds x views x features: each of the "fit" birds on many backgrounds, as it is and altered."""
    rng, backgrounds = seeded("variations"), [one for one in labels("empty") if one.columns["source"] != "porch"]

    def view(rgba: Pixels) -> Floats:
        behind = empty_view(rng.choice(VIEWS["fit"])) if rng.random() < 0.5 else read(rng.choice(backgrounds).path)
        return Backdrop(behind, tuple(rng.uniform(0.6, 1) * rng.uniform(0.75, 1.1, 3))).visit(rgba, rng, 1)[0]

    sprites = birds("fit")[:300]
    return {
        "healthy": np.array([[view(one.rgba) for _ in range(6)] for one in sprites]),
        "fluffed": np.array([[view(fluffed(one.rgba, rng)) for _ in range(2)] for one in sprites]),
        "lying": np.array([[view(lying(one.rgba, rng)) for _ in range(2)] for one in sprites]),
    }


@stored
def flock(part: str, species: str) -> list[tuple[int, Floats]]:
    """Visits by ten birds of one species, some far more often than others, on both of the part's views."""
    rng, views = seeded("flock", species), backdrops(part)
    alike = [one for one in birds(part) if one.label.species == species]
    ten = [alike[index].rgba for index in rng.choice(len(alike), 10, replace=False)]
    shares = np.linspace(1, 4, 10)
    order = rng.choice(10, 500 if part == "measure" else 250, p=shares / shares.sum())
    return [(int(bird), views[rng.integers(2)].visit(ten[bird], rng)) for bird in order]


@stored
def welfare_cases(part: str, *draw: str) -> dict[str, list[tuple[str, list[Floats]]]]:
    """For each case, birds with their species and visits. No bird of the baseline is in another case."""
    rng, (home, elsewhere) = seeded("patients", part, *draw), backdrops(part)
    sprites = [birds(part)[index] for index in rng.permutation(len(birds(part)))]
    unseen, regulars = sprites[:90], sprites[90:]

    def case(who: list[Sprite], backdrop: Backdrop, visits: int, alter: Callable = lambda rgba, _: rgba) -> list:
        altered = ((one.label.species, alter(one.rgba, rng)) for one in who)
        return [(species, [backdrop.visit(rgba, rng) for _ in range(visits)]) for species, rgba in altered]

    return {
        "baseline": case([regulars[index % len(regulars)] for index in range(240)], home, 1),
        "healthy": case(unseen, home, 3),
        "dusk": case(unseen[:40], Backdrop(home.view, DUSK), 3),
        "elsewhere": case(unseen[40:80], elsewhere, 3),
        "fluffed": case(unseen[:30], home, 3, fluffed),
        "lying": case(unseen[30:60], home, 3, lying),
        "plump": case(unseen[60:], home, 3, plump),
    }
