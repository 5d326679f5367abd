"""Generated footage for a newcomer with no camera: the bird in the sample photo comes and goes."""

import os
from pathlib import Path

import av
import cv2
import numpy as np

from ornimetrics.arrays import Pixels
from ornimetrics.geometry import Box, Point
from ornimetrics.inference.store import cache_folder

WIDTH, HEIGHT, RATE, SECONDS = 960, 540, 10, 24
ARRIVES, LEAVES, FLIGHT = 2.0, 11.0, 0.5
BIRD_IN_PHOTO = Box(0.06, 0.21, 0.96, 0.93)


def cut_out(photo: Pixels, box: Box) -> Pixels:
    """The animal in a box (fractions of the photo), as RGBA."""
    height, width = photo.shape[:2]
    small = cv2.resize(
        photo, None, fx=200 / max(width, height), fy=200 / max(width, height), interpolation=cv2.INTER_AREA
    )
    inner = box.scaled(small.shape[1], small.shape[0])
    labels = np.full(small.shape[:2], cv2.GC_BGD, np.uint8)
    labels[1:-1, 1:-1][inner.shifted(-1, -1).slices] = cv2.GC_PR_FGD
    labels[inner.grown(0.15).slices] = cv2.GC_FGD
    cv2.setRNGSeed(0)
    cv2.grabCut(small, labels, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 3, cv2.GC_INIT_WITH_MASK)
    _, parts = cv2.connectedComponents(cv2.morphologyEx(labels & 1, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)))
    animal = parts == parts[int(inner.centre[1]), int(inner.centre[0])]
    mask = cv2.morphologyEx(animal.astype(np.uint8) * 255, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    alpha = cv2.resize(cv2.GaussianBlur(mask, (0, 0), 0.7), (width, height))
    left, top, across, down = cv2.boundingRect(alpha)
    return np.dstack([photo, alpha])[top : top + down, left : left + across]


def paste(frame: Pixels, sprite: Pixels, centre: Point) -> None:
    height, width = sprite.shape[:2]
    left, top = round(centre[0] - width / 2), round(centre[1] - height / 2)
    shown = Box(left, top, left + width, top + height).intersection(Box(0, 0, frame.shape[1], frame.shape[0]))
    if shown.area:
        part = sprite[shown.shifted(-left, -top).slices]
        alpha = part[..., 3].astype(np.float32) / 255
        frame[shown.slices] = cv2.blendLinear(
            np.ascontiguousarray(part[..., :3]), frame[shown.slices], alpha, 1 - alpha
        )


def sample_footage(photo: Path) -> Path:
    """Makes the footage on first use, and keeps it in the cache."""
    path = cache_folder().parent / "sample.mp4"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}.mp4")
        _write(cv2.imdecode(np.fromfile(photo, np.uint8), cv2.IMREAD_COLOR_RGB), partial)
        partial.replace(path)
    return path


def _write(photo: Pixels, path: Path) -> None:
    bird = cv2.resize(cut_out(photo, BIRD_IN_PHOTO), None, fx=0.75, fy=0.75, interpolation=cv2.INTER_AREA)
    leaves = photo[: photo.shape[0] // 5, : photo.shape[1] // 2]
    scene = cv2.GaussianBlur(cv2.resize(leaves, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC), (0, 0), 6)
    perch = (WIDTH / 2, HEIGHT / 2)
    rail = round(perch[1] + bird.shape[0] / 2) - 14
    cv2.rectangle(scene, (0, rail), (WIDTH, rail + 36), (122, 88, 60), cv2.FILLED)
    cv2.putText(
        scene, "SAMPLE - generated footage", (16, 36), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (255, 255, 255), 2, cv2.LINE_AA
    )
    noise = np.random.default_rng(0).integers(0, 6, (HEIGHT + RATE * SECONDS, WIDTH, 3), np.uint8)
    with av.open(str(path), "w") as output:
        stream = output.add_stream("libx264", RATE, {"preset": "ultrafast", "crf": "22", "g": str(2 * RATE)})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = WIDTH, HEIGHT
        for index in range(RATE * SECONDS):
            at, frame = index / RATE, cv2.add(scene, noise[index : index + HEIGHT])
            away = max((ARRIVES - at) / FLIGHT, 0) - max((at - LEAVES) / FLIGHT, 0)
            hop = 18 * (int(at / 1.5) % 2)
            paste(frame, bird, (perch[0] + hop + away * WIDTH, perch[1] - abs(away) * HEIGHT / 2))
            output.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(frame, np.uint8), "rgb24")))
        output.mux(stream.encode())
