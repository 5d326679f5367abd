"""What a crop can show: each kind, and last of all nothing."""

from ornimetrics.evidence.sense import NOTHING
from ornimetrics.kinds import Kind

KINDS = tuple(Kind)
LABELS = (*(kind.value for kind in KINDS), NOTHING)
BIRD, PERSON = KINDS.index(Kind.BIRD), KINDS.index(Kind.PERSON)
