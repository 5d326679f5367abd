"""Follows visits as they happen: each is stored first, and then announced."""

import asyncio
import contextlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ornimetrics.core.describe import summary
from ornimetrics.core.records import Records
from ornimetrics.core.signals import Event, Signal
from ornimetrics.errors import OrnimetricsError
from ornimetrics.evidence.sight import Clip, Phase, Sighting
from ornimetrics.evidence.sound import Bout
from ornimetrics.journal import curating, writing
from ornimetrics.journal.visit import Visit
from ornimetrics.settings.model import Settings

HEARD_AGAIN_AFTER = 300.0
HEARD_MEMORY = 3600.0
CLIP_GRACE = 30.0


class Visits:
    def __init__(self, records: Records, settings: Callable[[], Settings], events: Signal[Event]) -> None:
        self._records, self._settings, self._events = records, settings, events
        self.updated: Signal[Visit] = Signal()  # sent before the visit's events
        self.deleted: Signal[Sequence[Visit]] = Signal()
        self.present: dict[str, Sighting] = {}  # the open visits, by id
        self.heard: dict[str, float] = {}  # species, and when; replaced, never changed, as snapshots share it
        self._announced_heard: dict[str, float] = {}
        self._corrected: dict[str, str] = {}  # the kinds that the user has given to open visits
        self._tests: set[str] = set()
        self._awaited_clips: dict[str, asyncio.Event] = {}

    def sighting(self, sighting: Sighting, *, test: bool = False) -> None:
        before = self.present.pop(sighting.id, None)
        self._tests.discard(sighting.id)
        if sighting.phase is Phase.ENDED:
            self._corrected.pop(sighting.id, None)
            asyncio.get_running_loop().call_later(CLIP_GRACE, self._settle_clip, sighting.id)
        else:
            self.present[sighting.id] = sighting
            if test:
                self._tests.add(sighting.id)
            elif before is None:
                self._awaited_clips[sighting.id] = asyncio.Event()
        visit, first = self._store(sighting, test=test)
        self._announce("visit", sighting.phase, visit)
        kind = sighting.answer.kind
        if visit.kind in self._settings().intruders_at(visit.source) and (
            before is None or before.answer.kind is not kind
        ):
            self._announce("intruder_alert", visit.kind, visit)
        if first:
            self.first_record(visit)

    def bout(self, bout: Bout) -> None:
        visit, first = self._store(bout, test=False)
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
        for sighting in list(self.present.values()):
            if sighting.id not in self._tests:
                self.sighting(replace(sighting, phase=Phase.ENDED))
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
            curating.delete(self._records.holding(visit.id), visit.id)
        self._records.changed()
        self.deleted.send(visits)

    def touch(self, visit_id: str) -> Visit | None:
        """Call it after changing a visit in the journal, so that counts, entities and pages follow."""
        return next(iter(self.touch_all([visit_id])), None)

    def touch_all(self, visit_ids: Iterable[str]) -> list[Visit]:
        self._records.changed()
        visits = list(filter(None, map(self._records.get, visit_ids)))
        for visit in visits:
            self._corrected.pop(visit.id, None)
            if visit.corrected and visit.id in self.present:
                self._corrected[visit.id] = visit.kind
            self.updated.send(visit)
        return visits

    def in_view(self, camera: str | None) -> list[tuple[str, str]]:
        """The camera and the kind of each open visit."""
        there = (sighting for sighting in self.present.values() if camera in {None, sighting.camera})
        return [(sighting.camera, self._corrected.get(sighting.id, sighting.answer.kind)) for sighting in there]

    def first_record(self, visit: Visit) -> None:
        self._announce("first_species", "seen" if visit.sense == "sight" else "heard", visit)

    def _store(self, evidence: Sighting | Bout, *, test: bool) -> tuple[Visit, bool]:
        first = self._records.save(evidence, test=test)
        visit = self._records.get(evidence.id) or Visit.from_evidence(evidence, test=test)
        self.updated.send(visit)
        return visit, first

    def _announce(self, entity: str, event_type: str, visit: Visit) -> None:
        self._events.send(Event(entity, event_type, summary(visit, self._settings())))

    def _settle_clip(self, visit: str) -> None:
        if ready := self._awaited_clips.pop(visit, None):
            ready.set()
