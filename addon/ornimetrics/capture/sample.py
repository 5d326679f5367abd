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
OUTLINE = (
    (36, 108), (55, 103), (68, 89), (90, 78), (115, 79), (140, 94), (165, 114), (205, 122), (250, 139), (300, 164),
    (345, 181), (400, 187), (450, 196), (483, 210), (478, 226), (430, 219), (380, 209), (345, 213), (300, 201),
    (280, 204), (268, 229), (240, 253), (205, 263), (165, 256), (130, 231), (100, 201), (86, 170), (81, 145),
    (65, 123), (50, 115),
)  # fmt: skip


def sample_bird(photo: Pixels) -> Pixels:
    """As RGBA."""
    alpha = cv2.fillPoly(np.zeros(photo.shape[:2], np.uint8), [np.array(OUTLINE, np.int32)], (255,), cv2.LINE_AA)
    left, top, across, down = cv2.boundingRect(alpha := cv2.GaussianBlur(alpha, (0, 0), 1.2))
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
    bird = cv2.resize(sample_bird(photo), None, fx=0.75, fy=0.75, interpolation=cv2.INTER_AREA)
    leaves = photo[: photo.shape[0] // 5, : photo.shape[1] // 2]
    scene = cv2.GaussianBlur(cv2.resize(leaves, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC), (0, 0), 6)
    perch = (WIDTH / 2, HEIGHT / 2)
    rail = round(perch[1] + bird.shape[0] / 2) - 6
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
