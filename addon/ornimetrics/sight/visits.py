"""One animal's stay: its best looks, its answer, and which of its three messages are due."""

import uuid
from collections import deque
from dataclasses import dataclass, field

from ornimetrics.capture.frames import Frame
from ornimetrics.evidence.answer import Answer
from ornimetrics.evidence.sight import PathPoint, Phase
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.sight.imaging import colour_distance
from ornimetrics.sight.look import SOMETHING, Look, Verdict, weigh
from ornimetrics.sight.naming import Circumstances, Namer
from ornimetrics.taxonomy.names import group_of

KEPT_LOOKS, KEPT_POINTS = 5, 64
NAMING_LOOKS, NAMING_SECONDS = 5, 8.0  # after either, a bird keeps the name it has
GONE, ALIKE = 0.25, 0.55  # presence; cosine
PLAIN = 0.9
OTHER_COLOURS = 0.35
KIND_LOOKS = 12  # after which "an animal" stays that


@dataclass(eq=False)
class Visit:
    started: float
    last_seen: float
    box: Box  # fractions of the frame
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    looks: list[Look] = field(default_factory=list)  # the best, best first
    recent: deque[Look] = field(default_factory=lambda: deque(maxlen=KIND_LOOKS))  # the best alone would mislead
    look_count: int = 0
    sparse: bool = False  # the camera gives about a frame a second
    shown: Look | None = None  # the best look whose frame is at hand
    best_frame: Frame | None = None
    answer: Answer = field(default_factory=lambda: Answer(Kind.ANIMAL, 0))
    phase: Phase | None = None  # the last one sent
    path: list[PathPoint] = field(default_factory=list)
    longest_still: float = 0.0
    moved: bool = False
    accompanied: bool = False  # then a single look is more likely a poor view of the others
    overshadowed: bool = False  # a sure visit was close by, so if this one stays unsure it is probably a part of that
    _path_step: float = 0.5

    @property
    def verdict(self) -> Verdict:
        return weigh(self.recent)

    @property
    def settled(self) -> bool:
        return self.phase in {Phase.IDENTIFIED, Phase.ENDED}

    @property
    def _is_unmistakable(self) -> bool:
        """Enough to believe in a bird that has not moved. A feeder's port can look very like a head."""
        detected = any(look.detection and look.detection.score >= 0.75 and look.clarity > 0.97 for look in self.looks)
        return detected or (self.answer.species is not None and self.answer.confidence >= 0.7)

    def is_still_there(self, look: Look) -> bool:
        """A doubtful look will do, if it is like the earlier ones."""
        alike = max(look.likeness(earlier) for earlier in self.looks) >= ALIKE
        return look.presence >= (GONE if alike else 1 - GONE)

    def resembles(self, frame: Frame, box: Box) -> bool:
        """By size and colours alone, so that no network need look again."""
        best = self.looks[0]
        window = box.scaled(frame.width, frame.height)
        crop = frame.window(window.window(window.size * 1.2, frame.width, frame.height), 64)
        return 0.55 < box.size / best.box.size < 1.8 and colour_distance(crop, best.crop) < OTHER_COLOURS

    def note(self, box: Box, at: float) -> None:
        self.box, self.last_seen = box, max(at, self.last_seen)
        if not self.path or at - self.path[-1].at >= self._path_step:
            self.path.append(PathPoint(at, *box.centre))
        if len(self.path) > KEPT_POINTS:
            self.path, self._path_step = self.path[::2], self._path_step * 2

    def add(self, look: Look, frame: Frame) -> None:
        if look.presence >= SOMETHING or not self.looks:
            self.look_count += 1
            self.recent.append(look)
            self.looks = sorted([*self.looks, look], key=lambda each: -each.worth)[:KEPT_LOOKS]
            if self.shown is None or look.worth > self.shown.worth * 1.1:
                self.shown, self.best_frame = look, frame

    def reconsider(self, namer: Namer, circumstances: Circumstances) -> None:
        """A kind that has been announced stands, and so does a name."""
        if self.settled:
            return
        verdict = self.verdict
        kind = self.answer.kind if self.phase and self.answer.kind is not Kind.ANIMAL else verdict.kind
        if self.sparse and not self.phase and kind is not Kind.BIRD and self.look_count < KIND_LOOKS:
            # So few frames are all the evidence there will be, so wait for them unless it is plain.
            kind = kind if verdict.confidence >= PLAIN else Kind.ANIMAL
        if kind is Kind.BIRD:
            self.answer = namer.name(self.looks, verdict.confidence, circumstances)
        else:
            self._call_it(kind, verdict)

    def conclude(self) -> None:
        """No more looks will come, so at a frame a second a single clear one may have to do."""
        if self.sparse and self.answer.kind is Kind.ANIMAL and not (self.settled or self.overshadowed):
            verdict = weigh(self.recent, sparse=not self.accompanied)
            self._call_it(verdict.kind, verdict)

    def _call_it(self, kind: Kind, verdict: Verdict) -> None:
        count = "one picture" if len(self.recent) == 1 else f"{len(self.recent)} pictures"
        guess = "" if verdict.likeliest in {kind, Kind.ANIMAL} else f" The best guess is {verdict.likeliest}."
        self.answer = Answer(kind, verdict.confidence, reasons=(f"Judged from {count}.{guess}",))

    def due(self, at: float, *, ending: bool) -> list[Phase]:
        kind = self.answer.kind
        exhausted = ending or self.look_count >= KIND_LOOKS
        if self.phase is None:
            if kind is Kind.ANIMAL and (self.overshadowed or not exhausted):
                return []
            if kind is not Kind.BIRD and self.overshadowed and self.answer.confidence < PLAIN:
                return []  # a bird against the light, seen from behind, makes a fair squirrel
            if not (self.moved or (kind is Kind.BIRD and self._is_unmistakable)):
                return []
        if kind is Kind.BIRD:
            enough = self.look_count >= NAMING_LOOKS and at - self.started >= NAMING_SECONDS / 2
            identified = ending or self.answer.strong or enough or at - self.started >= NAMING_SECONDS
        else:
            identified = exhausted or kind is not Kind.ANIMAL
        reached = [Phase.ARRIVED, *[Phase.IDENTIFIED] * (identified or self.settled), *[Phase.ENDED] * ending]
        return reached[reached.index(self.phase) + 1 :] if self.phase else reached

    def could_be(self, other: "Visit") -> bool:
        """Whether nothing that is known says that these are two animals."""
        kinds = {self.answer.kind, other.answer.kind} - {Kind.ANIMAL}
        if Kind.BIRD in kinds and any(all(look.is_no_bird for look in each.looks) for each in (self, other)):
            return False  # the squirrel that scared the bird off, before its own kind is sure
        species = {each.answer.species for each in (self, other) if each.answer.confidence > 0.75} - {None}
        named = (each.answer for each in (self, other) if each.answer.species or each.answer.group)
        groups = {group_of(answer.candidates[0].species) for answer in named}
        return len(kinds) < 2 and len(species) < 2 and not (species and len(groups) > 1)
