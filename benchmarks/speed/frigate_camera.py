"""Frigate's steps on a live camera, in a process of its own. Prints when the detector ran, and when each object came.

Usage: python -m benchmarks.speed.frigate_camera SECONDS MAIN [SUBSTREAM]
"""

import json
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Iterator

import av
import cv2

from benchmarks.baselines import frigate
from benchmarks.data import detector, species_model
from ornimetrics.capture.decoding import Timed
from ornimetrics.capture.frames import VideoFrame

OPTIONS = {"rtsp_transport": "tcp"}


def recorded(url: str) -> Iterator[av.Packet]:
    """Its clips are cut from segments of 10 s, which it writes all the time."""
    with av.open(url, options=OPTIONS) as source, tempfile.TemporaryDirectory() as folder:
        options = {"segment_time": "10", "segment_format": "mp4", "reset_timestamps": "1"}
        with av.open(f"{folder}/%d.mp4", "w", format="segment", options=options) as segments:
            video = source.streams.video[0]
            copy = segments.add_stream_from_template(video)
            for packet in source.demux(video):
                yield packet
                if packet.dts is not None:
                    packet.stream = copy
                    segments.mux(packet)


def received(url: str) -> Iterator[av.Packet]:
    with av.open(url, options=OPTIONS) as source:
        yield from source.demux(video=0)


def frames(packets: Iterator[av.Packet], until: float) -> Iterator[Timed]:
    """Every frame is decoded, and those that are kept are scaled as FFmpeg's filter does."""
    due, scaler = 0.0, av.video.reformatter.VideoReformatter()
    for packet in packets:
        if time.time() > until:
            return
        if not packet.stream.codec_context.is_open:
            packet.stream.codec_context.thread_count = 1
        for frame in packet.decode():
            if (at := frame.time or 0.0) >= due - 0.01:
                due, height = max(due + 1 / frigate.RATE, at), min(frame.height, frigate.MAX_HEIGHT)
                size = frame.width * height // frame.height, height
                yield time.time(), VideoFrame(scaler.reformat(frame, *size, interpolation="BICUBIC", threads=1))


def main(seconds: str, main_stream: str, substream: str | None = None) -> None:
    cv2.setNumThreads(1)
    detector(), species_model()
    packets = recorded(main_stream)
    if substream:
        threading.Thread(target=deque, args=(packets, 0), daemon=True).start()
        packets = received(substream)
    print("ready", flush=True)
    calls = []
    found = frigate.run(frames(packets, time.time() + float(seconds)), calls)
    print(json.dumps({"calls": calls, "found": [(each.start, each.answer.species) for each in found]}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
