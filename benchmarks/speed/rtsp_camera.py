"""A camera that plays files over RTSP, again and again, without encoding them anew."""

import itertools
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from pathlib import Path

import av

from benchmarks.footage.streams import RATE
from tests.support.rtsp import RtspServer


@contextmanager
def rtsp_camera(*paths: Path) -> Iterator[list[str]]:
    """The address of each file's stream. They are in step."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(RtspServer(folder, writeQueueSize=8192))  # or it drops parts of 4K key frames
        urls, streams = [server.url(str(number)) for number in range(len(paths))], []
        for path, url in zip(paths, urls, strict=True):
            source = stack.enter_context(av.open(path))
            output = stack.enter_context(av.open(url, "w", format="rtsp", options={"rtsp_transport": "tcp"}))
            stream = output.add_stream_from_template(source.streams.video[0])
            output.start_encoding()
            streams.append((stream, [packet for packet in source.demux(video=0) if packet.size]))
        stop = threading.Event()
        thread = threading.Thread(target=_play, args=(streams, stop))
        thread.start()
        stack.callback(thread.join)
        stack.callback(stop.set)
        yield urls


def _play(streams: list[tuple[av.VideoStream, list[av.Packet]]], stop: threading.Event) -> None:
    began = time.monotonic()
    for number in itertools.count():
        if stop.wait(began + number / RATE - time.monotonic()):
            return
        for stream, packets in streams:
            original = packets[number % len(packets)]
            packet = av.Packet(bytes(original))
            packet.pts = packet.dts = number
            packet.time_base, packet.is_keyframe, packet.stream = Fraction(1, RATE), original.is_keyframe, stream
            stream.container.mux(packet)
