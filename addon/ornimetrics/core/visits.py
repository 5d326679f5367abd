"""Follows visits as they happen: each is stored first, and then announced."""

import asyncio
import contextlib
import math
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field, replace

from ornimetrics.core.describe import summary
from ornimetrics.core.signals import Event, Signal
from ornimetrics.core.visit_store import VisitStore
from ornimetrics.journal import imports, life_list, near_misses, writing
from ornimetrics.journal.reading import VisitFilter
from ornimetrics.journal.visit import Visit
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.sight import Clip, Phase, Sighting
from ornimetrics.messages.sound import Bout
from ornimetrics.settings.model import Settings

HEARD_AGAIN_AFTER = 300.0
HEARD_MEMORY = 3600.0
RETURN_AGAIN_AFTER = 3600.0  # of two birds that come back together, the earlier may be named last
CLIP_GRACE = 30.0
MAX_REPUBLISHED = 20  # other visits that open pages are told of, when a species loses its first record


@dataclass
class OpenVisit:
    """A visit that still goes on, and what has been announced of it, so that a changing answer repeats nothing."""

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


class VisitService:
    def __init__(self, visit_store: VisitStore, settings: Callable[[], Settings], events: Signal[Event]) -> None:
        self._store, self._settings, self._events = visit_store, settings, events
        self.updated: Signal[Visit] = Signal()  # sent before the visit's events
        self.deleted: Signal[Sequence[Visit]] = Signal()
        self.heard: dict[str, float] = {}  # species, and when; replaced, never changed, as worker configs share it
        self._announced_heard: dict[str, float] = {}
        self._announced_returns: dict[str, float] = {}
        self._first_records = self._read_first_records() or set()
        self._open: dict[str, OpenVisit] = {}
        self._awaited_clips: dict[str, asyncio.Event] = {}

    @property
    def present(self) -> dict[str, Sighting]:
        """The open visits, by id."""
        return {visit_id: one.sighting for visit_id, one in self._open.items()}

    def sighting(self, sighting: Sighting, *, test: bool = False) -> None:
        visit, first = self._save(sighting, test=test)
        known = self._open.get(sighting.id)
        state = self._open[sighting.id] = known or OpenVisit(sighting, visit)
        before, state.sighting, state.visit = state.visit, sighting, visit
        if sighting.phase is Phase.ENDED:
            del self._open[sighting.id]
            asyncio.get_running_loop().call_later(CLIP_GRACE, self._settle_clip, sighting.id)
        elif known is None and not test:
            self._awaited_clips[sighting.id] = asyncio.Event()
        self.updated.send(visit)
        returns = [] if first else self._returns_due(visit)
        self._announce_phase(state, milestones=["first_species"] if first else returns)
        self._alert(state)
        if first:
            self._announce_first_record(visit, state.first_records)
        self._announce_returns(visit, returns)
        self.publish_first_records(but=[visit.id])
        if before.first_record and before.species != visit.species:
            # Another visit now has the badge, or they all wait for the user's word again.
            others = self._store.attempt(lambda: self._store.find(VisitFilter(species=before.species), MAX_REPUBLISHED))
            self.publish_all(other.id for other in others or ())

    def record(self, sighting: Sighting, *, recent: bool) -> None:
        """Stores a visit that is long over, or has been announced. Only a `recent` first record is still news."""
        visit, first = self._save(sighting, test=False)
        self.updated.send(visit)
        if first and recent:
            self.first_record(visit)
        self.publish_first_records(but=[visit.id])

    def bout(self, bout: Bout) -> None:
        visit, first = self._save(bout, test=False)
        self.updated.send(visit)
        returns = [] if first else self._returns_due(visit)
        if species := visit.species:
            recent = {name: at for name, at in self.heard.items() if abs(bout.ended - at) < HEARD_MEMORY}
            self.heard = recent | {species: bout.ended}
            if abs(bout.ended - self._announced_heard.get(species, -HEARD_AGAIN_AFTER)) >= HEARD_AGAIN_AFTER:
                self._announced_heard[species] = bout.ended
                self._announce("heard", "heard", visit, milestones=["first_species"] if first else returns)
        if first:
            self.first_record(visit)
        self._announce_returns(visit, returns)
        self.publish_first_records(but=[visit.id])

    def clip(self, clip: Clip) -> None:
        self._store.save_clip(clip)
        self._settle_clip(clip.visit)
        self.publish(clip.visit)

    async def wait_for_clip(self, visit: str, timeout: float) -> bool:
        """Whether the clip has come, or never will."""
        if ready := self._awaited_clips.get(visit):
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(ready.wait(), timeout)
        return visit not in self._awaited_clips

    def abandon(self) -> None:
        """Ends what sight had open when it died."""
        for state in list(self._open.values()):
            if not state.visit.test:
                self.sighting(replace(state.sighting, phase=Phase.ENDED))
        for visit in list(self._awaited_clips):
            self.clip(Clip(visit, None, "Sight stopped before the clip was made."))

    def delete(self, visits: Sequence[Visit], at: float) -> None:
        for visit in visits:
            writing.delete(self._store.journal_of(visit.id), visit.id, at)
        self.deleted.send(visits)
        self.publish_first_records()

    def demote(self, visit: Visit, at: float) -> None:
        """Takes back a visit that was made of a near miss."""
        near_misses.demote(self._store.journal, visit.id, at)
        self.deleted.send([visit])
        self.publish_first_records()

    def publish(self, visit_id: str) -> Visit | None:
        """Call it after changing a visit in the journal, so that open pages hear of it."""
        return next(iter(self.publish_all([visit_id])), None)

    def publish_all(self, visit_ids: Iterable[str]) -> list[Visit]:
        visits = list(filter(None, map(self._store.get, visit_ids)))
        for visit in visits:
            if state := self._open.get(visit.id):
                state.visit = visit
            self.updated.send(visit)
            if state:
                self._alert(state)
        self.publish_first_records(but=[visit.id for visit in visits])
        return visits

    def publish_first_records(self, but: Iterable[str] = ()) -> None:
        """Tells open pages of the visits that have gained or lost the badge through a change to another."""
        if (now := self._read_first_records()) is not None:
            moved, self._first_records = (now ^ self._first_records).difference(but), now
            for visit in filter(None, map(self._store.get, moved)):
                self.updated.send(visit)

    def in_view(self, camera: str | None) -> list[Visit]:
        return [state.visit for state in self._open.values() if camera in {None, state.visit.source}]

    def first_record(self, visit: Visit) -> None:
        state = self._open.get(visit.id)
        self._announce_first_record(visit, state.first_records if state else set())

    def _save(self, message: Sighting | Bout, *, test: bool) -> tuple[Visit, bool]:
        if not test:
            message = replace(message, answer=self._judged(message.answer))
        first = self._store.save(message, test=test)
        return self._store.get(message.id) or Visit.from_message(message, test=test), first

    def _judged(self, answer: Answer) -> Answer:
        """Under the least confidence, a species is only a guess."""
        if not self._settings().species.is_guess(answer.species, answer.confidence):
            return answer
        return replace(answer, species=None, guess=answer.species, detail=None, strong=False)

    def _read_first_records(self) -> set[str] | None:
        return self._store.attempt(lambda: life_list.first_record_ids(self._store.journal))

    def _returns_due(self, visit: Visit) -> list[str]:
        """The types of the `species_return` events that it calls for. A doubtful bird out of season calls for none."""
        if visit.species is None or visit.previous is None or visit.sample or visit.corrected:
            return []
        told = abs(visit.started - self._announced_returns.get(visit.species, -math.inf)) < RETURN_AGAIN_AFTER
        if told or (visit.answer.unusual and not visit.vouched):
            return []
        if self._store.attempt(lambda: imports.follows_a_gap(self._store.journal, visit)):
            return []  # or every sparrow would be back on a new station's first morning
        due = {"first_this_year": visit.is_first_of_year(self._settings().time_zone), "back": visit.back_after_days}
        return [event_type for event_type, applies in due.items() if applies]

    def _announce_returns(self, visit: Visit, event_types: Sequence[str]) -> None:
        for event_type in event_types:
            self._announced_returns[str(visit.species)] = visit.started
            self._announce("species_return", event_type, visit)

    def _announce_phase(self, state: OpenVisit, milestones: Sequence[str]) -> None:
        visit, phase = state.visit, state.sighting.phase
        if phase is Phase.REVISED and visit.corrected:
            return  # the user's answer stands
        newly_named = visit.species is not None and visit.species not in state.named
        if visit.species:
            state.named.add(visit.species)
        self._announce("visit", phase, visit, newly_named=newly_named, milestones=milestones)

    def _alert(self, state: OpenVisit) -> None:
        if state.alert_due(self._settings().intruders_at(state.visit.source)):
            state.alerted.add(state.visit.kind)
            self._announce("intruder_alert", state.visit.kind, state.visit)

    def _announce_first_record(self, visit: Visit, announced: set[str]) -> None:
        if visit.species and visit.species not in announced:
            announced.add(visit.species)
            self._announce("first_species", "seen" if visit.sense == "sight" else "heard", visit)

    def _announce(self, entity: str, event_type: str, visit: Visit, **more: object) -> None:
        self._events.send(Event(entity, event_type, summary(visit, self._settings()) | more))

    def _settle_clip(self, visit: str) -> None:
        if ready := self._awaited_clips.pop(visit, None):
            ready.set()
