"""A frame, converted to colour only where someone looks."""

import math
from functools import cached_property
from typing import Protocol

import av
import cv2
import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.geometry import Box

_PLANAR = {"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p"}
_BT709, _FULL_RANGE = 1, 2
COLOURLESS = 1.6  # spread of chroma; an infrared picture may be tinted, but evenly
MAX_TINT = 12  # of the mean chroma, from grey


class Frame(Protocol):
    @property
    def width(self) -> int: ...

    @property
    def height(self) -> int: ...

    @property
    def luma(self) -> Pixels: ...

    @property
    def infrared(self) -> bool: ...

    def window(self, box: Box, longest: int) -> Pixels:
        """RGB of a box in pixels, shrunk if its longer side is over `longest`."""


def whole(frame: Frame) -> Box:
    return Box(0, 0, frame.width, frame.height)


def shrunk(image: Pixels, width: int, height: int) -> Pixels:
    """As clean as area resizing and much quicker, because halving is a fast path."""
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:
        down, across = image.shape[0] // 2, image.shape[1] // 2
        image = cv2.resize(image[: 2 * down, : 2 * across], (across, down), interpolation=cv2.INTER_AREA)
    return image if image.shape[:2] == (height, width) else cv2.resize(image, (width, height))


def _fitted(part: Pixels, longest: int) -> tuple[int, int]:
    height, width = part.shape[:2]
    scale = min(longest / max(width, height), 1)
    return max(round(width * scale), 1), max(round(height * scale), 1)


def _samples(plane: Pixels) -> Pixels:
    step = max(max(plane.shape[:2]) // 64, 1)
    caption = len(plane) // 8  # cameras print their logo there, in colour
    return plane[caption : len(plane) - caption : step, ::step]


def _is_colourless(*chroma: Pixels) -> bool:
    return all(float(plane.std()) < COLOURLESS and abs(float(plane.mean()) - 128) < MAX_TINT for plane in chroma)


class PhotoFrame:
    def __init__(self, rgb: Pixels) -> None:
        self._rgb = rgb
        self.height, self.width = rgb.shape[:2]

    @cached_property
    def luma(self) -> Pixels:
        return cv2.cvtColor(self._rgb, cv2.COLOR_RGB2GRAY)

    @cached_property
    def infrared(self) -> bool:
        colour = cv2.cvtColor(np.ascontiguousarray(_samples(self._rgb)), cv2.COLOR_RGB2YCrCb)
        return _is_colourless(colour[..., 1], colour[..., 2])

    def window(self, box: Box, longest: int) -> Pixels:
        part = self._rgb[box.slices]
        return np.array(shrunk(part, *_fitted(part, longest)))


class VideoFrame:
    def __init__(self, frame: av.VideoFrame, quarter_turns: int = 0) -> None:
        self._frame, self._turns = frame, quarter_turns
        self.width, self.height = (frame.height, frame.width) if quarter_turns % 2 else (frame.width, frame.height)

    @cached_property
    def _planar(self) -> av.VideoFrame:
        frame = self._frame
        return frame if frame.format.name in _PLANAR else frame.reformat(format="yuv420p", dst_color_range=1)

    @cached_property
    def _planes(self) -> list[Pixels]:
        planes = [
            np.frombuffer(memoryview(plane), np.uint8).reshape(-1, plane.line_size)[: plane.height, : plane.width]
            for plane in self._planar.planes
        ]
        return [np.ascontiguousarray(np.rot90(plane, self._turns)) for plane in planes] if self._turns else planes

    @property
    def luma(self) -> Pixels:
        return self._planes[0]

    @cached_property
    def infrared(self) -> bool:
        return _is_colourless(*map(_samples, self._planes[1:]))

    def window(self, box: Box, longest: int) -> Pixels:
        size = _fitted(self.luma[box.slices], longest)
        parts = [
            shrunk(plane[box.scaled(plane.shape[1] / self.width, plane.shape[0] / self.height).slices], *size)
            for plane in self._planes
        ]
        return cv2.transform(cv2.merge(parts), self._to_rgb())

    def _to_rgb(self) -> Floats:
        frame = self._planar
        red, blue = (0.2126, 0.0722) if frame.colorspace == _BT709 else (0.299, 0.114)
        full = frame.color_range == _FULL_RANGE or "j" in frame.format.name
        green = math.fsum((1, -red, -blue))
        matrix = np.array(
            [
                [1, 0, 2 - 2 * red],
                [1, (2 * blue - 2) * blue / green, (2 * red - 2) * red / green],
                [1, 2 - 2 * blue, 0],
            ]
        ) * (1 if full else [255 / 219, 255 / 224, 255 / 224])
        return np.column_stack([matrix, -matrix @ [0 if full else 16, 128, 128]])
