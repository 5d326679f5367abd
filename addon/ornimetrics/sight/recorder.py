"""Collects each visit's packets for its clip."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ornimetrics.capture.clips import remux
from ornimetrics.capture.decoding import PacketRing, Timed
from ornimetrics.capture.packets import Packet
from ornimetrics.errors import MediaError
from ornimetrics.evidence.sight import Clip

BEFORE, AFTER, LONGEST = 2.0, 1.5, 30.0
MOST_BYTES = 40_000_000


@dataclass
class Recording:
    visit: str
    packets: list[Packet]
    until: float
    size: int = 0
    full: bool = False

    @classmethod
    def start(cls, visit: str, ring: PacketRing, arrival: float) -> "Recording":
        packets = ring.since(arrival - BEFORE) if ring.newest >= arrival else []
        return cls(visit, packets, arrival + LONGEST, sum(len(packet.data) for packet in packets))

    def add(self, packet: Packet) -> None:
        changed = not self.packets or packet.format is not self.packets[0].format
        self.full = self.full or changed or packet.at > self.until or self.size > MOST_BYTES
        if not self.full:
            self.packets.append(packet)
            self.size += len(packet.data)

    def trim(self, last_seen: float) -> None:
        while len(self.packets) > 1 and self.packets[-1].at > last_seen + AFTER:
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
