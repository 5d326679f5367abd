"""Decoders: one that follows a stream, and a ring that keeps packets undecoded until a frame is wanted."""

import logging
from collections import deque
from fractions import Fraction
from itertools import takewhile

import av

from ornimetrics.capture.frames import VideoFrame
from ornimetrics.capture.packets import MAX_PIXELS, Packet, VideoFormat

_LOGGER = logging.getLogger(__name__)
TICKS = 1_000_000
Timed = tuple[float, VideoFrame]


class Decoder:
    def __init__(self, video_format: VideoFormat, *, rough: bool = False, threads: int = 1) -> None:
        """A rough decoder skips deblocking: good enough for motion, not for a picture.

        More threads finish a file sooner, but cost more in all and hold frames back. 0 is one for each core.
        """
        self.format, self.rough = video_format, rough
        self.errors = 0  # packets that could not be decoded
        context = av.CodecContext.create(video_format.codec, "r")
        assert isinstance(context, av.VideoCodecContext)
        context.extradata, context.thread_count = video_format.extradata, threads
        context.thread_type = "AUTO"
        context.width, context.height = video_format.width, video_format.height
        if video_format.pixel_format:
            context.pix_fmt = video_format.pixel_format
        context.options = {"max_pixels": str(MAX_PIXELS)} | ({"skip_loop_filter": "all"} if rough else {})
        self._context = context

    def decode(self, packet: Packet | None, *, wanted: bool = True) -> list[Timed]:
        """None gives the frames still held. An unwanted packet is decoded only if later frames build on it."""
        coded = None
        if packet:
            coded = av.Packet(len(packet.data))
            coded.update(packet.data)
            coded.pts, coded.time_base = round(packet.at * TICKS), Fraction(1, TICKS)
        self._context.skip_frame = "DEFAULT" if wanted else "NONREF"
        try:
            frames = self._context.decode(coded)
        except av.FFmpegError as error:  # a damaged packet; the next key frame mends the picture
            frames = []
            self.errors += 1
            if self.errors == 1:
                _LOGGER.warning("Some %s video cannot be decoded, and is skipped: %s", self.format.codec, error)
        if packet is None:
            self._context.flush_buffers()
        return [((frame.pts or 0) / TICKS, VideoFrame(frame, self.format.quarter_turns)) for frame in frames]

    def decode_alone(self, key: Packet) -> list[Timed]:
        return self.decode(key) + self.decode(None)


def rough_frames(key: Packet) -> list[VideoFrame]:
    """A key frame on its own, for a glance at a stream. With intra refresh it gives none."""
    return [frame for _, frame in Decoder(key.format, rough=True).decode_alone(key)]


class PacketRing:
    """Holds the last seconds, from a key frame on."""

    SECONDS, MAX_BYTES = 10.0, 48_000_000
    NEAR = 0.04  # a frame this much too early will do

    def __init__(self) -> None:
        self._groups: deque[list[Packet]] = deque()  # each starts with a key frame
        self._bytes = 0
        self._decoder: Decoder | None = None
        self._group: list[Packet] | None = None  # where the decoder stands
        self._fed = 0
        self._decoded: Timed | None = None
        self._earlier_errors = 0
        self.newest = float("-inf")

    @property
    def errors(self) -> int:
        """Packets that could not be decoded, of those that were tried."""
        return self._earlier_errors + (self._decoder.errors if self._decoder else 0)

    def add(self, packet: Packet) -> None:
        groups = self._groups
        if groups and (groups[-1][0].format is not packet.format or packet.at < self.newest - 5):
            self.clear()
        if packet.key:
            groups.append([])
        elif not groups:
            return
        groups[-1].append(packet)
        self.newest, self._bytes = max(packet.at, self.newest), self._bytes + len(packet.data)
        while groups and (
            self._bytes > self.MAX_BYTES or (len(groups) > 1 and groups[1][0].at < packet.at - self.SECONDS)
        ):
            self._bytes -= sum(len(old.data) for old in groups.popleft())

    def clear(self) -> None:
        self._earlier_errors = self.errors
        self._groups.clear()
        self._bytes = 0
        self._decoder = self._group = self._decoded = None
        self.newest = float("-inf")

    def since(self, at: float) -> list[Packet]:
        """From the last key frame before this time, or else the oldest one."""
        return [packet for group in list(self._groups)[self._group_index(at) :] for packet in group]

    def frame_at(self, at: float) -> VideoFrame | None:
        """The first frame from this time on, or else the newest. It decodes on from the last call where it can."""
        if not self._groups:
            return None
        group = self._groups[self._group_index(at + self.NEAR)]
        if group is not self._group or self._decoder is None:
            self._decoder = self._decoder or Decoder(group[0].format)
            self._decoder.decode(None)
            self._group, self._fed, self._decoded = group, 0, None
        while self._decoded is None or self._decoded[0] < at - self.NEAR:
            if self._fed < len(group):
                packet = group[self._fed]
                self._fed += 1
                frames = self._decoder.decode(packet, wanted=packet.at >= at - self.NEAR or self._fed == len(group))
            elif group is self._groups[-1] and self._decoded and self._decoded[0] > at - 0.2:
                break
            else:  # the frame is held back for reordering
                frames, self._group = self._decoder.decode(None), None
            self._decoded = next((f for f in frames if f[0] >= at - self.NEAR), frames[-1] if frames else self._decoded)
            if self._group is None:
                break
        return self._decoded[1] if self._decoded else None

    def _group_index(self, at: float) -> int:
        return max(sum(1 for _ in takewhile(lambda group: group[0].at <= at, self._groups)) - 1, 0)
