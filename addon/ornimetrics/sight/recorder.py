"""Collects each visit's packets for its clip."""

from dataclasses import dataclass

from ornimetrics.capture.clips import remux
from ornimetrics.capture.decoding import PacketRing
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
        packets = ring.since(arrival - BEFORE)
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

    def clip(self) -> Clip:
        if not self.packets:
            return Clip(self.visit, None, "The camera's main stream was not coming through.")
        try:
            return Clip(self.visit, remux(self.packets))
        except MediaError as error:
            return Clip(self.visit, None, str(error))
