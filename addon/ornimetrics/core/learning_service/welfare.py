"""Raises a flag when a person should look at a bird."""

import asyncio
from collections import deque
from functools import partial
from typing import Any

from ornimetrics.core.days import iso
from ornimetrics.core.describe import media_path, summary
from ornimetrics.core.learning_service.context import LearningContext
from ornimetrics.core.learning_service.signs import look_for_signs
from ornimetrics.core.signals import Event
from ornimetrics.journal import welfare
from ornimetrics.journal.visit import Visit
from ornimetrics.journal.welfare import Flag
from ornimetrics.kinds import Kind
from ornimetrics.learning import stillness
from ornimetrics.learning.appearance import MIN_BASELINE, WelfareScreen
from ornimetrics.learning.embeddings import VisitEmbedding
from ornimetrics.messages.sight import Motionless
from ornimetrics.words import translate

_REASONS = {
    "extreme": "In every picture it looks very unlike the healthy birds at this camera.",
    "returning": "It has come back several times, looking unlike the healthy birds at this camera.",
    "fluffed": "It looks fluffed up.",
    "lying": "It seems to be lying on its side or back.",
    "unwell": "It looks sick or injured.",
}


class WelfareService:
    def __init__(self, context: LearningContext) -> None:
        self._context, self._store = context, context.visit_store
        self._screens: dict[str, WelfareScreen] = {}  # by camera; each can be read again from the journal
        self._unsaved: dict[str, Flag] = {}  # a full disk never holds back an alert
        self._lately_flagged: deque[str] = deque(maxlen=1000)

    @property
    def unsaved_flags(self) -> tuple[Flag, ...]:
        return tuple(self._unsaved.values())

    def open_flags(self) -> list[Flag]:
        """Newest first."""
        stored = self._store.cached("flags", lambda: welfare.open_flags(self._context.journal)) or []
        # The disk may not have taken the flag yet, or the news that its visitor is no bird.
        no_birds = {visit.id for visit in self._store.unsaved() if visit.kind != Kind.BIRD}
        found = (flag for flag in (*stored, *self.unsaved_flags) if flag.visit not in no_birds)
        return sorted(found, key=lambda flag: -flag.raised)

    def describe(self, flag: Flag) -> dict[str, Any]:
        visit = self._store.get(flag.visit)
        about = summary(visit, self._context.settings()) if visit else {"visit": flag.visit}
        clip = media_path(flag.visit, "clip") if visit and not visit.withheld else None
        reason = translate(self._context.settings().language, flag.reason)
        return about | {"reason": reason, "cause": flag.cause, "raised": iso(flag.raised), "clip": clip}

    def baseline(self, camera: str) -> dict[str, Any]:
        sizes = self._store.cached("baselines", lambda: welfare.baseline_sizes(self._context.journal)) or {}
        visits = min(sizes.get(camera, 0), MIN_BASELINE)
        status = "ready" if visits == MIN_BASELINE else f"learning, {visits} of {MIN_BASELINE} visits"
        status = translate(self._context.settings().language, status)
        return {"ready": visits == MIN_BASELINE, "visits": visits, "needed": MIN_BASELINE, "status": status}

    def dismiss(self, visit: str) -> None:
        if self._unsaved.pop(visit, None) is None:
            welfare.dismiss(self._context.journal, visit, self._context.clock())
        self._context.visits.publish(visit)

    def reopen(self, visit: str) -> None:
        """Undoes `dismiss`. The user knows of it, so no event fires."""
        welfare.reopen(self._context.journal, visit)
        self._context.visits.publish(visit)

    def motionless(self, report: Motionless) -> None:
        visit, journal = self._store.get(report.visit), self._context.journal
        if visit is None or visit.kind != Kind.BIRD or visit.sample or visit.id in self._lately_flagged:
            return
        limit = stillness.default_limit(visit)
        if (species := visit.species) and report.seconds >= limit * stillness.MIN_SHARE:
            query = partial(welfare.usual_stills, journal, species)
            stills = self._store.attempt(lambda: self._store.cached(("stills", species), query))
            limit = stillness.learned_limit(limit, stills or [])
        if report.seconds >= limit:
            reason = f"It has not moved for {report.seconds / 60:.0f} minutes."
            self._raise(Flag(visit.id, self._context.clock(), reason, "motionless"))

    async def examine(self, visit: Visit, embedding: VisitEmbedding, model: str, *, second_opinion: bool) -> str | None:
        """Returns the reason, if its looks call for a flag."""
        journal, camera = self._context.journal, visit.source
        if visit.id in self._lately_flagged:
            return None
        if second_opinion and (sign := await look_for_signs(self._context, visit)):
            return _REASONS[sign]  # and it stays out of the baseline
        screen = self._screens.get(camera)
        if screen is None or screen.model != model:
            healthy = [VisitEmbedding(*bird) for bird in welfare.screened(journal, model, camera, odd=False)]
            odd = [VisitEmbedding(*bird) for bird in welfare.screened(journal, model, camera, odd=True)]
            screen = self._screens[camera] = WelfareScreen(model, healthy, odd, welfare.flagged_numbers(journal))
        result = await asyncio.to_thread(screen.examine, embedding)
        if result.review:
            welfare.ask_for_review(journal, visit.id)
        welfare.keep_screened(
            journal, camera, [one.number for one in screen.healthy], [one.number for one in screen.odd]
        )
        return result.flag and _REASONS[result.flag]

    def flag_appearance(self, visit_id: str, reason: str) -> None:
        """The user may have corrected or deleted the visit while it was examined."""
        if (visit := self._store.get(visit_id)) and visit.kind == Kind.BIRD:
            self._raise(Flag(visit_id, self._context.clock(), reason, "appearance"))

    def reset_baseline(self, camera: str) -> None:
        self._screens.pop(camera, None)
        welfare.keep_screened(self._context.journal, camera, (), ())
        welfare.keep_scores(self._context.journal, camera, 0)
        self._context.refresh()

    def drop_cache(self) -> None:
        self._screens.clear()

    def save_waiting_flags(self) -> None:
        for flag in list(self._unsaved.values()):
            self._save(flag)

    def _save(self, flag: Flag) -> None:
        if self._store.attempt(lambda: welfare.raise_flag(self._context.journal, flag)):
            del self._unsaved[flag.visit]

    def _raise(self, flag: Flag) -> None:
        self._lately_flagged.append(flag.visit)
        self._unsaved[flag.visit] = flag
        self._save(flag)
        self._context.visits.publish(flag.visit)
        self._context.events.send(Event("welfare_alert", flag.cause, self.describe(flag)))
