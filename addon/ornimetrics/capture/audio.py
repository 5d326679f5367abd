"""Samples from a recording or a stream, at its own rate."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby

import av
import numpy as np
from av.container import InputContainer

from ornimetrics.arrays import Floats
from ornimetrics.capture.sources import explain, open_media
from ornimetrics.errors import MediaError
from ornimetrics.redaction import redact

BLOCK_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class Block:
    samples: Floats = field(repr=False)  # one row a channel, -1 to 1
    rate: int
    total: float | None = None  # seconds in the whole recording, where it says

    @property
    def seconds(self) -> float:
        return float(self.samples.shape[1] / self.rate)

    def channel(self, number: int | None) -> Floats:
        """One channel, counted from 1, or the mix of all."""
        if number is None:
            mix: Floats = self.samples.mean(axis=0)
            return mix
        if not 1 <= number <= len(self.samples):
            raise MediaError(f"There is no channel {number}: the source has {len(self.samples)}.")
        chosen: Floats = self.samples[number - 1]
        return chosen


def read_sound(source: str) -> Generator[Block]:
    """The first sound track of a file or URL, as fast as it comes."""
    yield from decode(open_media(source), source)


def decode(container: InputContainer, source: str) -> Generator[Block]:
    """Closes the container at the end."""
    with container:
        if not container.streams.audio:
            raise MediaError(f"{redact(source)}: it has no sound track.")
        total = container.duration / av.time_base if container.duration else None
        empty = True
        try:
            for (rate, _, _), frames in groupby(_frames(container), lambda f: (f.rate, f.format.name, f.layout.name)):
                converter = av.AudioResampler("fltp", frame_size=int(rate * BLOCK_SECONDS))
                for samples in _convert(converter, frames):
                    empty = False
                    yield Block(samples, rate, total)
        except (av.FFmpegError, OSError) as error:
            raise explain(source, error) from None
        if empty:
            raise MediaError(f"{redact(source)}: it holds no sound that can be decoded.")


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    for packet in container.demux(container.streams.audio[0]):
        try:
            frames = packet.decode()
        except av.error.InvalidDataError:  # one damaged packet, or the end of a file that was cut short
            continue
        for frame in frames:
            frame.pts = None
            yield frame


def _convert(converter: av.AudioResampler, frames: Iterator[av.AudioFrame]) -> Iterator[Floats]:
    for frame in chain(frames, [None]):
        for block in converter.resample(frame):
            samples = np.asarray(block.to_ndarray(), np.float32)
            yield samples if np.isfinite(samples).all() else np.nan_to_num(samples, posinf=0, neginf=0)


def to_frame(samples: Floats, rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples[np.newaxis], np.float32), "fltp", "mono")
    frame.rate = rate
    return frame


class Resampler:
    """Brings a mono stream to one rate, even if its own changes."""

    def __init__(self, rate: int) -> None:
        self._rate = self._from = rate
        self._resampler = av.AudioResampler("fltp", "mono", rate)

    def __call__(self, samples: Floats, rate: int) -> Floats:
        if rate == self._rate or not len(samples):
            return samples
        if rate != self._from:
            self._from, self._resampler = rate, av.AudioResampler("fltp", "mono", self._rate)
        parts = [frame.to_ndarray()[0] for frame in self._resampler.resample(to_frame(samples, rate))]
        return np.concatenate([np.empty(0, np.float32), *parts])


def read_whole(source: str, rate: int) -> Floats:
    """A short recording as one mono array."""
    resample = Resampler(rate)
    return np.concatenate([resample(block.channel(None), block.rate) for block in read_sound(source)])
