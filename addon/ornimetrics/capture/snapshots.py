"""Makes a video of an address that gives one picture each time that it is asked."""

import errno
import threading
import time
from collections.abc import Iterator

import av

from ornimetrics.capture.packets import Packet, VideoFormat, read_packets, video_stream
from ornimetrics.capture.sources import explain, open_media, source_error
from ornimetrics.errors import MediaError

PICTURE_FORMATS = {"jpeg_pipe": "jpeg_pipe", "mjpeg": "jpeg_pipe", "png_pipe": "png_pipe"}
"""The demuxer for the later pictures, by that which the first was given."""

MAX_FAILURES = 3  # in a row; a small camera on Wi-Fi misses a request now and then


def pictures(packets: Iterator[Packet], source: str) -> Iterator[Packet]:
    """Those of one reply. FFmpeg takes the end of a reply that did not give its length for a failure."""
    packet = None
    try:
        for packet in packets:
            if not packet.format.width:
                break
            yield packet
    except OSError as error:
        if error.errno != errno.EIO:
            raise
    if packet is None or not packet.format.width:
        raise source_error(source, "it did not answer with a picture or a stream")


def poll(
    source: str, demuxer: str, first: Packet, seconds: float, rotate: int, stop: threading.Event
) -> Iterator[Packet]:
    """The pictures after `first`, until `stop` is set or the camera keeps failing."""
    video_format, failures, asked = first.format, 0, time.monotonic()
    while not stop.wait(asked + seconds - time.monotonic()):
        asked = time.monotonic()
        try:
            packet = _fetch(source, PICTURE_FORMATS[demuxer], rotate, video_format)
        except MediaError:
            if (failures := failures + 1) >= MAX_FAILURES:
                raise
            continue
        failures, video_format = 0, packet.format
        yield packet


def _fetch(source: str, demuxer: str, rotate: int, last: VideoFormat) -> Packet:
    """It keeps the last format while the size holds, since a new one ends the clips that are open."""
    with open_media(source, demuxer=demuxer) as container:
        try:
            stream = video_stream(container, source)
            same = last if (stream.width, stream.height) == (last.width, last.height) else None
            return next(pictures(read_packets(container, stream, rotate=rotate, video_format=same), source))
        except (av.FFmpegError, OSError) as error:
            raise explain(source, error) from None
