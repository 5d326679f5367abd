"""The open visits at one camera: who is new, who is back, and who has left."""

from collections.abc import Sequence
from typing import Protocol

from ornimetrics.capture.frames import Frame
from ornimetrics.evidence.sight import Phase
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.sight.look import Look
from ornimetrics.sight.moment import Moment
from ornimetrics.sight.networks.detector import Detection
from ornimetrics.sight.outlook import Outlook
from ornimetrics.sight.tracks import gap
from ornimetrics.sight.visits import Visit
from ornimetrics.taxonomy.names import group_of

# Out of sight for longer, it has left. A mammal often slips behind something and comes back.
BIRD_AWAY, MAMMAL_AWAY = 4.0, 8.0
OTHER_KIND, NO_BIRD, OTHER_SPECIES = 0.97, 0.88, 0.8


class Listener(Protocol):
    def announce(self, visit: Visit, phase: Phase) -> None: ...

    def still(self, visit: Visit, at: float, seconds: float) -> None: ...

    def examined(self, moment: Moment, frame: Frame, window: Box, found: Sequence[Detection]) -> None: ...


class Guests:
    def __init__(self, outlook: Outlook, listener: Listener) -> None:
        self.visits: list[Visit] = []
        self._outlook, self.listener = outlook, listener

    def meet(self, looks: Sequence[Look], since: float, moment: Moment, *, sparse: bool) -> Visit:
        visit = Visit(since, moment.at, looks[-1].box, sparse=sparse)
        for look in looks:
            visit.add(look, moment.fine)
        visit.best_frame, visit.shown = moment.fine, looks[-1]
        visit.reconsider(self._outlook.eyes.namer, self._outlook.circumstances(moment.at))
        return visit

    def show(self, visit: Visit, look: Look, moment: Moment) -> None:
        visit.add(look, moment.fine)
        visit.reconsider(self._outlook.eyes.namer, self._outlook.circumstances(moment.at))

    def is_someone_else(self, visit: Visit, look: Look) -> bool:
        """Whether another animal has taken this one's place, as happens all day at a feeder."""
        known = visit.answer
        if not visit.phase or known.kind is Kind.ANIMAL:
            return False
        if look.certainty >= OTHER_KIND and look.kind not in {known.kind, Kind.ANIMAL, Kind.PERSON}:
            return True
        if known.kind is Kind.BIRD and look.is_no_bird and look.certainty >= NO_BIRD:
            return True
        if not (look.bird and (known.species or known.group)):
            return False
        now = self._outlook.eyes.namer.name([look], look.clarity, self._outlook.circumstances(look.at))
        # One look is not enough to part look-alikes.
        was = {group_of(candidate.species) for candidate in known.candidates[:1]}
        return now.species is not None and now.confidence >= OTHER_SPECIES and group_of(now.species) not in was

    def merge(self, visit: Visit, newcomer: Visit, moment: Moment) -> None:
        if newcomer.shown:
            self.show(visit, newcomer.shown, moment)

    def admit(self, newcomer: Visit, in_sight: set[Visit], moment: Moment) -> Visit:
        """The visit that the newcomer belongs to."""
        away = [visit for visit in self.visits if visit not in in_sight and visit.could_be(newcomer)]
        if away:
            visit = min(away, key=lambda visit: gap(visit.box, newcomer.box))
            self.merge(visit, newcomer, moment)
            return visit
        self.visits.append(newcomer)
        return newcomer

    def note(self, visit: Visit, box: Box, at: float, still_for: float) -> None:
        visit.note(box, at)
        if visit.moved and visit.phase:
            visit.longest_still = max(visit.longest_still, still_for)
            self.listener.still(visit, at, still_for)

    def advance(self, moment: Moment, tracked: set[Visit], step: float) -> None:
        sure = [visit for visit in self.visits if visit.phase and visit.answer.kind is not Kind.ANIMAL]
        for visit in list(self.visits):
            visit.overshadowed |= any(other is not visit and gap(other.box, visit.box) < 3 for other in sure)
            visit.accompanied |= len(self.visits) > 1
            away = max(BIRD_AWAY if visit.answer.kind is Kind.BIRD else MAMMAL_AWAY, min(step, 5) * 2.5)
            self._announce(visit, moment.at, ending=visit not in tracked and moment.at - visit.last_seen > away)

    def close(self) -> None:
        for visit in list(self.visits):
            self._announce(visit, visit.last_seen, ending=True)

    def _announce(self, visit: Visit, at: float, *, ending: bool) -> None:
        if ending:
            self.visits.remove(visit)
            visit.conclude()
        for phase in visit.due(at, ending=ending):
            visit.phase = phase
            self.listener.announce(visit, phase)
