"""Measurements that need no real time: the same pipeline, fed as fast as it goes."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from heapq import merge

import av
import numpy as np
import psutil

from benchmarks.baselines import ratcatcher
from benchmarks.folds import shipped
from benchmarks.footage.streams import SECONDS, TWELVE_MEGAPIXELS, full_hd, scene
from benchmarks.speed.cameras import DAY, SEED
from ornimetrics.capture.frames import VideoFrame
from ornimetrics.evaluation.report import markdown_table
from ornimetrics.messages.sight import Phase
from ornimetrics.settings.model import Camera
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.live.camera_pipeline import CameraPipeline
from ornimetrics.sight.pipeline import Pipeline
from tests.sight.footage import packets

RATE, FRAME_SECONDS = 9, 21
HOURS = 24


def frames() -> Iterator[str]:
    """Both get every frame, already decoded, as from a Pi's own camera."""
    made, spent = scene("birds", TWELVE_MEGAPIXELS, FRAME_SECONDS, SEED), Counter()
    pipeline, context, visits = Pipeline(), CameraContext(Camera("pi", "Pi", ""), shipped()), set()

    def shown() -> Iterator[tuple[float, VideoFrame]]:
        for index, planes in enumerate(made.frames(RATE)):
            picture = av.VideoFrame.from_ndarray(planes, "yuv420p")
            began = time.thread_time()
            pipeline.see(FramePair(index / RATE, VideoFrame(picture)), context)
            visits.update(pipeline.stays)
            between = time.thread_time()
            yield index / RATE, VideoFrame(picture)
            spent.update({"Ornimetrics": between - began, "RatCatcher's steps": time.thread_time() - between})

    rows = ratcatcher.run(shown())
    found = (f"{len(visits)} visits", f"{len(rows)} rows")
    yield markdown_table(
        (f"12 megapixels, {len(made.stays)} birds", "Frames a CPU second", "Found"),
        (
            (name, f"{RATE * FRAME_SECONDS / seconds:.0f}", what)
            for (name, seconds), what in zip(spent.items(), found, strict=True)
        ),
    )


def day() -> Iterator[str]:
    """One camera's pipeline over a day of quiet, wind and birds."""
    streams = {name: [packets(path) for path in full_hd(name, SEED).values()] for name in DAY}
    formats, ended = [stream[0].format for stream in streams["quiet"]], Counter()
    context = CameraContext(Camera("yard", "Yard", "main", "sub"), shipped())
    pipeline = CameraPipeline(context, lambda message: ended.update([getattr(message, "phase", None)]))
    rng, passes = np.random.default_rng(SEED), HOURS * 3600 // SECONDS
    for number in range(passes):
        main, substream = streams[rng.choice(list(DAY), p=list(DAY.values()))]
        pairs = (
            [(packet, each, take) for packet in stream]
            for stream, each, take in zip((main, substream), formats, (pipeline.main, pipeline.substream), strict=True)
        )
        for packet, each, take in merge(*pairs, key=lambda item: item[0].at):
            at = packet.at + number * SECONDS
            take(replace(packet, format=each, pts=at, dts=at, at=at))
        if (number + 1) % (passes // 12) == 0:
            memory = psutil.Process().memory_info().rss // 10**6
            yield f"After {(number + 1) * SECONDS // 3600} hours and {ended[Phase.ENDED]} visits: {memory} MB (RSS)."
