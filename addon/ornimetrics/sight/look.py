"""One look at a crop, and what several looks at the same thing add up to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ornimetrics.arrays import Floats, Pixels, softmax
from ornimetrics.evidence.sense import NOTHING
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.sight.kind import LABELS
from ornimetrics.sight.networks.detector import Detection

_NOTHING, _BIRD = LABELS.index(NOTHING), LABELS.index(Kind.BIRD)
SOMETHING = 0.5  # a look counts as having seen an animal
# What one look must reach, then two, and so on. A false intruder costs more than a false bird.
BIRD_PRESENT, MAMMAL_PRESENT = (0.95, 0.8, 0.7), (0.97, 0.85, 0.75)
BIRD_SURE, MAMMAL_SURE, RODENT_SURE = (0.85, 0.7, 0.6), (0.98, 0.93, 0.82, 0.74), (0.98, 0.93, 0.75, 0.65)
ALERT = 0.75  # presence and kind together; a drop on the lens can scrape past each of them alone
SPARSE_PRESENT, SPARSE_SURE = 0.93, 0.9
PLAINLY_OTHER, PET_SCORE, CONTESTED_SURE = 0.75, 0.4, 0.92
PHOTO_PRESENT, PHOTO_SURE = 0.5, 0.6


@dataclass(frozen=True, eq=False)
class BirdEvidence:
    model: Floats
    classes: Floats


@dataclass(frozen=True, eq=False)
class Look:
    at: float
    box: Box  # fractions of the frame
    pixels: int
    crop: Pixels = field(repr=False)
    window: Box  # the part of the frame that the crop shows
    features: Floats = field(repr=False)
    kinds: Floats  # for each of LABELS
    bird: BirdEvidence | None = field(repr=False)
    quality: float
    infrared: bool
    detection: Detection | None

    @property
    def presence(self) -> float:
        return 1 - float(self.kinds[_NOTHING])

    def likeness(self, other: "Look") -> float:
        return float(self.features @ other.features / np.linalg.norm(self.features) / np.linalg.norm(other.features))

    @property
    def clarity(self) -> float:
        """How plainly it is a bird."""
        return float(self.kinds[_BIRD])

    @property
    def certainty(self) -> float:
        """How plainly it is one kind of animal."""
        return float(self.kinds[:_NOTHING].max())

    @property
    def is_no_bird(self) -> bool:
        return self.certainty >= PLAINLY_OTHER and self.clarity < 0.05

    @property
    def kind(self) -> Kind:
        return Kind(LABELS[int(self.kinds[:_NOTHING].argmax())])

    @property
    def worth(self) -> float:
        """For choosing the best pictures."""
        return self.certainty * (0.3 + 0.7 * self.quality) * (1 if self.detection else 0.8)


@dataclass(frozen=True)
class Verdict:
    present: bool  # surely an animal
    kind: Kind  # ANIMAL unless sure
    likeliest: Kind
    confidence: float
    presence: float


def weigh(looks: Sequence[Look], *, photo: bool = False, sparse: bool = False) -> Verdict:
    """A photo gets no second look and sets off no alarm, so it has thresholds of its own.

    With `sparse` frames an animal may be in only one, so one look has to count for more.
    """
    best = sorted(looks, key=lambda look: -look.presence)
    seen = [look for look in best if look.presence >= SOMETHING] or best[:1]
    logs = [np.log(look.kinds[:_NOTHING] / max(look.presence, 1e-6) + 0.004) for look in seen]
    # Looks at one animal are far from independent, so agreement adds only a little.
    shares = softmax(np.average(logs, axis=0, weights=[look.presence**2 + 1e-9 for look in seen]) * len(seen) ** 0.2)
    likeliest, share = Kind(LABELS[int(shares.argmax())]), min(float(shares.max()) * 1.04, 1)
    bird = likeliest is Kind.BIRD
    means = np.cumsum([look.presence for look in best[:3]]) / np.arange(1, min(len(best), 3) + 1)
    if photo:
        present, least_share = bool(means[-1] >= PHOTO_PRESENT), PHOTO_SURE
    else:
        present = bool((means >= (BIRD_PRESENT if bird else MAMMAL_PRESENT)[: len(means)]).any())
        least_share = (BIRD_SURE if bird else RODENT_SURE if likeliest is Kind.RODENT else MAMMAL_SURE)[: len(seen)][-1]
        if sparse and len(seen) == 1 and means[0] >= SPARSE_PRESENT and share >= SPARSE_SURE:
            present, least_share = True, SPARSE_SURE
        if not bird and any(_speaks_against(look, likeliest) for look in seen):
            least_share = max(least_share, CONTESTED_SURE)
    sure, presence = present and share >= least_share, float(means[min(len(seen), 3) - 1])
    sure &= photo or bird or presence * share >= ALERT
    return Verdict(present, likeliest if sure else Kind.ANIMAL, likeliest, presence * (share if sure else 1), presence)


def _speaks_against(look: Look, kind: Kind) -> bool:
    """A plain look at another kind, or a cat's or dog's outline where the backbone sees a rat."""
    found = look.detection
    pet = kind is Kind.RODENT and found is not None and found.kind in {Kind.CAT, Kind.DOG} and found.score >= PET_SCORE
    return pet or (look.certainty >= PLAINLY_OTHER and look.kind is not kind)
