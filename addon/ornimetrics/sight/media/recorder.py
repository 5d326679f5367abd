"""Collects each visit's packets, and makes its clip if they show no person."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ornimetrics.capture.clips import remux
from ornimetrics.capture.decoding import PacketRing, Timed
from ornimetrics.capture.packets import Packet
from ornimetrics.errors import MediaError
from ornimetrics.geometry import Box
from ornimetrics.messages.sight import Clip
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.media.people import AROUND_SECONDS, People, is_surely_animal
from ornimetrics.sight.motion.blobs import Motion
from ornimetrics.sight.motion.other_stream import shows_nearby
from ornimetrics.sight.pipeline import Stay

BEFORE_SECONDS, AFTER_SECONDS, MAX_SECONDS = 2.0, 1.5, 30.0
MAX_EARLY_SECONDS = 3.0  # that a clip may start sooner, for the sake of starting on a key frame
MAX_BYTES = 40_000_000
MAX_MISSED = 0.4  # share of the checks
CHECK_SECONDS = 0.39  # between a clip's frames that are checked for people; someone may cross in a second


@dataclass
class Recording:
    """Of one stream."""

    packets: list[Packet]
    until: float
    size: int = 0
    full: bool = False

    @classmethod
    def start(cls, ring: PacketRing, arrival: float) -> "Recording":
        """A stream that has nothing from that time yet is recorded from its next key frame."""
        packets = ring.since(arrival - BEFORE_SECONDS) if ring.newest >= arrival - BEFORE_SECONDS else []
        return cls(packets, arrival + MAX_SECONDS, sum(len(packet.data) for packet in packets))

    def add(self, packet: Packet) -> None:
        changed = bool(self.packets) and packet.format is not self.packets[0].format
        self.full = self.full or changed or packet.at > self.until or self.size > MAX_BYTES
        if not self.full and (self.packets or packet.key):
            self.packets.append(packet)
            self.size += len(packet.data)

    def trim(self, last_seen: float) -> None:
        while self.packets and self.packets[-1].at > last_seen + AFTER_SECONDS:
            self.packets.pop()

    def unchecked_frames(self, checked: Sequence[float]) -> Iterator[Timed]:
        """Decodes a frame wherever the clip would otherwise go on too long without a check."""
        ring, last = PacketRing(), -math.inf
        for packet in self.packets:
            ring.add(packet)
            if packet.at - last < CHECK_SECONDS or any(abs(packet.at - at) < CHECK_SECONDS * 0.7 for at in checked):
                continue
            if frame := ring.frame_at(last := packet.at):
                yield packet.at, frame


@dataclass
class Take:
    """A visit, on both streams."""

    main: Recording
    substream: Recording
    shown: int = 0  # checks at which the main stream showed the animal
    missed: int = 0

    @property
    def main_failed(self) -> bool:
        return self.missed > MAX_MISSED * (self.shown + self.missed)

    @property
    def chosen(self) -> Recording:
        return self.substream if (self.main_failed or not self.main.packets) and self.substream.packets else self.main


class Recorder:
    """Both streams are recorded. The substream's is the clip where the main stream did not show the animal."""

    def __init__(self, main: PacketRing, substream: PacketRing, people: People) -> None:
        self.missed_by_main = 0  # visits in a row
        self._rings, self._people = (main, substream), people
        self._takes: dict[Stay, Take] = {}
        self._checked: deque[float] = deque(maxlen=256)  # the main stream's frames, by time
        self._last_check = -math.inf

    def start(self, stay: Stay) -> None:
        main, substream = (Recording.start(ring, stay.visit.started) for ring in self._rings)
        self._takes[stay] = Take(main, substream)

    def add(self, packet: Packet, *, is_main: bool) -> None:
        for take in self._takes.values():
            (take.main if is_main else take.substream).add(packet)

    def check(self, pair: FramePair, motion: Motion, animals: Sequence[Box], context: CameraContext) -> None:
        """As the clip is recorded, so that little is left to decode at its end."""
        wanted = any(pair.at <= stay.visit.last_seen + AFTER_SECONDS for stay in self._takes)
        if not wanted or abs(pair.at - self._last_check) < CHECK_SECONDS:
            return
        self._last_check, frame = pair.at, pair.main
        for stay, take in self._takes.items():
            if stay.visit.last_seen < pair.at:
                continue
            if frame and (not pair.of_substream or shows_nearby(frame, motion, motion.pixels(stay.box))):
                take.shown += 1
            else:
                take.missed += 1
        if frame:
            self._checked.append(pair.at)
            self._people.check_clip(frame, pair.at, animals, context)

    def is_due(self, stay: Stay, at: float) -> bool:
        """A long visit's clip does not wait for its end, but does for anyone who comes just after."""
        take = self._takes.get(stay)
        return take is not None and at > take.main.until + AROUND_SECONDS

    def finish(self, stay: Stay, context: CameraContext) -> Clip | None:
        """None if it was finished before."""
        if (take := self._takes.pop(stay, None)) is None:
            return None
        self.missed_by_main = self.missed_by_main + 1 if take.main_failed else 0
        recording, visit = take.chosen, stay.visit
        is_main = recording is take.main
        recording.trim(visit.last_seen)
        if not (packets := recording.packets):
            return Clip(visit.id, None, "The camera's video was not coming through.")
        span = packets[0].at, packets[-1].at
        animals = [each.box for each in stay.best] if is_surely_animal(stay) else []
        if not context.config.settings.privacy.keep_people:
            for at, frame in recording.unchecked_frames(list(self._checked) if is_main else []):
                if self._people.forbid(*span, context):
                    break
                self._people.check_clip(frame, at, animals, context)
        if self._people.forbid(*span, context):
            checked = context.models.detectors.general is not None
            reason = "A person may have been in view." if checked else "It could not be checked for people."
            return Clip(visit.id, None, reason)
        early = min(visit.started, span[1]) - BEFORE_SECONDS - span[0]
        try:
            return Clip(visit.id, remux(packets, early if early > MAX_EARLY_SECONDS else 0))
        except MediaError as error:
            return Clip(visit.id, None, str(error))
