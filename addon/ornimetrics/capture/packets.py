"""A video's packets, which outlive the connection that they came by."""

import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import av
from av.container import InputContainer

from ornimetrics.capture.sources import source_error

MAX_PIXELS = 36_000_000  # above 8K
RESTART = 1.0  # seconds; timestamps go back by less when frames are only reordered


class VideoFormat:
    """What a decoder or a muxer needs to know of a stream. A reconnect or a new resolution makes a new one."""

    def __init__(self, stream: av.VideoStream, first: "av.Packet[av.VideoStream]", rotate: int = 0) -> None:
        """`rotate` is in degrees clockwise, on top of what the stream says."""
        context = stream.codec_context
        self.described = bool(context.width)  # if not, only the key frames say what the stream is
        turns = 0
        coded = av.Packet(bytes(first)) if first.is_discard else first  # what an edit list hides gives no frame
        with suppress(av.FFmpegError):  # only a decoded frame tells how the picture is to be turned
            for frame in [*context.decode(coded), *context.decode(None)][:1]:
                turns = round(frame.rotation / 90)
        self.quarter_turns = (turns - rotate // 90) % 4  # anticlockwise
        self.codec = context.codec.name
        self.extradata = context.extradata
        self.pixel_format = context.pix_fmt
        self.width, self.height = context.width, context.height
        self.template: av.VideoStream | None = None
        self._holder = av.open(io.BytesIO(), "w", format="mp4")
        with suppress(ValueError):  # MP4 cannot hold it
            self.template = self._holder.add_stream_from_template(stream, opaque=True)

    @property
    def upright_size(self) -> tuple[int, int]:
        return (self.height, self.width) if self.quarter_turns % 2 else (self.width, self.height)


@dataclass(frozen=True, slots=True)
class Packet:
    format: VideoFormat
    data: bytes = field(repr=False)
    key: bool
    pts: float  # seconds, by the source's clock
    dts: float
    at: float  # when it is shown, by ours


def video_stream(container: InputContainer, source: str) -> av.VideoStream:
    cover = av.stream.Disposition.attached_pic
    stream = next((each for each in container.streams.video if not each.disposition & cover), None)
    if stream is None:
        raise source_error(source, "it has no video")
    if stream.codec_context is None:
        raise source_error(source, "its video codec is not supported")
    if stream.width * stream.height > MAX_PIXELS:
        raise source_error(source, f"its frames have more than {MAX_PIXELS // 10**6} megapixels")
    return stream


def read_packets(
    container: InputContainer,
    stream: av.VideoStream,
    on_other: Callable[["av.Packet[Any]"], None] | None = None,
    rotate: int = 0,
    video_format: VideoFormat | None = None,
) -> Iterator[Packet]:
    """From the first key frame on, with `at` in seconds from the start. `on_other` gets all the other packets.

    A `video_format` that is known already saves decoding a frame to find it out.
    """
    start = None
    dts = 0.0
    shift = 0.0
    step = 1 / float(stream.average_rate or stream.guessed_rate or 25)
    for packet in container.demux() if on_other else container.demux(stream):
        if packet.stream.index != stream.index or not packet.size or not (video_format or packet.is_keyframe):
            if on_other:
                on_other(packet)
            continue
        video_format = video_format or VideoFormat(stream, packet, rotate)  # type: ignore[arg-type]
        stamp, tick = packet.pts if packet.dts is None else packet.dts, float(packet.time_base)
        if stamp is not None and start is not None and stamp * tick + shift < dts - RESTART:
            shift = dts + step - stamp * tick  # two recordings were joined
        dts = dts + step if stamp is None else stamp * tick + shift
        pts = dts if packet.pts is None else packet.pts * tick + shift
        start = pts if start is None else start
        yield Packet(video_format, bytes(packet), packet.is_keyframe, pts, dts, pts - start)
