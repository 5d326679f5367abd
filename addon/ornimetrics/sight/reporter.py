"""Turns a live camera's visits into evidence, with pictures and clips that show no person."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ornimetrics.capture.decoding import PacketRing
from ornimetrics.capture.frames import Frame, whole
from ornimetrics.capture.packets import Packet
from ornimetrics.evidence.sense import Send
from ornimetrics.evidence.sight import CapturedWindow, Clip, Crop, Motionless, Phase, Sighting
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.settings.model import SAMPLE_SOURCE
from ornimetrics.sight.imaging import to_jpeg
from ornimetrics.sight.look import Look
from ornimetrics.sight.moment import Moment
from ornimetrics.sight.networks.detector import Detection
from ornimetrics.sight.outlook import Outlook
from ornimetrics.sight.people import People, doubts
from ornimetrics.sight.recorder import Recording
from ornimetrics.sight.visits import Visit

PICTURE_SIDE, FRAME_SIDE = 960, 1920
CHECK_SECONDS = 1.5  # between checks for people while a clip records
STILL_SECONDS = 5.0
_MAYBE_HUMAN = {Kind.PERSON, Kind.ANIMAL}  # what is only "an animal" may be a part of someone


def _sure_animals(visits: Iterable[Visit]) -> list[Box]:
    return [visit.box for visit in visits if visit.answer.kind not in _MAYBE_HUMAN]


@dataclass(frozen=True)
class _Pictures:
    look: Look
    picture: bytes | None
    frame: bytes | None


class Reporter:
    def __init__(self, outlook: Outlook, ring: PacketRing, send: Send) -> None:
        self._outlook, self._ring, self._send = outlook, ring, send
        self._people = People()
        self._recordings: dict[Visit, Recording] = {}
        self._pictures: dict[Visit, _Pictures] = {}
        self._told_still: dict[Visit, float] = {}
        self._examined: list[tuple[Frame, Box, Sequence[Detection]]] = []
        self._checked: deque[float] = deque([-math.inf], maxlen=64)  # when the whole frame was checked

    def record(self, packet: Packet) -> None:
        for visit, recording in list(self._recordings.items()):
            recording.add(packet)
            if recording.full:
                self._finish_clip(visit)

    def announce(self, visit: Visit, phase: Phase) -> None:
        camera, person = self._outlook.camera, visit.answer.kind is Kind.PERSON
        if person:
            self._people.note(visit.shown.at if visit.shown else visit.last_seen)
        pictures = self._pictures.get(visit)
        if pictures is None or pictures.picture is None or pictures.look is not visit.shown or person:
            pictures = self._pictures[visit] = self._take_pictures(visit)
        crops = () if pictures.picture is None else tuple(map(self._crop, visit.looks))
        self._send(
            Sighting(
                visit.id,
                camera.id,
                phase,
                visit.started,
                visit.last_seen,
                visit.answer,
                pictures.picture,
                pictures.frame,
                crops,
                tuple(visit.path),
                visit.longest_still,
                camera.source == SAMPLE_SOURCE,
            )
        )
        if phase is Phase.ARRIVED:
            self._recordings[visit] = Recording.start(visit.id, self._ring, visit.started)
        elif phase is Phase.ENDED:
            self._finish_clip(visit)
            self._pictures.pop(visit)
            self._told_still.pop(visit, None)

    def still(self, visit: Visit, at: float, seconds: float) -> None:
        bird = visit.answer.kind is Kind.BIRD
        if bird and min(seconds, at - self._told_still.get(visit, visit.started)) >= STILL_SECONDS:
            self._told_still[visit] = at
            self._send(Motionless(visit.id, self._outlook.camera.id, at, seconds))

    def examined(self, _: Moment, frame: Frame, window: Box, found: Sequence[Detection]) -> None:
        self._examined.append((frame, window, found))

    def after(self, moment: Moment, visits: Sequence[Visit]) -> None:
        """Once the frame's animals are known, so that none of them is taken for a person."""
        examined, self._examined = self._examined, []
        animals = _sure_animals(visits)
        if any(visit.answer.kind is Kind.PERSON for visit in visits) or any(
            doubts(found, animals) for _, _, found in examined
        ):
            self._people.note(moment.at)
        capturing = self._outlook.snapshot.settings.capture_mode and self._outlook.camera.source != SAMPLE_SOURCE
        if capturing and examined:
            self._check(moment.fine, moment.at, animals, levels=1)
            if not self._in_doubt(moment.at, moment.at):
                for frame, window, _ in examined:
                    self._capture(frame, window, moment.at, visits)
        elif self._recordings and abs(moment.at - self._checked[-1]) >= CHECK_SECONDS:
            self._checked.append(moment.at)
            self._check(moment.coarse, moment.at, animals)

    def _check(self, frame: Frame, at: float, animals: Sequence[Box], levels: int = 0) -> None:
        if not self._outlook.snapshot.settings.privacy.keep_people and not self._people.between(at, at):
            self._people.check(self._outlook.eyes, frame, at, animals, levels)

    def _in_doubt(self, start: float, end: float) -> bool:
        return not self._outlook.snapshot.settings.privacy.keep_people and self._people.between(start, end)

    def _take_pictures(self, visit: Visit) -> _Pictures:
        look, frame = visit.shown, visit.best_frame
        assert look
        assert frame
        self._check(
            frame,
            look.at,
            [*[look.box] * (visit.answer.kind not in _MAYBE_HUMAN), *_sure_animals(self._pictures)],
            levels=1,
        )
        animal = look.box.scaled(frame.width, frame.height)
        if self._in_doubt(look.at, look.at):
            unsafe = visit.answer.kind in _MAYBE_HUMAN
            return _Pictures(look, None if unsafe else to_jpeg(frame.window(animal, PICTURE_SIDE)), None)
        setting = animal.window(max(animal.size * 1.8, 256), frame.width, frame.height)
        return _Pictures(
            look, to_jpeg(frame.window(setting, PICTURE_SIDE)), to_jpeg(frame.window(whole(frame), FRAME_SIDE), 82)
        )

    def _crop(self, look: Look) -> Crop:
        pixels = look.crop
        if self._in_doubt(look.at, look.at):
            window = look.window
            tight = look.box.intersection(window).shifted(-window.left, -window.top)
            pixels = pixels[tight.scaled(pixels.shape[1] / window.width, pixels.shape[0] / window.height).slices]
        model = self._outlook.eyes.backbone.id
        return Crop(
            to_jpeg(pixels, 92), look.at, look.box, look.pixels, look.quality, look.infrared, look.features, model
        )

    def _finish_clip(self, visit: Visit) -> None:
        if (recording := self._recordings.pop(visit, None)) is None:
            return
        if visit.phase is Phase.ENDED:
            recording.trim(visit.last_seen)
        animals = [look.box for look in visit.looks] if _sure_animals([visit]) else []
        for at, frame in recording.frames_between(list(self._checked), CHECK_SECONDS):
            if self._outlook.snapshot.settings.privacy.keep_people or self._in_doubt(*recording.span):
                break
            self._check(frame, at, animals)
        if recording.packets and self._in_doubt(*recording.span):
            checked = self._outlook.eyes.detector is not None
            reason = "A person may have been in view." if checked else "It could not be checked for people."
            self._send(Clip(visit.id, None, reason))
        else:
            self._send(recording.clip())

    def _capture(self, frame: Frame, window: Box, at: float, visits: Sequence[Visit]) -> None:
        boxes = ((visit, visit.box.scaled(frame.width, frame.height)) for visit in visits if visit.last_seen == at)
        animals = tuple(
            (
                visit.id,
                box.intersection(window).shifted(-window.left, -window.top).scaled(1 / window.width, 1 / window.height),
            )
            for visit, box in boxes
            if box.inside(window) > 0.2
        )
        detector = self._outlook.eyes.detector
        jpeg = to_jpeg(frame.window(window, detector.side if detector else PICTURE_SIDE), 95)
        self._send(CapturedWindow(self._outlook.camera.id, at, jpeg, animals))
