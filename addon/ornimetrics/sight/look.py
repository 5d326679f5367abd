"""One look at a crop, and what several looks at the same thing add up to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.evidence.sense import NOTHING
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.sight.kind import LABELS, softmax
from ornimetrics.sight.networks.detector import Detection

_NOTHING, _BIRD = LABELS.index(NOTHING), LABELS.index(Kind.BIRD)
SOMETHING = 0.5  # a look counts as having seen an animal
# What one, two, and three or more looks must reach. A false intruder costs more than a false bird.
PRESENT = {"bird": (0.93, 0.75, 0.65), "other": (0.97, 0.88, 0.8)}
SURE = {"bird": (0.85, 0.7, 0.6), "other": (0.97, 0.85, 0.75)}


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

    @property
    def clarity(self) -> float:
        """How plainly it is a bird."""
        return float(self.kinds[_BIRD])

    @property
    def certainty(self) -> float:
        """How plainly it is one kind of animal."""
        return float(self.kinds[:_NOTHING].max())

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


def weigh(looks: Sequence[Look], *, photo: bool = False) -> Verdict:
    """A photo gets no second look and sets off no alarm, so it is judged as leniently as a whole track."""
    best = sorted(looks, key=lambda look: -look.presence)
    seen = [look for look in best if look.presence >= SOMETHING] or best[:1]
    logs = [np.log(look.kinds[:_NOTHING] / max(look.presence, 1e-6) + 0.004) for look in seen]
    # Looks at one animal are far from independent, so agreement adds only a little.
    shares = softmax(np.average(logs, axis=0, weights=[look.presence**2 + 1e-9 for look in seen]) * len(seen) ** 0.2)
    likeliest, share = Kind(LABELS[int(shares.argmax())]), min(float(shares.max()) * 1.04, 1)
    group = "bird" if likeliest is Kind.BIRD else "other"
    means = np.cumsum([look.presence for look in best[:3]]) / np.arange(1, min(len(best), 3) + 1)
    counts = [2] if photo else range(len(means))
    present = any(means[min(count, len(means) - 1)] >= PRESENT[group][count] for count in counts)
    sure = present and share >= SURE[group][2 if photo else min(len(seen), 3) - 1]
    presence = float(means[min(len(seen), 3) - 1])
    return Verdict(present, likeliest if sure else Kind.ANIMAL, likeliest, presence * (share if sure else 1), presence)
