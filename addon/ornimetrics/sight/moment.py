"""One instant of a camera."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ornimetrics.capture.frames import Frame


@dataclass
class Moment:
    at: float
    coarse: Frame  # already decoded: the substream, or the main stream decoded roughly
    wake: Callable[[float], Frame | None] | None = None  # decodes the main stream properly
    hurried: bool = False  # the camera is behind, so only looks that decide a visit are taken
    skipping: bool = False  # only key frames are watched, until something shows

    @cached_property
    def fine(self) -> Frame:
        return (self.wake(self.at) if self.wake else None) or self.coarse
