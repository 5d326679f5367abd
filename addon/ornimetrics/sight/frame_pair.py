"""One instant of a camera, at two resolutions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ornimetrics.capture.frames import Frame


@dataclass
class FramePair:
    at: float
    low: Frame  # already decoded: the substream, or the main stream decoded roughly
    wake: Callable[[float], Frame | None] | None = None  # decodes the main stream properly
    hurried: bool = False  # the camera is behind, so only crops that decide a visit are taken
    photo: bool = False  # it is searched whole, and what it shows need not move
    of_substream: bool = False  # `low` is, so `full` may show something else

    @cached_property
    def full(self) -> Frame:
        return (self.wake(self.at) if self.wake else None) or self.low

    @property
    def main(self) -> Frame | None:
        """The main stream's picture, as cheaply as it can be had."""
        if not self.of_substream:
            return self.low
        return None if self.full is self.low else self.full
