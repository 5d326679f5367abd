"""How long a bird may stay motionless before a person should look."""

from collections.abc import Sequence

import numpy as np

from ornimetrics.journal.visit import Visit
from ornimetrics.taxonomy.names import group_of

USUAL_LIMIT, RESTING_LIMIT = 180.0, 1200.0  # seconds
MIN_VISITS = 50
MIN_SHARE = 2 / 3  # of the default limit; a bird that has seen a hawk freezes for longer than any that feeds
MARGIN = 3.0  # times the longest that is usual for the species

# Doves rest in the open, and hunters wait.
_RESTING_GROUPS = frozenset(
    """dove pigeon woodpigeon bronzewing hawk sparrowhawk goshawk buzzard eagle kite harrier osprey vulture falcon
    kestrel merlin hobby gyrfalcon caracara owl owlet boobook frogmouth heron egret kookaburra""".split()  # noqa: SIM905
)


def default_limit(visit: Visit) -> float:
    """A bird without a name gets the benefit of the doubt from its likeliest species."""
    species = visit.species or visit.answer.likeliest
    groups = {species and group_of(species), None if visit.species else visit.answer.group}
    return RESTING_LIMIT if groups & _RESTING_GROUPS else USUAL_LIMIT


def learned_limit(default: float, stills: Sequence[float]) -> float:
    """`stills` are the longest that its species kept still in earlier visits here."""
    if len(stills) < MIN_VISITS:
        return default
    return max(default * MIN_SHARE, MARGIN * float(np.quantile(stills, 0.99)))
