"""Single pictures for the live view, the focus aid and trying a camera."""

from itertools import chain, islice

import av

from ornimetrics.capture.decoding import Decoder
from ornimetrics.capture.frames import Frame, whole
from ornimetrics.capture.packets import read_packets, video_stream
from ornimetrics.capture.sources import explain, open_media, source_error
from ornimetrics.geometry import Box, Point
from ornimetrics.messages.sight import Still, TrackedBox
from ornimetrics.sight.imaging import sharpness, to_jpeg

FOCUS_SIDE = 480
TRIES = 300  # packets


def still_of(frame: Frame, max_width: int, focus: Point | None = None, boxes: tuple[TrackedBox, ...] = ()) -> Still:
    if focus is None:
        longest = max(round(max(frame.width, frame.height) * max_width / frame.width), 16)
        return Still(to_jpeg(frame.window(whole(frame), longest), 80), frame.width, frame.height, boxes)
    window = Box(*focus, *focus).scaled(frame.width, frame.height).window(FOCUS_SIDE, frame.width, frame.height)
    pixels = frame.window(window, FOCUS_SIDE)
    return Still(to_jpeg(pixels, 95), frame.width, frame.height, boxes, sharpness(pixels))


def first_still(source: str) -> Still:
    with open_media(source) as container:
        decoder = None
        try:
            for packet in chain(islice(read_packets(container, video_stream(container, source)), TRIES), [None]):
                decoder = decoder or (Decoder(packet.format) if packet else None)
                for _, frame in decoder.decode(packet) if decoder else ():
                    return still_of(frame, 1280)
        except (av.FFmpegError, OSError) as error:
            raise explain(source, error) from None
    raise source_error(source, "it sends no picture that can be decoded")
