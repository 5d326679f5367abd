"""The real data beside the project, and how it is split so that nothing is measured on what was fitted."""

import zlib
from collections import Counter
from functools import cache
from pathlib import Path

import cv2

from ornimetrics.arrays import Pixels
from ornimetrics.evaluation.labels import Label, read_labels
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import cache_folder, fetch
from ornimetrics.kinds import Kind
from ornimetrics.sight.imaging import from_jpeg, resized, to_jpeg
from ornimetrics.sight.networks.backbone import Backbone
from ornimetrics.sight.networks.detector import Detector
from ornimetrics.sight.networks.species import SpeciesModel

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
WORK = cache_folder().parent / "work"
FOLDS = 6  # one for each burst of rodents
GARDEN_PHOTOS = 15
CAMERAS = (
    ("window", "night-deer"),
    ("close", "night-raccoon"),
    ("tube-feeder", "night-cat"),
    ("ground-feeding", "night-fox"),
    ("empty-windy-tree", "indoor-rodent"),
    ("empty-rain-pan", "empty-waving-tree"),
)  # how the names of each fold's clips begin


@cache
def labels(folder: str) -> list[Label]:
    return read_labels(DATA / folder)


def read(path: Path) -> Pixels:
    return cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)


@cache
def _sequence_folds() -> dict[str, int]:
    kinds = {label.columns["sequence"]: label.kind or Kind.ANIMAL for label in labels("camera-traps")}
    return {name: index % FOLDS for index, name in enumerate(sorted(kinds, key=lambda name: (kinds[name], name)))}


def fold(label: Label) -> int:
    """A burst, a fixed camera or a bird species is never split between folds."""
    if generated := label.columns.get("fold"):
        return int(generated)
    if sequence := label.columns.get("sequence"):
        return _sequence_folds()[sequence]
    if label.path.parent.name == "clips":
        return next(index for index, cameras in enumerate(CAMERAS) if label.path.name.startswith(cameras))
    source = label.columns.get("source")
    group = source if source in {"trail", "porch"} else label.species or label.columns["file"]
    return zlib.crc32(group.encode()) % FOLDS


def bird_photos(*, garden: bool) -> list[Label]:
    """The garden species are kept for measuring. Naming is tuned on the others."""
    counts = Counter(label.species for label in labels("birds"))
    return [label for label in labels("birds") if (counts[label.species] >= GARDEN_PHOTOS) == garden]


def made_small(photo: Pixels, side: int) -> Pixels:
    """Area-resized, then saved as a JPEG of quality 75."""
    scale = side / max(photo.shape[:2])
    return from_jpeg(to_jpeg(resized(photo, round(photo.shape[1] * scale), round(photo.shape[0] * scale)), 75))


@cache
def backbone() -> Backbone:
    return Backbone(spec := choose("backbone", {}), fetch(spec))


@cache
def detector() -> Detector:
    return Detector(spec := choose("detector", {}), fetch(spec))


@cache
def species_model() -> SpeciesModel:
    return SpeciesModel(spec := choose("species", {}), fetch(spec))
