"""What both baselines need."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.data import detector, species_model
from ornimetrics.arrays import Pixels, softmax
from ornimetrics.capture.decoding import Decoder, Timed
from ornimetrics.capture.frames import Frame
from ornimetrics.capture.packets import read_packets, video_stream
from ornimetrics.capture.sources import open_media
from ornimetrics.geometry import Box
from ornimetrics.sight.networks.detector import Detection


def frames(path: Path, rate: float) -> Iterator[Timed]:
    """Every frame is decoded, and at most `rate` a second are kept."""
    decoder, due = None, 0.0
    with open_media(str(path)) as container:
        for packet in read_packets(container, video_stream(container, str(path))):
            decoder = decoder or Decoder(packet.format)
            for at, frame in decoder.decode(packet):
                if at >= due - 0.01:
                    due = max(due + 1 / rate, at)
                    yield at, frame


def detect(frame: Frame, window: Box, least: float) -> list[Detection]:
    """Boxes in the frame's pixels."""
    found = detector().detect(frame.window(window, detector().side))
    return [
        replace(each, box=each.box.scaled(window.width, window.height).shifted(window.left, window.top))
        for each in found
        if each.score >= least
    ]


def classify(crop: Pixels, least: float) -> tuple[str | None, float]:
    """The model's output is rounded to 1/256, which drops its long tail, and then divided by its sum."""
    scores = np.round(softmax(species_model().score(crop)) * 256)
    scores /= max(scores.sum(), 1)
    best = int(scores[:-1].argmax())
    return species_model().species[best] if scores[best] >= least else None, float(scores[best])


def square_crop(frame: Frame, box: Box) -> Pixels:
    return frame.window(box.window(box.size, frame.width, frame.height), 448)
