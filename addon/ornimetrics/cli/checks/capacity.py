"""Times the video decoder, and works out from that and the models' times how many cameras the machine can carry."""

import io
import os
import queue
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import av
import cv2
import numpy as np

from ornimetrics.capture.decoding import Decoder
from ornimetrics.capture.feed import Feed
from ornimetrics.capture.packets import Packet, read_packets
from ornimetrics.cli.checks import Check
from ornimetrics.inference.manifest import ModelSpec

RATE, SAMPLE_SECONDS = 15, 1.0
MAIN, SUBSTREAM = (1920, 1080, 4_000_000), (640, 360, 500_000)  # width, height, and bits a second
SPARE = 0.5  # of the processor, for Home Assistant and for sound
BUSY_RUNS = {"animals": 1.0, "backbone": 0.85, "detector": 3.2, "second_opinion": 0.45, "species": 0.7}
"""A second, at a camera that has birds in view all the time. `benchmarks/capacity.py` counts them."""

BUSY_DECODING = 1.7  # times the decoder's own cost, with the motion, crops and pictures that are made of its frames

_AS_A_CAMERA = {"preset": "ultrafast", "tune": "zerolatency", "x264-params": "cabac=1:8x8dct=1:deblock=0,0"}


def describe_stream(source: str) -> str:
    """What a camera's own video costs. Nothing, for one that gives too few pictures to tell."""
    packets = list(_listen(source))
    if len(packets) < 2 or (seconds := packets[-1].dts - packets[0].dts) <= 0:  # noqa: PLR2004 - a rate needs two
        return ""
    rate = (len(packets) - 1) / seconds
    share = _decoding_seconds(packets) / len(packets) * rate
    return f"They are {packets[0].format.codec}, {rate:.0f} a second, and decoding takes {share:.1%} of a core."


def check_capacity(runs: Mapping[str, tuple[ModelSpec, float | None]], cameras: int) -> Iterator[Check]:
    """`runs` has the model of each role in use, and the CPU seconds of one run if it could be timed."""
    main, substream = (_decoding_seconds(_generated(*form)) / SAMPLE_SECONDS for form in (MAIN, SUBSTREAM))
    yield Check(
        "Decoder", f"H.264 at {RATE} frames a second takes {main:.1%} of a core at 1080p, {substream:.1%} at 360p."
    )
    needed = {role: runs[role] for role in BUSY_RUNS if role in runs}
    if untimed := [spec.id for spec, seconds in needed.values() if seconds is None and not spec.needs_hailo]:
        yield Check("Capacity", f"Unknown, until these have been timed: {', '.join(untimed)}.", "note")
        return
    busy = BUSY_DECODING * main + sum(BUSY_RUNS[role] * (seconds or 0) for role, (_, seconds) in needed.items())
    yield judge(busy, len(os.sched_getaffinity(0)), cameras)


def judge(busy: float, cores: int, cameras: int) -> Check:
    """`busy` is the share of a core that one camera takes with birds in view. It cannot use a second core."""
    most = int(cores * (1 - SPARE) / min(busy, 1))
    finding = (
        f"About {most} camera{'s' * (most != 1)} of 1080p, with birds at all of them at once, on half the processor. "
        f"Each then takes {busy:.0%} of a core."
    )
    if busy <= 1 and cameras <= most > 0:
        return Check("Capacity", finding)
    cause = "That is more than one camera can use" if busy > 1 else f"It has {cameras or 'none yet'}"
    advice = "so it may skip frames while birds are in view. Lower the cameras' frame rate or resolution."
    return Check("Capacity", f"{finding} {cause}, {advice}", "note")


def _listen(source: str) -> Iterator[Packet]:
    arriving = queue.Queue[Packet]()
    feed = Feed(lambda: source, arriving.put)
    with suppress(queue.Empty):
        yield (first := arriving.get(timeout=10))
        while (packet := arriving.get(timeout=SAMPLE_SECONDS)).at < first.at + SAMPLE_SECONDS:
            yield packet
    feed.close()


def _generated(width: int, height: int, bit_rate: int) -> list[Packet]:
    """A garden's grain under a sensor's noise, which is what a camera spends its bits on."""
    random, video = np.random.default_rng(0), io.BytesIO()
    scene = cv2.resize(random.integers(60, 180, (height // 8, width // 8), np.uint8), (width, height * 3 // 2))
    noise = random.integers(0, 12, (len(scene) + RATE, width), np.uint8)
    rates = {"b": str(bit_rate), "maxrate": str(bit_rate), "bufsize": str(bit_rate // 2)}
    with av.open(video, "w", format="mp4") as output:
        stream = output.add_stream("libx264", RATE, _AS_A_CAMERA | rates)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = width, height
        for index in range(round(RATE * SAMPLE_SECONDS)):
            planes = scene + noise[index : index + len(scene)]
            output.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        output.mux(stream.encode())
    video.seek(0)
    with av.open(video, "r") as container:
        return list(read_packets(container, container.streams.video[0]))


def _decoding_seconds(packets: Sequence[Packet]) -> float:
    decoder, began = Decoder(packets[0].format), time.thread_time()
    for packet in (*packets, None):
        decoder.decode(packet)
    return time.thread_time() - began
