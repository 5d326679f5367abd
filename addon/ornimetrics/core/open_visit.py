"""A visit that still goes on, and what has been announced of it, so that a changing answer repeats nothing."""

from collections.abc import Container
from dataclasses import dataclass, field

from ornimetrics.evidence.sight import Sighting
from ornimetrics.journal.visit import Visit
from ornimetrics.kinds import Kind


@dataclass
class OpenVisit:
    sighting: Sighting  # the latest
    visit: Visit  # as stored, with the user's corrections
    alerted: set[str] = field(default_factory=set)  # kinds
    named: set[str] = field(default_factory=set)  # species that a `visit` event has given
    first_records: set[str] = field(default_factory=set)  # species

    def alert_due(self, intruders: Container[str]) -> bool:
        """Once for a visit, and once more if sight finds that it is a rodent after all: a rat is never silent."""
        kind = self.visit.kind
        proved_rodent = kind == Kind.RODENT and kind not in self.alerted and not self.visit.corrected
        return kind in intruders and (not self.alerted or proved_rodent)
