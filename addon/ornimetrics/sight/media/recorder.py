"""Collects each visit's packets for its clip."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ornimetrics.capture.clips import remux
from ornimetrics.capture.decoding import PacketRing, Timed
from ornimetrics.capture.packets import Packet
from ornimetrics.errors import MediaError
from ornimetrics.messages.sight import Clip

BEFORE_SECONDS, AFTER_SECONDS, MAX_SECONDS = 2.0, 1.5, 30.0
MAX_BYTES = 40_000_000


@dataclass
class Recording:
    visit: str
    packets: list[Packet]
    until: float
    size: int = 0
    full: bool = False

    @classmethod
    def start(cls, visit: str, ring: PacketRing, arrival: float) -> "Recording":
        """A main stream that has nothing from that time yet is recorded from its next key frame."""
        packets = ring.since(arrival - BEFORE_SECONDS) if ring.newest >= arrival - BEFORE_SECONDS else []
        return cls(visit, packets, arrival + MAX_SECONDS, sum(len(packet.data) for packet in packets))

    def add(self, packet: Packet) -> None:
        changed = bool(self.packets) and packet.format is not self.packets[0].format
        self.full = self.full or changed or packet.at > self.until or self.size > MAX_BYTES
        if not self.full and (self.packets or packet.key):
            self.packets.append(packet)
            self.size += len(packet.data)

    def trim(self, last_seen: float) -> None:
        while self.packets and self.packets[-1].at > last_seen + AFTER_SECONDS:
            self.packets.pop()

    @property
    def span(self) -> tuple[float, float]:
        return self.packets[0].at, self.packets[-1].at

    def frames_between(self, times: Sequence[float], seconds: float) -> Iterator[Timed]:
        """Decodes a frame wherever that many seconds would otherwise pass without one of these times."""
        ring, last = PacketRing(), -math.inf
        for packet in self.packets:
            ring.add(packet)
            covered = packet.at - last < seconds or any(abs(packet.at - at) < seconds * 0.7 for at in times)
            if not covered and (frame := ring.frame_at(last := packet.at)):
                yield packet.at, frame

    def clip(self) -> Clip:
        if not self.packets:
            return Clip(self.visit, None, "The camera's main stream was not coming through.")
        try:
            return Clip(self.visit, remux(self.packets))
        except MediaError as error:
            return Clip(self.visit, None, str(error))
