"""Tries a camera before it is added, and says which of its settings would serve better."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, tee

import av

from ornimetrics.capture.decoding import Decoder
from ornimetrics.capture.feed import NO_CLOCK
from ornimetrics.capture.frames import Frame
from ornimetrics.capture.packets import Packet, read_packets, video_stream
from ornimetrics.capture.snapshots import PICTURE_FORMATS, pictures
from ornimetrics.capture.sources import explain, is_stream, open_media, source_error
from ornimetrics.messages.sight import Still, TryCamera
from ornimetrics.sight.media.stills import still_of

TRIES = 300  # packets
KEY_FRAME_TIMEOUT = 45.0  # seconds; the core waits a minute for the answer
MIN_SECONDS, MAX_KEY_SECONDS = 1.0, 4.5  # that it is watched; and between key frames
MIN_RATE, MAX_RATE = 4.5, 35.0  # frames a second
LARGE_PIXELS = 1_500_000
SNAPSHOTS = "It gives one picture at a time, so a brief visit can be missed. If it also has a stream, use that."


def first_still(source: str) -> Still:
    return try_camera(TryCamera(source))


def try_camera(request: TryCamera) -> Still:
    source, deadline = request.source, time.monotonic() + KEY_FRAME_TIMEOUT

    def give_up_if_late(_: object) -> None:
        if time.monotonic() > deadline:
            raise source_error(source, f"it sent no key frame in {KEY_FRAME_TIMEOUT:g} s. Set it to one every 2 s")

    with open_media(source) as container:
        stream, demuxer = video_stream(container, source), container.format.name
        if request.listen and not container.streams.audio:
            raise source_error(source, "it has no sound track. Turn its sound on, or do not listen through it")
        packets = read_packets(container, stream, give_up_if_late, request.rotate)
        if is_stream(source) and demuxer in PICTURE_FORMATS:
            packets = pictures(packets, source)
        if demuxer in NO_CLOCK:
            packets = (replace(packet, dts=time.monotonic()) for packet in packets)
        decoded, measured = tee(packets)
        try:
            if (frame := _first_frame(decoded)) is None:
                raise source_error(source, "it sends no picture that can be decoded")
            still = still_of(frame, 1280)
            if not (request.advise and is_stream(source)):
                return still
            deadline += KEY_FRAME_TIMEOUT
            seen = _until_next_key_frame(measured)
        except (av.FFmpegError, OSError) as error:
            raise explain(source, error) from None
    if len(seen) == 1 and demuxer in PICTURE_FORMATS:
        return replace(still, advice=(SNAPSHOTS,))
    return replace(still, advice=tuple(_advice(seen, has_substream=request.has_substream)))


def _first_frame(packets: Iterator[Packet]) -> Frame | None:
    decoder = None
    for packet in chain(islice(packets, TRIES), [None]):
        decoder = decoder or (Decoder(packet.format) if packet else None)
        for _, frame in decoder.decode(packet) if decoder else ():
            return frame
    return None


def _until_next_key_frame(packets: Iterator[Packet]) -> list[Packet]:
    seen = []
    for packet in islice(packets, TRIES):
        seen.append(replace(packet, data=b""))
        if packet.dts - seen[0].dts >= (MIN_SECONDS if packet.key else MAX_KEY_SECONDS):
            break
    return seen


def _advice(seen: Sequence[Packet], *, has_substream: bool) -> Iterator[str]:
    seconds, video_format = seen[-1].dts - seen[0].dts, seen[0].format
    if seconds >= MAX_KEY_SECONDS and not any(packet.key for packet in seen[1:]):
        yield (
            "Its key frames are over 4 s apart, so clips take more room and saver mode misses visits. "
            "Set one every 1 or 2 s, and turn off any “smart” codec, such as H.264+."
        )
    if seconds >= MIN_SECONDS:
        rate = (len(seen) - 1) / seconds
        if rate < MIN_RATE:
            yield f"It sends {rate:.1f} frames a second, so a quick animal can be missed. Set it to 10 or 15."
        elif rate > MAX_RATE:
            yield f"It sends {rate:.0f} frames a second, which all cost decoding. 10 or 15 are enough."
    if video_format.width * video_format.height > LARGE_PIXELS and not has_substream:
        yield "Its picture is large. Add its substream, if it has one, to save most of the processor's work."
