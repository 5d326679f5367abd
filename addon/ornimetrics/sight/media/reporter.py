"""Turns a live camera's visits and near misses into messages, with pictures and clips that show no person."""

import math

from ornimetrics.capture.decoding import PacketRing
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.sense import Send
from ornimetrics.messages.sight import CapturedWindow, Motionless, NearMiss, Phase, Sighting
from ornimetrics.settings.model import SAMPLE_SOURCE
from ornimetrics.sight import policy
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.labels import PERSON
from ornimetrics.sight.media.captures import captured_windows
from ornimetrics.sight.media.people import AROUND_SECONDS, People, is_surely_animal
from ornimetrics.sight.media.pictures import Pictures
from ornimetrics.sight.media.recorder import Recorder
from ornimetrics.sight.pipeline import Result, Stay
from ornimetrics.sight.trace import Ending, Trace
from ornimetrics.sight.tracking.track import Track
from ornimetrics.sight.visits import VisitState

MOTIONLESS_SECONDS = 5.0  # between reports of a bird that does not stir
NEAR_MISS_SECONDS = 10.0  # between near misses, unless the later is likelier: each costs a check for people
NEAR_MISSES = {Ending.UNSURE, Ending.UNMOVED, Ending.REPLACED}


class Reporter:
    def __init__(self, main: PacketRing, substream: PacketRing, send: Send) -> None:
        self._send, self._people = send, People()
        self._pictures, self.recorder = Pictures(self._people), Recorder(main, substream, self._people)
        self._told_still: dict[Stay, float] = {}
        self._held: list[tuple[float, float, NearMiss | CapturedWindow]] = []  # with the times that each shows
        self._near_miss = -math.inf, 0.0  # the last one's time and probability

    def report(self, result: Result) -> None:
        turn, context = result.turn, result.turn.context
        animals = [stay.box for stay in result.stays if is_surely_animal(stay)]
        for crop in turn.crops:
            self._people.note_crop(crop.cues)
        if turn.pair.photo:
            self._people.check_photo(turn.pair.low, turn.at, context)
        if any(stay.visit.answer.kind is Kind.PERSON for stay in result.stays):
            self._people.note(turn.at)
        for visit, stay in result.messages:
            self._announce(visit, stay, animals, context)
        self.recorder.check(turn.pair, result.motion, animals, context)
        for stay in result.stays:
            self._report_stillness(stay, context)
            if self.recorder.is_due(stay, turn.at):
                self._send(self.recorder.finish(stay, context))
        self.release(turn.at, context)
        if context.camera.source == SAMPLE_SOURCE:
            return
        for trace, track in result.traces:
            self._report_near_miss(trace, track, animals, context)
        if context.config.settings.capture_mode:
            self._capture(result, animals)

    def _capture(self, result: Result, animals: list[Box]) -> None:
        turn = result.turn
        for frame in {window.frame for window in turn.windows}:
            self._people.check(frame, turn.at, animals, turn.context)
        self._held += ((turn.at, turn.at, window) for window in captured_windows(result))

    def release(self, at: float, context: CameraContext) -> None:
        """Near misses and captured windows cannot be taken back, so they wait to see whether someone comes."""
        held, self._held = self._held, []
        for start, end, message in held:
            if 0 <= at - end <= AROUND_SECONDS:
                self._held.append((start, end, message))
            elif not self._people.forbid(start, end, context):
                self._send(message)

    def _announce(self, visit: VisitState, stay: Stay, animals: list[Box], context: CameraContext) -> None:
        """The whole frame waits for the end, when all that is known of people decides on it and on the clip."""
        best, sure, clip, frame = stay.best[0], is_surely_animal(stay), None, None
        if visit.answer.kind is Kind.PERSON:
            for each in stay.best:
                self._people.note(each.at)
        self._pictures.check(stay.best, stay.frame, animals, context, sure=sure)
        if visit.phase is Phase.ARRIVED:
            self.recorder.start(stay)
        elif visit.phase is Phase.ENDED:
            self._people.check(stay.frame, best.at, [best.box, *animals] if sure else animals, context)
            clip, frame = self.recorder.finish(stay, context), self._pictures.frame(best, stay.frame, context)
            self._told_still.pop(stay, None)
        picture = self._pictures.picture(best, stay.frame, context, sure=sure)
        if not sure and self._people.forbid(visit.started, visit.last_seen, context):
            picture = frame = None  # it may be that very person
        crops = self._pictures.crops(stay.best, context, sure=sure) if picture else ()
        self._send(
            Sighting(
                visit.id,
                context.camera.id,
                visit.phase,
                visit.started,
                visit.last_seen,
                visit.answer,
                picture,
                frame,
                crops,
                tuple(stay.path),
                stay.longest_still,
                context.camera.source == SAMPLE_SOURCE,
            )
        )
        if clip:
            self._send(clip)

    def _report_stillness(self, stay: Stay, context: CameraContext) -> None:
        visit = stay.visit
        untold = visit.last_seen - self._told_still.get(stay, visit.started)
        if visit.answer.kind is Kind.BIRD and min(stay.still, untold) >= MOTIONLESS_SECONDS:
            self._told_still[stay] = visit.last_seen
            self._send(Motionless(visit.id, context.camera.id, visit.last_seen, stay.still))

    def _report_near_miss(self, trace: Trace, track: Track, animals: list[Box], context: CameraContext) -> None:
        score, frame = track.score, track.best_frame
        if trace.answer or trace.why not in NEAR_MISSES or score is None or frame is None:
            return
        if score.p_animal < policy.DOUBT or score.probabilities[PERSON] >= policy.DOUBT * score.p_animal:
            return
        at, p_animal = self._near_miss
        if abs(trace.end - at) < NEAR_MISS_SECONDS and score.p_animal <= p_animal:
            return
        self._near_miss = trace.end, score.p_animal
        self._pictures.check(track.best, frame, animals, context, sure=False)
        if picture := self._pictures.picture(track.best[0], frame, context, sure=False):
            crops = self._pictures.crops(track.best, context, sure=False)
            answer = Answer(Kind.ANIMAL, score.p_animal, reasons=(trace.why.value,))
            sighting = Sighting(
                track.id, context.camera.id, Phase.ENDED, trace.start, trace.end, answer, picture, None, crops, ()
            )
            self._held.append((trace.start, trace.end, NearMiss(sighting, score.p_animal, score.kind, trace.why.value)))
