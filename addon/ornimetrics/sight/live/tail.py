"""The packets just before a key frame. No later frame builds on them, so a calm view need not have them decoded."""

import math

from ornimetrics.capture.decoding import Decoder
from ornimetrics.capture.packets import Packet

MAX_SECONDS = 0.45  # without a picture: one analysed frame is passed over, and a bird's visit needs two
MAX_FRAME_SECONDS = 0.25  # in a slower stream, a single frame can make a visit
LATE = 0.05  # seconds, by which a key frame may miss its time


class Tail:
    """Of one stream."""

    def __init__(self) -> None:
        self._keys = 0
        self._possible = True  # frames come in order, and a key frame gives its picture at once
        self._held: list[Packet] = []
        self._last_pts = -math.inf

    @property
    def is_separable(self) -> bool:
        """Whether decoding can start afresh at a key frame, with no picture lost."""
        return self._possible and self._keys > 1

    def holds(self, packet: Packet, analysed: float, next_key: float, *, calm: bool) -> bool:
        """Call it for every packet. `analysed` is the time of the last picture."""
        step, self._last_pts = packet.pts - self._last_pts, packet.pts
        self._possible &= step >= 0
        if packet.key:
            if self._keys == 1:  # with intra refresh, only a stream's very first one is whole
                self._possible &= bool(Decoder(packet.format, rough=True).decode(packet))
            self._keys += 1
            return False
        in_tail = packet.at - LATE < next_key <= analysed + MAX_SECONDS
        if held := self.is_separable and calm and in_tail and step <= MAX_FRAME_SECONDS:
            self._held.append(packet)
        return held

    def take(self) -> list[Packet]:
        held, self._held = self._held, []
        return held
