"""The real clips: which camera each is from, and a moment at which it shows no animal (model-labelled)."""

from functools import cache

import av
import numpy as np

from benchmarks.data import DATA
from ornimetrics.arrays import Pixels

EMPTY_AT = {
    "window-00": 0,
    "window-03": 0,
    "window-04": 8,
    "window-11": 8,
    "close-chase": 11,
    "tube-feeder": 2.3,
    "ground-feeding": 0,
    "night-raccoon": 17,
    "night-fox": 48,
    "night-cat": 6.8,
    "night-deer": 29.5,
    "empty-waving-tree": 0,
    "empty-windy-tree": 0,
    "empty-rain-pan": 0,
}


def frames(name: str, count: int) -> list[Pixels]:
    """Evenly spread through the clip."""
    with av.open(str(DATA / "clips" / f"{name}.mp4")) as clip:
        total = clip.streams.video[0].frames
        wanted = set(np.linspace(0, total - 1, count).astype(int).tolist())
        return [frame.to_ndarray(format="rgb24") for index, frame in enumerate(clip.decode(video=0)) if index in wanted]


@cache
def empty_view(name: str) -> Pixels:
    with av.open(str(DATA / "clips" / f"{name}.mp4")) as clip:
        shown = None
        for frame in clip.decode(video=0):
            if shown and frame.time > EMPTY_AT[name] + 0.01:
                break
            shown = frame
        assert shown
        return shown.to_ndarray(format="rgb24")
