"""Follows visits as they happen: each is stored first, and then announced."""

import asyncio
import contextlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ornimetrics.core.describe import summary
from ornimetrics.core.open_visit import OpenVisit
from ornimetrics.core.records import Records
from ornimetrics.core.signals import Event, Signal
from ornimetrics.errors import OrnimetricsError
from ornimetrics.evidence.sight import Clip, Phase, Sighting
from ornimetrics.evidence.sound import Bout
from ornimetrics.journal import near_misses, writing
from ornimetrics.journal.reading import VisitFilter
from ornimetrics.journal.visit import Visit
from ornimetrics.settings.model import Settings

HEARD_AGAIN_AFTER = 300.0
HEARD_MEMORY = 3600.0
CLIP_GRACE = 30.0
MAX_TOUCHED = 20  # other visits that open pages are told of, when a species loses its first record


class Visits:
    def __init__(self, records: Records, settings: Callable[[], Settings], events: Signal[Event]) -> None:
        self._records, self._settings, self._events = records, settings, events
        self.updated: Signal[Visit] = Signal()  # sent before the visit's events
        self.deleted: Signal[Sequence[Visit]] = Signal()
        self.heard: dict[str, float] = {}  # species, and when; replaced, never changed, as snapshots share it
        self._announced_heard: dict[str, float] = {}
        self._open: dict[str, OpenVisit] = {}
        self._awaited_clips: dict[str, asyncio.Event] = {}

    @property
    def present(self) -> dict[str, Sighting]:
        """The open visits, by id."""
        return {visit_id: one.sighting for visit_id, one in self._open.items()}

    def sighting(self, sighting: Sighting, *, test: bool = False) -> None:
        visit, first = self._store(sighting, test=test)
        known = self._open.get(sighting.id)
        state = self._open[sighting.id] = known or OpenVisit(sighting, visit)
        before, state.sighting, state.visit = state.visit, sighting, visit
        if sighting.phase is Phase.ENDED:
            del self._open[sighting.id]
            asyncio.get_running_loop().call_later(CLIP_GRACE, self._settle_clip, sighting.id)
        elif known is None and not test:
            self._awaited_clips[sighting.id] = asyncio.Event()
        self.updated.send(visit)
        self._announce_phase(state)
        self._alert(state)
        if first:
            self._announce_first_record(visit, state.first_records)
        if before.first_record and before.species != visit.species:
            # Another visit now has the badge, or they all wait for the user's word again.
            others = self._records.attempt(lambda: self._records.find(VisitFilter(species=before.species), MAX_TOUCHED))
            self.touch_all(other.id for other in others or ())

    def bout(self, bout: Bout) -> None:
        visit, first = self._store(bout, test=False)
        self.updated.send(visit)
        if species := visit.species:
            recent = {name: at for name, at in self.heard.items() if abs(bout.ended - at) < HEARD_MEMORY}
            self.heard = recent | {species: bout.ended}
            if abs(bout.ended - self._announced_heard.get(species, -HEARD_AGAIN_AFTER)) >= HEARD_AGAIN_AFTER:
                self._announced_heard[species] = bout.ended
                self._announce("heard", "heard", visit)
        if first:
            self.first_record(visit)

    def clip(self, clip: Clip) -> None:
        self._records.save_clip(clip)
        self._settle_clip(clip.visit)
        self.touch(clip.visit)

    async def wait_for_clip(self, visit: str, within: float) -> bool:
        """Whether the clip has come, or never will."""
        if ready := self._awaited_clips.get(visit):
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(ready.wait(), within)
        return visit not in self._awaited_clips

    def abandon(self) -> None:
        """Ends what sight had open when it died."""
        for state in list(self._open.values()):
            if not state.visit.test:
                self.sighting(replace(state.sighting, phase=Phase.ENDED))
        for visit in list(self._awaited_clips):
            self.clip(Clip(visit, None, "Sight stopped before the clip was made."))

    def confirm(self, visit: Visit) -> None:
        if visit in self._records.unsaved():
            raise OrnimetricsError("This visit has not been stored yet, so it cannot be confirmed.")
        first = writing.confirm(self._records.holding(visit.id), visit)
        if (confirmed := self.touch(visit.id)) and first and not visit.sample:
            self.first_record(confirmed)

    def delete(self, visits: Sequence[Visit]) -> None:
        for visit in visits:
            writing.delete(self._records.holding(visit.id), visit.id)
        self._records.changed()
        self.deleted.send(visits)

    def demote(self, visit: Visit) -> None:
        """Takes back a visit that was made of a near miss."""
        near_misses.demote(self._records.journal, visit.id)
        self._records.changed()
        self.deleted.send([visit])

    def touch(self, visit_id: str) -> Visit | None:
        """Call it after changing a visit in the journal, so that counts, entities and pages follow."""
        return next(iter(self.touch_all([visit_id])), None)

    def touch_all(self, visit_ids: Iterable[str]) -> list[Visit]:
        self._records.changed()
        visits = list(filter(None, map(self._records.get, visit_ids)))
        for visit in visits:
            if state := self._open.get(visit.id):
                state.visit = visit
            self.updated.send(visit)
            if state:
                self._alert(state)
        return visits

    def in_view(self, camera: str | None) -> list[Visit]:
        return [state.visit for state in self._open.values() if camera in {None, state.visit.source}]

    def first_record(self, visit: Visit) -> None:
        state = self._open.get(visit.id)
        self._announce_first_record(visit, state.first_records if state else set())

    def _store(self, evidence: Sighting | Bout, *, test: bool) -> tuple[Visit, bool]:
        first = self._records.save(evidence, test=test)
        return self._records.get(evidence.id) or Visit.from_evidence(evidence, test=test), first

    def _announce_phase(self, state: OpenVisit) -> None:
        visit, phase = state.visit, state.sighting.phase
        if phase is Phase.REVISED and visit.corrected:
            return  # the user's answer stands
        newly_named = visit.species is not None and visit.species not in state.named
        if visit.species:
            state.named.add(visit.species)
        self._announce("visit", phase, visit, newly_named=newly_named)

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
