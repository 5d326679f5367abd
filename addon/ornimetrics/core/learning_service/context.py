"""The parts of the core that learning uses."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from ornimetrics.core.days import Clock
from ornimetrics.core.internal_errors import InternalErrors
from ornimetrics.core.signals import Event, Signal
from ornimetrics.core.visit_store import VisitStore
from ornimetrics.core.visits import VisitService
from ornimetrics.journal.journal import Journal
from ornimetrics.messages.sense import Lessons
from ornimetrics.settings.model import Settings


@dataclass(frozen=True)
class LearningContext:
    visit_store: VisitStore
    visits: VisitService
    events: Signal[Event]
    errors: InternalErrors
    settings: Callable[[], Settings]
    clock: Clock
    set_lessons: Callable[[Lessons | None], None]
    refresh: Callable[[], None]
    ask_sight: Callable[[object], Awaitable[object]]

    @property
    def journal(self) -> Journal:
        return self.visit_store.journal
