"""More training crops for the kind head: from the real clips, and from pictures of everything that is no animal."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.random import Generator

from benchmarks.clips import EMPTY_AT, empty_view, frames
from benchmarks.data import FOLDS, backbone, detector, fold, labels, of_camera, read
from benchmarks.footage.sprites import sprites
from models.kind_examples import WHOLE, Example, degraded, detected_box, framed, patch, placed
from ornimetrics.arrays import Pixels
from ornimetrics.capture.files import is_photo
from ornimetrics.capture.frames import PhotoFrame, whole
from ornimetrics.evaluation.labels import Label
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import NOTHING
from ornimetrics.sight.classification.kind_head import stock_kinds, stock_p_animal
from ornimetrics.sight.imaging import grey, levelled
from ornimetrics.sight.motion.blobs import Motion, small_luma

# Photos in Debian's mate-backgrounds, lomiri-wallpapers-16.04, plasma-workspace-wallpapers and opencv-doc.
SHARE = Path("/usr/share")
SCENES = [
    *(SHARE / "backgrounds" / f"{name}.jpg" for name in (
        "Picture_1A_by_freespace", "Wine_by_Jakkub_Mede", "seeding_by_Clements_Engelhardt", "Dragonfly_by_Bolly",
        "aitzgorri_by_Aitzol_Berasategi", "sunset_by_Aitzol_Berasategi", "picosdeeuropa_by_Aitzol_Berasategi",
        "life_by_Aitzol_Berasategi", "Bridge_by_Sander_Klootwijk", "Picture_0B_by_freespace",
    )),
    *(SHARE / "backgrounds/mate/nature" / f"{name}.jpg" for name in (
        "Garden", "Dune", "Wood", "Aqua", "TwoWings", "GreenMeadow", "RainDrops", "LadyBird", "YellowFlower",
    )),
    *(SHARE / "wallpapers" / name / "contents/images/2560x1600.jpg" for name in (
        "FallenLeaf", "Path", "EveningGlow", "OneStandsOut", "BytheWater", "ColorfulCups",
    )),
    *(SHARE / "doc/opencv-doc/examples/data" / f"{name}.jpg" for name in (
        "aloeL", "apple", "blox", "board", "building", "butterfly", "fruits", "home", "licenseplate_motion", "stuff",
        "text_defocus",
    )),
]  # fmt: skip


def examples(in_fold: int) -> Iterator[Example]:
    rng = np.random.default_rng(100 + in_fold)
    for path in SCENES[in_fold::FOLDS]:
        photo = PhotoFrame(read(path))
        yield from _empty(rng, photo.window(whole(photo), 1280), 28, "scene")
    for label in labels("clips"):
        if fold(label) == in_fold:
            name = label.path.stem
            if name in EMPTY_AT:
                yield from _empty(rng, empty_view(name), 45 if name.startswith("window") else 110, "clip")
            if label.kind:
                yield from _animals(rng, label)


def fixed_camera_examples(in_fold: int) -> Iterator[Example]:
    rng = np.random.default_rng(300 + in_fold)
    for label in labels("fixed-cameras"):
        camera = label.columns["camera"]
        if fold(label) != in_fold or not is_photo(label.path) or camera == "web-hedgehogs" or label.kind is Kind.PERSON:
            continue
        picture = read(label.path)
        if label.kind is None:
            yield from _empty(rng, picture, 4, "trap")
        elif camera.endswith("crops"):
            yield Example(picture, label.kind, "photo")
            yield Example(degraded(rng, framed(rng, picture, WHOLE, 0.85, 1)), label.kind, "degraded")
        elif box := fixed_camera_box(label):
            yield Example(framed(rng, picture, box, 1.0, 1.4), label.kind, "trap")
            yield Example(framed(rng, picture, box, 0.85, 1.6), label.kind, "trap")
            yield Example(degraded(rng, framed(rng, picture, box, 1.0, 1.4), smallest=48), label.kind, "trap")
            if (ground := patch(rng, picture, rng.uniform(0.1, 0.3), (box,))) is not None:
                yield Example(ground, NOTHING, "trap")


def trap_view_examples(in_fold: int) -> Iterator[Example]:
    """Each camera trap's empty view, and animals of every kind placed in it, so that a view tells nothing of a kind."""
    rng, grounds = np.random.default_rng(400 + in_fold), []
    for view, unknown in trap_views(in_fold):
        for share in (1, *np.exp(rng.uniform(np.log(0.08), 0, 45))):
            box = Box.around(tuple(rng.uniform(share / 2, 1 - share / 2, 2)), share, share).scaled(*view.shape[1::-1])
            if unknown[box.slices].mean() < 0.03:
                yield Example(view[box.slices], NOTHING, "trap")
                grounds += [view[box.slices]] * int(0.12 < share < 0.4)
    counts = Counter(sprite.label.kind for sprite in sprites(in_fold))
    for sprite in sprites(in_fold):
        for _ in range(math.ceil(30 / counts[sprite.label.kind])):
            yield Example(placed(rng, sprite.rgba, grounds), str(sprite.label.kind), "placed")


def trap_views(in_fold: int) -> Iterator[tuple[Pixels, Pixels]]:
    """Each burst's view without its animal, and where that is not known because the animal never moved away."""
    bursts = groupby((one for one in labels("camera-traps") if fold(one) == in_fold), lambda one: one.path.parent)
    for burst in (list(group) for _, group in bursts):
        pictures = np.ma.array([read(label.path) for label in burst], np.float32)
        for picture, label in zip(pictures, burst, strict=True):
            for box in label.boxes or [box for other in burst for box in other.boxes]:  # it may be there unlabelled
                picture[box.grown(1.3).scaled(picture.shape[1], picture.shape[0]).slices] = np.ma.masked
        view = np.ma.median(pictures, axis=0)
        yield view.filled(view.mean()).astype(np.uint8), np.ma.getmaskarray(view)[..., 0]


def fixed_camera_box(label: Label) -> Box | None:
    """Model-labelled: the detector's, or in the box of voles, where it finds none, the largest change."""
    picture = read(label.path)
    if label.columns["camera"] != "vole-box":
        return detected_box(picture, 640)
    luma = small_luma(grey(picture))
    blob = max(Motion(_empty_vole_box().copy()).find(luma, infrared=True), key=lambda blob: blob.salience, default=None)
    box = blob and blob.box.scaled(1 / luma.shape[1], 1 / luma.shape[0])
    return box if box and 0.15 < box.size < 0.8 else None


@cache
def _empty_vole_box() -> np.ndarray:
    return np.median([small_luma(grey(read(label.path))) for label in of_camera("vole-box")], axis=0)


def _empty(rng: Generator, picture: Pixels, count: int, origin: str) -> Iterator[Example]:
    height, width = picture.shape[:2]
    for _ in range(count):
        side = np.exp(rng.uniform(np.log(32), np.log(max(width, height))))
        crop = picture[
            Box.around(tuple(rng.uniform(size=2) * (width, height)), 1, 1).window(side, width, height).slices
        ]
        yield Example(degraded(rng, crop) if rng.random() < 0.45 else crop, NOTHING, origin)


def _animals(rng: Generator, label: Label) -> Iterator[Example]:
    """Boxes are model-labelled: the detector's at the lens, and elsewhere the largest change from the empty view."""
    name = label.path.stem
    pictures = frames(name, 16 if name.startswith(("window", "close")) else 45)
    lumas = [small_luma(grey(picture)) for picture in pictures]
    if name in EMPTY_AT and name != "night-raccoon":  # its lamp changes
        background = small_luma(grey(empty_view(name)))
    else:  # the window's birds are dark against the light
        background = np.percentile(lumas, 80 if name.startswith("window") else 50, axis=0).astype(np.float32)
    for picture, luma in zip(pictures, lumas, strict=True):
        if name.startswith(("close", "tube")):
            boxes = [found.box for found in detector().detect(picture) if found.score > 0.4 and found.box.area > 0.03]
        else:
            blobs = sorted(Motion(background.copy()).find(luma), key=lambda blob: -blob.salience)
            boxes = [blob.box.scaled(1 / luma.shape[1], 1 / luma.shape[0]) for blob in blobs if blob.salience > 8]
            least, most = {"window": (0.18, 0.6), "night": (0.08, 0.8)}.get(name.split("-")[0], (0.03, 0.25))
            boxes = [box for box in boxes[:1] if least < box.size < most]
        for box in boxes[:1]:
            crop = framed(rng, picture, box, 1.0, 1.4)
            if stock_p_animal(stock_kinds(backbone().encode(levelled(crop)))) > 0.15:
                yield Example(crop, str(label.kind), "clip")
                yield Example(degraded(rng, framed(rng, picture, box, 1.0, 1.4), smallest=64), str(label.kind), "clip")
