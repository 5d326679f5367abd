"""Turns a live camera's visits and near misses into messages, with pictures and clips that show no person."""

import math
from collections import deque
from collections.abc import Iterable

from ornimetrics.capture.decoding import PacketRing
from ornimetrics.capture.packets import Packet
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.sense import Send
from ornimetrics.messages.sight import Clip, Motionless, NearMiss, Phase, Sighting
from ornimetrics.settings.model import SAMPLE_SOURCE
from ornimetrics.sight import policy
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.labels import PERSON
from ornimetrics.sight.media.captures import captured_windows
from ornimetrics.sight.media.people import AROUND_SECONDS, People
from ornimetrics.sight.media.pictures import MAYBE_HUMAN, Pictures, stored_crop, take_pictures
from ornimetrics.sight.media.recorder import Recording
from ornimetrics.sight.pipeline import Result, Stay
from ornimetrics.sight.trace import Ending, Trace
from ornimetrics.sight.tracking.track import Track
from ornimetrics.sight.visits import VisitState

PEOPLE_CHECK_SECONDS = AROUND_SECONDS / 2  # of a clip, between checks for people
MOTIONLESS_SECONDS = 5.0  # between reports of a bird that does not stir
NEAR_MISS_SECONDS = 10.0  # between near misses, unless the later is likelier: each costs a check for people


class Reporter:
    def __init__(self, ring: PacketRing, send: Send) -> None:
        self._ring, self._send = ring, send
        self._people = People()
        self._recordings: dict[Stay, Recording] = {}
        self._pictures: dict[Stay, Pictures] = {}
        self._told_still: dict[Stay, float] = {}
        self._checked: deque[float] = deque([-math.inf], maxlen=64)  # when the whole frame was checked
        self._near_miss = -math.inf, 0.0  # the last one's time and probability

    def record(self, packet: Packet, context: CameraContext) -> None:
        for stay, recording in list(self._recordings.items()):
            recording.add(packet)
            if recording.full:
                self._finish_clip(stay, context)

    def report(self, result: Result) -> None:
        turn, context = result.turn, result.turn.context
        animals = _sure_animals(result.stays)
        named = (each.named for window in turn.windows for each in window.proposals if each.named)
        self._people.note_among(named, turn.at, animals)
        if any(stay.visit.answer.kind is Kind.PERSON for stay in result.stays):
            self._people.note(turn.at)
        for visit, stay in result.messages:
            self._announce(visit, stay, animals, context)
        for stay in result.stays:
            self._report_stillness(stay, context)
        if context.camera.source != SAMPLE_SOURCE:
            for trace, track in result.traces:
                self._report_near_miss(trace, track, animals, context)
            if context.config.settings.capture_mode and turn.windows:
                self._people.check(turn.pair.full, turn.at, animals, context, tiled=True)
                for window in () if self._people.forbid(turn.at, turn.at, context) else captured_windows(result):
                    self._send(window)
        if self._recordings and abs(turn.at - self._checked[-1]) >= PEOPLE_CHECK_SECONDS:
            self._checked.append(turn.at)
            self._people.check(turn.pair.low, turn.at, animals, context, tiled=False)

    def _announce(self, visit: VisitState, stay: Stay, animals: list[Box], context: CameraContext) -> None:
        best, kind = stay.best[0], visit.answer.kind
        if kind is Kind.PERSON:
            self._people.note(best.at)
        pictures = self._pictures.get(stay)
        if pictures is None or pictures.of is not best or pictures.kind is not kind:
            pictures = self._pictures[stay] = take_pictures(best, stay.frame, kind, animals, self._people, context)
        crops = tuple(stored_crop(each, self._people, context) for each in stay.best) if pictures.picture else ()
        self._send(
            Sighting(
                visit.id,
                context.camera.id,
                visit.phase,
                visit.started,
                visit.last_seen,
                visit.answer,
                pictures.picture,
                pictures.frame,
                crops,
                tuple(stay.path),
                stay.longest_still,
                context.camera.source == SAMPLE_SOURCE,
            )
        )
        if visit.phase is Phase.ARRIVED:
            self._recordings[stay] = Recording.start(visit.id, self._ring, visit.started)
        elif visit.phase is Phase.ENDED:
            if recording := self._recordings.get(stay):
                recording.trim(visit.last_seen)
                self._finish_clip(stay, context)
            del self._pictures[stay]
            self._told_still.pop(stay, None)

    def _report_stillness(self, stay: Stay, context: CameraContext) -> None:
        visit = stay.visit
        untold = visit.last_seen - self._told_still.get(stay, visit.started)
        if visit.answer.kind is Kind.BIRD and min(stay.still, untold) >= MOTIONLESS_SECONDS:
            self._told_still[stay] = visit.last_seen
            self._send(Motionless(visit.id, context.camera.id, visit.last_seen, stay.still))

    def _report_near_miss(self, trace: Trace, track: Track, animals: list[Box], context: CameraContext) -> None:
        score, frame = track.score, track.best_frame
        if trace.why not in {Ending.UNSURE, Ending.UNMOVED} or score is None or frame is None:
            return
        if score.p_animal < policy.DOUBT or score.probabilities[PERSON] >= policy.DOUBT * score.p_animal:
            return
        at, p_animal = self._near_miss
        if abs(trace.end - at) < NEAR_MISS_SECONDS and score.p_animal <= p_animal:
            return
        self._near_miss = trace.end, score.p_animal
        if picture := take_pictures(track.best[0], frame, Kind.ANIMAL, animals, self._people, context).picture:
            safe = (each for each in track.best if not self._people.forbid(each.at, each.at, context))
            crops = tuple(stored_crop(each, self._people, context) for each in safe)
            answer = Answer(Kind.ANIMAL, score.p_animal, reasons=(trace.why.value,))
            sighting = Sighting(
                track.id, context.camera.id, Phase.ENDED, trace.start, trace.end, answer, picture, None, crops, ()
            )
            self._send(NearMiss(sighting, score.p_animal, score.kind, trace.why.value))

    def _finish_clip(self, stay: Stay, context: CameraContext) -> None:
        recording, people = self._recordings.pop(stay), self._people
        animals = [each.box for each in stay.best] if _sure_animals([stay]) else []
        for at, frame in recording.frames_between(list(self._checked), PEOPLE_CHECK_SECONDS):
            if context.config.settings.privacy.keep_people or people.forbid(*recording.span, context):
                break
            people.check(frame, at, animals, context, tiled=False)
        if recording.packets and people.forbid(*recording.span, context):
            checked = context.models.detectors.general is not None
            reason = "A person may have been in view." if checked else "It could not be checked for people."
            self._send(Clip(stay.visit.id, None, reason))
        else:
            self._send(recording.clip())


def _sure_animals(stays: Iterable[Stay]) -> list[Box]:
    return [stay.box for stay in stays if stay.visit.answer.kind not in MAYBE_HUMAN]
