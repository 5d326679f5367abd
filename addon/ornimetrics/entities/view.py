"""What a device's entities are computed from.

A view is a value, and an entity sees nothing else. So while a device's view stays equal, its states do too.
"""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from ornimetrics.core import days
from ornimetrics.core.core import Core
from ornimetrics.core.learning_service.welfare import WelfareService
from ornimetrics.core.visit_store import VisitStore
from ornimetrics.health.problems import Health
from ornimetrics.journal import census, counts, reading
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.visit import Visit
from ornimetrics.journal.welfare import Flag
from ornimetrics.settings.model import Settings
from ornimetrics.taxonomy import names

MAX_LATEST = 20  # visits


@dataclass(frozen=True)
class JournalView:
    """The queries that entities ask, and all that their results depend on. Each gives None if the disk fails."""

    version: Hashable
    today: days.Span
    tonight: days.Span
    until: float  # visits from this time on were dated by a wrong clock
    unsaved: tuple[Visit, ...]
    unsaved_flags: tuple[Flag, ...]
    _journal: Journal
    _store: VisitStore
    _welfare: WelfareService

    def tallies(self, span: days.Span) -> list[counts.Tally] | None:
        return self._store.cached(("tallies", self._journal, span), lambda: counts.tallies(self._journal, *span))

    def last_named(self, sense: str, source: str | None) -> Visit | None:
        key = ("last named", self._journal, sense, source, self.until)
        return self._store.cached(key, lambda: reading.last_named(self._journal, sense, source, self.until))

    def latest_seen(self, source: str | None) -> list[Visit] | None:
        wanted = reading.VisitFilter(sense="sight", source=source, until=self.until)
        return self._store.cached((wanted, self._journal), lambda: reading.find(self._journal, wanted, MAX_LATEST))

    def census(self) -> census.Census | None:
        return self._store.cached(("census", self.today), lambda: census.census(self._journal, self.today))

    def most_at_once(self) -> int | None:
        return self._store.cached(("at once", self.today), lambda: census.most_at_once(self._journal, *self.today))

    def open_flags(self) -> list[Flag]:
        return self._welfare.open_flags()

    def describe_flag(self, flag: Flag) -> dict[str, Any]:
        return self._welfare.describe(flag)

    def baseline(self, camera: str) -> dict[str, Any]:
        return self._welfare.baseline(camera)


@dataclass(frozen=True)
class DeviceView:
    source: str | None  # the device's camera or microphone; None for the station, which stands for them all
    settings: Settings
    journal: JournalView
    in_view: tuple[Visit, ...]
    cameras: tuple[Health, ...]
    microphone: Health | None
    problems: Mapping[str, str]  # the station's own
    names: object  # differs once another list of names has come

    def covers(self, source: str) -> bool:
        return self.source in {None, source}


def view_of(core: Core, source: str | None, *, sample: bool) -> DeviceView:
    """Cheap: while nothing changes it asks the journal nothing. Only the sample camera's own device shows samples."""
    settings = core.settings
    store = core.visit_store
    now = core.clock()
    journal = store.samples if sample and store.samples else store.journal
    until = store.attempt(lambda: _first_start(store, journal, core.horizon()))
    return DeviceView(
        source=source,
        settings=settings,
        journal=JournalView(
            version=store.version,
            today=days.today(now, settings.time_zone),
            tonight=days.tonight(now, settings.time_zone),
            until=math.inf if until is None else until,
            unsaved=tuple(store.unsaved()),
            unsaved_flags=core.learning.welfare.unsaved_flags,
            _journal=journal,
            _store=store,
            _welfare=core.learning.welfare,
        ),
        in_view=tuple(core.visits.in_view(source)),
        cameras=tuple(core.health.camera(one.id) for one in settings.cameras if source in {None, one.id}),
        microphone=core.health.microphone(source) if source and source in settings.microphone_names() else None,
        problems={} if source else core.problems(),
        names=names.edition(),
    )


def _first_start(store: VisitStore, journal: Journal, horizon: float) -> float | None:
    """Of the visits beyond the horizon. Unlike the horizon, it changes only when a visit crosses that."""
    latest = store.cached(("latest start", journal), lambda: reading.latest_start(journal))
    return reading.first_start(journal, horizon) if latest is not None and latest >= horizon else None
