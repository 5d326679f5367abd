"""Animals cut out of the real photos."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from benchmarks.data import WORK, backbone, detector, fold, labels, read, web_photos
from ornimetrics.arrays import Pixels
from ornimetrics.capture.sample import paste
from ornimetrics.evaluation.labels import Label
from ornimetrics.geometry import Box
from ornimetrics.sight.classification.kind_head import stock_kinds
from ornimetrics.sight.imaging import resized
from ornimetrics.sight.labels import LABELS


@dataclass(frozen=True)
class Sprite:
    label: Label
    rgba: Pixels


def cut_out(photo: Pixels, box: Box) -> Pixels:
    """The animal in a box (fractions of the photo), as RGBA."""
    height, width = photo.shape[:2]
    small = cv2.resize(
        photo, None, fx=200 / max(width, height), fy=200 / max(width, height), interpolation=cv2.INTER_AREA
    )
    inner = box.scaled(small.shape[1], small.shape[0])
    labels = np.full(small.shape[:2], cv2.GC_BGD, np.uint8)
    labels[1:-1, 1:-1][inner.shifted(-1, -1).slices] = cv2.GC_PR_FGD
    labels[inner.grown(0.15).slices] = cv2.GC_FGD
    cv2.setRNGSeed(0)
    cv2.grabCut(small, labels, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 3, cv2.GC_INIT_WITH_MASK)
    _, parts = cv2.connectedComponents(cv2.morphologyEx(labels & 1, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)))
    animal = parts == parts[int(inner.centre[1]), int(inner.centre[0])]
    mask = cv2.morphologyEx(animal.astype(np.uint8) * 255, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    alpha = cv2.resize(cv2.GaussianBlur(mask, (0, 0), 0.7), (width, height))
    left, top, across, down = cv2.boundingRect(alpha)
    return np.dstack([photo, alpha])[top : top + down, left : left + across]


def box_of(label: Label, photo: Pixels) -> Box | None:
    """The labelled box, or else the detector's, if the photo shows one animal."""
    boxes = label.boxes or [found.box for found in detector().detect(photo) if found.score > 0.3]
    return boxes[0] if len(boxes) == 1 else None


def _cut(label: Label) -> Pixels | None:
    """None where the cut went wrong: it has no animal's outline, or ImageNet's stock classes do not know it."""
    photo = read(label.path)
    box = box_of(label, photo)
    if box is None or sum(edge < 0.01 for edge in (box.left, box.top, 1 - box.right, 1 - box.bottom)) > 1:
        return None
    rgba = cut_out(photo, box)
    mask = (rgba[..., 3] > 127).astype(np.uint8)
    outline = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len, default=None)
    if outline is None or mask.size < 0.6 * box.area * photo.shape[0] * photo.shape[1] or max(mask.shape) < 90:
        return None
    solidity = mask.sum() / max(cv2.contourArea(cv2.convexHull(outline)), 1)
    if not (0.3 < mask.mean() < 0.78 and solidity > 0.62):
        return None
    card = np.full((224, 224, 3), 128, np.uint8)
    paste(card, posed(rgba, 190), (112, 112))
    return rgba if stock_kinds(backbone().encode(card))[LABELS.index(label.kind)] > 0.4 else None


@cache
def sprites(in_fold: int) -> list[Sprite]:
    photos = [label for label in (*web_photos(), *labels("birds")[::3]) if fold(label) == in_fold]
    store = WORK / f"sprites-{in_fold}.npz"
    if not store.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        cut = {label.columns["file"]: _cut(label) for label in photos}
        np.savez(store, **{name: rgba for name, rgba in cut.items() if rgba is not None})
    with np.load(store) as stored:
        return [Sprite(label, stored[label.columns["file"]]) for label in photos if label.columns["file"] in stored]


def posed(rgba: Pixels, size: float, angle: float = 0, stretch: float = 1, *, flip: bool = False) -> Pixels:
    scale = size / max(rgba.shape[:2])
    image = resized(rgba, max(round(rgba.shape[1] * scale), 2), max(round(rgba.shape[0] * scale * stretch), 2))
    side = round(max(image.shape[:2]) * 1.3)
    turn = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), angle, 1)
    turn[:, 2] += (side - image.shape[1]) / 2, (side - image.shape[0]) / 2
    return cv2.warpAffine(cv2.flip(image, 1) if flip else image, turn, (side, side))
