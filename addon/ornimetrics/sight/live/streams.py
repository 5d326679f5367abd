"""A camera's packets become frame pairs, with as little decoding as will do."""

import math
from collections import deque
from collections.abc import Callable, Iterable

from ornimetrics.capture.decoding import Decoder, PacketRing, Timed, rough_frames
from ornimetrics.capture.frames import Frame
from ornimetrics.capture.packets import Packet
from ornimetrics.luma import is_blank
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.live.tail import Tail

# Times are in seconds.
INTERVAL, HURRIED_INTERVAL = 0.19, 0.475  # between analysed frames: five a second, or two
ROUGH_FROM = 1_000_000  # pixels; smaller frames are cheap enough to decode properly once
MAIN_LAG = 0.6  # how long a substream frame waits for the main stream's
SUBSTREAM_SILENCE = 4.0  # after which the main stream is watched instead
BLANK_CHECK = 9.0  # between looks at whether the substream shows anything
MAX_KEY_SECONDS = 10.5
CLOCK_JUMP = 5.0  # backwards, beyond which packets are not just out of order


class Streams:
    def __init__(self, see: Callable[[FramePair], None], *, has_substream: bool = False, threads: int = 1) -> None:
        self.ring, self.substream_ring = PacketRing(), PacketRing()
        # While the view is calm: whether a frame shows that it still is.
        self.stays_calm: Callable[[Frame], bool] | None = None
        self.saving = False  # saver mode, with nothing in view
        self.busy = self.hurried = self.far_behind = False
        self.dropped = 0
        self.latest: FramePair | None = None
        self.watches_substream = has_substream
        self._see, self._has_substream, self._threads = see, has_substream, threads
        self._decoder: Decoder | None = None
        self._tail = Tail()
        self._earlier_errors = 0
        self._skipping = False
        self._whole_keys = True  # with intra refresh, a "key frame" alone gives no picture
        self._waiting: deque[Packet] = deque()
        self._substream_at: float | None = None
        self._substream_is_blank = False
        self._compared = self._key_at = -math.inf
        self._key_seconds = 0.0  # between the last two key frames
        self._analysed = self._wanted = -math.inf

    @property
    def decode_errors(self) -> int:
        """Packets that could not be decoded, since the start."""
        return self._earlier_errors + self.ring.errors + (self._decoder.errors if self._decoder else 0)

    def main(self, packet: Packet) -> None:
        self.ring.add(packet)
        if self._substream_at is None:
            self._substream_at = packet.at
        if not self._has_substream or abs(packet.at - self._substream_at) > SUBSTREAM_SILENCE:
            self._watch(packet, is_main=True)
        self._release(packet.at)

    def substream(self, packet: Packet) -> None:
        if packet.key and abs(packet.at - self._compared) >= BLANK_CHECK:
            self._compared = packet.at
            main_key, shown = self.ring.since(math.inf)[:1], self.latest
            lit = shown and shown.of_substream and not is_blank(shown.low.luma)
            self._substream_is_blank = not lit and _is_blank(packet) and not all(map(_is_blank, main_key))
        if self._substream_is_blank:
            return
        self.substream_ring.add(packet)
        self._substream_at = packet.at
        self._waiting.append(packet)
        self._release(max(self.ring.newest, packet.at - MAIN_LAG))

    def finish(self) -> None:
        self._release(math.inf)
        if self._decoder:
            for packet in self._tail.take():
                self._decode(self._decoder, packet)
            self._show(self._decoder.decode(None))
        self._use(None)

    def _use(self, decoder: Decoder | None) -> None:
        self._earlier_errors += self._decoder.errors if self._decoder else 0
        self._decoder = decoder

    def _release(self, until: float) -> None:
        while self._waiting and (
            self._waiting[0].at <= until or self._waiting[0].at > self._waiting[-1].at + CLOCK_JUMP
        ):
            self._watch(self._waiting.popleft(), is_main=False)

    def _watch(self, packet: Packet, *, is_main: bool) -> None:
        decoder = self._decoder
        # While crops are being cut, one proper decoding costs less than a rough one and then another.
        large = packet.format.width * packet.format.height >= ROUGH_FROM
        rough = is_main and large and packet.format.codec != "mjpeg" and not self.busy
        if decoder is None or decoder.format is not packet.format:
            if not packet.key:
                return
            self._use(decoder := Decoder(packet.format, rough=rough, threads=self._threads))
            self._whole_keys, self._tail = True, Tail()
        elif packet.key and decoder.rough != rough and self._tail.is_separable:
            self._use(decoder := Decoder(packet.format, rough=rough, threads=self._threads))
        self.watches_substream = not is_main
        if packet.key:
            self._key_seconds, self._key_at = packet.at - self._key_at, packet.at
        if self._keys_only:
            self._skipping = True
            self._tail.take()
            if packet.key and abs(packet.at - self._analysed) >= 1:
                decoder.decode(None)
                self._show(frames := decoder.decode_alone(packet))
                self._whole_keys = bool(frames)
                self._skipping = self._keys_only
                if not self._skipping:  # something came into view, so follow on from this key frame
                    decoder.decode(packet)
        elif packet.key or not self._skipping:
            self._skipping = False
            self._follow(decoder, packet)

    def _follow(self, decoder: Decoder, packet: Packet) -> None:
        next_key = self._key_at + self._key_seconds
        if self._tail.holds(packet, self._analysed, next_key, calm=self.stays_calm is not None):
            return
        held = self._tail.take()
        if not (held and packet.key):
            for each in (*held, packet):
                self._decode(decoder, each)
            return
        decoder.decode(None)
        frames, self._wanted = decoder.decode(packet), packet.at
        if not (frames and self.stays_calm and self.stays_calm(frames[0][1])):  # go back for what was passed over
            ring = self.substream_ring if self.watches_substream else self.ring
            self._show((each.at, frame) for each in held if (frame := ring.frame_at(each.at)))
        self._show(frames)

    def _decode(self, decoder: Decoder, packet: Packet) -> None:
        wanted = not 0 <= packet.at - self._wanted < self._interval
        self._wanted = packet.at if wanted else self._wanted
        if wanted or packet.format.codec not in {"mjpeg", "rawvideo"}:
            self._show(decoder.decode(packet, wanted=wanted))

    @property
    def _keys_only(self) -> bool:
        """Key frames that are far apart would show next to nothing, so there is no saving on such a stream."""
        return self._whole_keys and (self.far_behind or (self.saving and self._key_seconds <= MAX_KEY_SECONDS))

    @property
    def _interval(self) -> float:
        return HURRIED_INTERVAL if self.hurried else INTERVAL

    def _show(self, frames: Iterable[Timed]) -> None:
        wakes = self.watches_substream or (self._decoder is not None and self._decoder.rough)
        for at, frame in frames:
            if -CLOCK_JUMP < at - self._analysed < self._interval:
                continue
            if self.hurried:
                self.dropped += 1
            self._analysed = at
            main_is_there = wakes and self.ring.newest > at - 1
            wake = self.ring.frame_at if main_is_there else None
            self.latest = FramePair(at, frame, wake, self.hurried, of_substream=self.watches_substream)
            self._see(self.latest)


def _is_blank(key: Packet) -> bool:
    return any(is_blank(frame.luma) for frame in rough_frames(key))
