"""The real data beside the project, and how it is split so that nothing is measured on what was fitted."""

import zlib
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from ornimetrics.arrays import Pixels
from ornimetrics.evaluation.labels import Label, read_labels
from ornimetrics.geometry import WHOLE
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import cache_folder, fetch
from ornimetrics.kinds import Kind
from ornimetrics.settings.model import Place
from ornimetrics.sight.imaging import fitted, from_jpeg, grey, resized, to_jpeg
from ornimetrics.sight.networks.animal_detector import AnimalDetector
from ornimetrics.sight.networks.backbone import Backbone
from ornimetrics.sight.networks.detector import Detector
from ornimetrics.sight.networks.siglip import Siglip
from ornimetrics.sight.networks.species import SpeciesModel
from ornimetrics.taxonomy.range import IN_RANGE, RangeModel

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
WORK = cache_folder().parent / "work"
FOLDS = 6
GARDEN_PHOTOS = 15
CAMERAS = (
    ("window", "night-deer"),
    ("close", "night-raccoon"),
    ("tube-feeder", "night-cat"),
    ("ground-feeding", "night-fox"),
    ("empty-windy-tree", "indoor-rodent"),
    ("empty-rain-pan", "empty-waving-tree"),
)  # how the names of each fold's clips begin
FIXED_CAMERAS = (
    ("undergrowth", "desert-crops", "night-nutria"),
    ("ena24", "heron"),
    ("raccoon-crops", "garden", "empty-yard-rain"),
    ("vole-box",),
    ("woodland", "desert"),
    ("web-coyotes",),
)  # each fold's
# Bursts that show the same view as another.
SAME_CAMERA = {
    "Red_Fox-SEQ75185": "Red_Fox-SEQ75179",
    "Red_Fox-SEQ75195": "Red_Fox-SEQ75179",
    "European_Hare-SEQ75184": "Red_Fox-SEQ75179",
    "Wood_Mouse-SEQ77695": "Wood_Mouse-SEQ77527",
}
# The tables call these "animal" or "bird", and name them in their notes.
NOTED_KINDS = {
    "badger": Kind.BADGER,
    "stoat": Kind.MARTEN,
    "skunk": Kind.SKUNK,
    "coyote": Kind.COYOTE,
    "Gallus gallus": Kind.POULTRY,
    "European_Hare": Kind.RABBIT,
}
OTHER_VISITORS = (Kind.BADGER, Kind.COYOTE, Kind.RABBIT)  # `visitors/animal`, in runs of 45 (model-labelled)


@cache
def labels(folder: str) -> list[Label]:
    return [replace(label, kind=_kind(folder, label)) for label in read_labels(DATA / folder)]


def _kind(folder: str, label: Label) -> Kind | None:
    if folder == "poultry":
        return Kind.POULTRY
    if folder == "visitors" and label.kind is Kind.ANIMAL:
        return OTHER_VISITORS[int(label.path.stem[-3:]) // 45]
    note = label.columns.get("notes") or label.columns.get("sequence", "").partition("-SEQ")[0]
    return NOTED_KINDS.get(note, label.kind)


def of_camera(*cameras: str) -> list[Label]:
    return [label for label in labels("fixed-cameras") if label.columns["camera"] in cameras]


def web_photos() -> list[Label]:
    """Daylight photos of every kind but wild birds."""
    return [*labels("visitors"), *of_camera("web-hedgehogs"), *labels("poultry")[::2]]


def read(path: Path) -> Pixels:
    return cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)


@cache
def _burst_folds() -> dict[str, int]:
    kinds = {label.columns["sequence"]: label.columns["kind"] for label in labels("camera-traps")}
    cameras = sorted(kinds.keys() - SAME_CAMERA.keys(), key=lambda name: (kinds[name], name))
    return {name: cameras.index(SAME_CAMERA.get(name, name)) % FOLDS for name in kinds}


def fold(label: Label) -> int:
    """A camera or a bird species is never split between folds. Web photos go one by one."""
    columns = label.columns
    if generated := columns.get("fold"):
        return int(generated)
    if columns.get("sequence") in _burst_folds():
        return _burst_folds()[columns["sequence"]]
    if label.path.parent.name == "clips":
        return next(index for index, cameras in enumerate(CAMERAS) if label.path.name.startswith(cameras))
    for index, cameras in enumerate(FIXED_CAMERAS):
        if columns.get("camera") in cameras:
            return index
    source = columns.get("source")
    group = source if source in {"trail", "porch"} else label.species or columns["file"]
    return zlib.crc32(group.encode()) % FOLDS


def bird_photos(*, garden: bool) -> list[Label]:
    """The garden species are kept for measuring. Naming is tuned on the others."""
    counts = Counter(label.species for label in labels("birds"))
    return [label for label in labels("birds") if (counts[label.species] >= GARDEN_PHOTOS) == garden]


def half_of(species: str) -> int:
    return zlib.crc32(species.encode()) % 2


def local_half(place: Place, half: int) -> frozenset[str]:
    """To strike from the models, which lack about half of Sydney's birds. One alone would give the answer away."""
    here = ranges().occurrence(place, None)
    return frozenset(each for each, score in here.items() if score >= IN_RANGE and half_of(each) == half)


def made_small(photo: Pixels, side: int) -> Pixels:
    """Area-resized, then saved as a JPEG of quality 75."""
    scale = side / max(photo.shape[:2])
    return from_jpeg(to_jpeg(resized(photo, round(photo.shape[1] * scale), round(photo.shape[0] * scale)), 75))


def small_and_grey(photo: Pixels) -> Pixels:
    return cv2.cvtColor(grey(made_small(photo, 66)), cv2.COLOR_GRAY2RGB)


def at_the_lens(photo: Pixels) -> Pixels:
    """As a camera on the perch sees a bird: too close to fit, and out of focus. The same for the same photo."""
    rng, (height, width) = np.random.default_rng(zlib.crc32(photo.tobytes())), photo.shape[:2]
    found = animal_detector().detect(photo, 256)
    bird = (found[0].box if found else WHOLE).scaled(width, height)
    part = bird.shifted(*rng.uniform(-0.15, 0.15, 2) * bird.size).window(
        bird.size * rng.uniform(0.6, 0.85), width, height
    )
    blurred = cv2.GaussianBlur(fitted(photo[part.slices], 448), (0, 0), rng.uniform(1, 4))
    return from_jpeg(to_jpeg(blurred, 75))


@cache
def backbone() -> Backbone:
    return Backbone(spec := choose("backbone", {}), fetch(spec))


@cache
def detector() -> Detector:
    return Detector(spec := choose("detector", {}), fetch(spec))


@cache
def species_model() -> SpeciesModel:
    return SpeciesModel(spec := choose("species", {}), fetch(spec))


@cache
def second_opinion() -> Siglip:
    return Siglip(spec := choose("second_opinion", {}), fetch(spec))


@cache
def ranges() -> RangeModel:
    return RangeModel(spec := choose("range", {}), fetch(spec))


@cache
def animal_detector() -> AnimalDetector:
    return AnimalDetector(spec := choose("animals", {}), fetch(spec))
