"""Boxes, by their corners: in pixels inside the pipeline, as fractions of the frame everywhere else."""

import math
from typing import NamedTuple, Self, TypeAlias

Point: TypeAlias = tuple[float, float]
Polygon: TypeAlias = tuple[Point, ...]

SAME_PLACE = 0.6
"""The share of two boxes that must coincide for them to hold one thing."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> Self:
        x, y = centre
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def size(self) -> float:
        """The longer side."""
        return max(self.width, self.height)

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """Rows and columns of every pixel that the box touches."""
        return (
            slice(max(int(self.top), 0), max(math.ceil(self.bottom), 0)),
            slice(max(int(self.left), 0), max(math.ceil(self.right), 0)),
        )

    @property
    def corners(self) -> Polygon:
        return (self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)

    def within(self, window: "Box") -> "Box":
        """From fractions of a window, to the units that the window is in."""
        return self.scaled(window.width, window.height).shifted(window.left, window.top)

    def relative_to(self, window: "Box") -> "Box":
        """The part that is in a window, as fractions of it."""
        return self.intersection(window).shifted(-window.left, -window.top).scaled(1 / window.width, 1 / window.height)

    def scaled(self, x: float, y: float) -> "Box":
        return Box(self.left * x, self.top * y, self.right * x, self.bottom * y)

    def shifted(self, x: float, y: float) -> "Box":
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def grown(self, factor: float) -> "Box":
        return Box.around(self.centre, self.width * factor, self.height * factor)

    def intersection(self, other: "Box") -> "Box":
        return Box(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def union(self, other: "Box") -> "Box":
        return Box(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def iou(self, other: "Box") -> float:
        shared = self.intersection(other).area
        return shared / (self.area + other.area - shared) if shared else 0.0

    def inside(self, other: "Box") -> float:
        """The share of this box that lies in the other."""
        shared = self.intersection(other).area
        return shared / self.area if shared else 0.0

    def overlap(self, other: "Box") -> float:
        """The share of the smaller box that lies in the larger."""
        return max(self.inside(other), other.inside(self))

    def gap(self, other: "Box") -> float:
        """The distance between the centres, in lengths of the larger box."""
        return math.dist(self.centre, other.centre) / max(self.size, other.size, 1e-9)

    def window(self, side: float, width: int, height: int) -> "Box":
        """A square of whole pixels around this box, moved into a frame and cut only if the frame is smaller."""
        x, y = self.centre
        across, down = max(min(round(side), width), 1), max(min(round(side), height), 1)
        left = min(max(round(x - across / 2), 0), width - across)
        top = min(max(round(y - down / 2), 0), height - down)
        return Box(left, top, left + across, top + down)


WHOLE = Box(0, 0, 1, 1)
