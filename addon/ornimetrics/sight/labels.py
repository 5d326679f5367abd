"""What a crop can show: each kind, and last of all nothing."""

from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import NOTHING

KINDS = tuple(Kind)
LABELS = (*(kind.value for kind in KINDS), NOTHING)
BIRD, PERSON = KINDS.index(Kind.BIRD), KINDS.index(Kind.PERSON)
