"""How long a bird may stay motionless before a person should look."""

from collections.abc import Sequence

import numpy as np

from ornimetrics.journal.visit import Visit
from ornimetrics.taxonomy.names import group_of

USUAL, PATIENT = 180.0, 1200.0  # seconds
ENOUGH_VISITS = 50
SHORTEST = 2 / 3  # of those; a bird that has seen a hawk freezes for longer than it ever does while feeding
FAR_LONGER = 3.0

# Doves rest in the open, and hunters wait.
_PATIENT_GROUPS = frozenset(
    """dove pigeon woodpigeon bronzewing hawk sparrowhawk goshawk buzzard eagle kite harrier osprey vulture falcon
    kestrel merlin hobby gyrfalcon caracara owl owlet boobook frogmouth heron egret kookaburra""".split()  # noqa: SIM905
)


def first_limit(visit: Visit) -> float:
    """A bird without a name gets the benefit of the doubt from its likeliest species."""
    guesses = [visit.species] if visit.species else [one.species for one in visit.answer.candidates[:1]]
    groups = {*map(group_of, guesses), None if visit.species else visit.answer.group}
    return PATIENT if groups & _PATIENT_GROUPS else USUAL


def limit(first: float, stills: Sequence[float]) -> float:
    """`stills` are the longest that its species kept still in earlier visits here."""
    if len(stills) < ENOUGH_VISITS:
        return first
    return max(first * SHORTEST, FAR_LONGER * float(np.quantile(stills, 0.99)))
