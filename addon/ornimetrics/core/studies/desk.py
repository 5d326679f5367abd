"""What every study works with."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from ornimetrics.core.days import Clock
from ornimetrics.core.records import Records
from ornimetrics.core.signals import Event, Signal
from ornimetrics.core.visits import Visits
from ornimetrics.evidence.sense import Lessons
from ornimetrics.journal.journal import Journal
from ornimetrics.settings.model import Settings


@dataclass(frozen=True)
class Desk:
    records: Records
    visits: Visits
    events: Signal[Event]
    settings: Callable[[], Settings]
    clock: Clock
    teach: Callable[[Lessons | None], None]
    refresh: Callable[[], None]
    ask_sight: Callable[[object], Awaitable[object]]

    @property
    def journal(self) -> Journal:
        return self.records.journal
