"""Samples from a recording or a stream, at its own rate."""

import logging
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from ornimetrics.arrays import Floats
from ornimetrics.capture.sources import explain, open_media, source_error
from ornimetrics.errors import MediaError

_LOGGER = logging.getLogger(__name__)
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


class AudioDecoder:
    """Cuts one track's packets into blocks, even if its rate or layout changes."""

    def __init__(self, total: float | None = None) -> None:
        self.errors = 0  # packets that could not be decoded
        self._total = total
        self._format: tuple[int, str, str] | None = None
        self._converter: av.AudioResampler | None = None

    def decode(self, packet: "av.Packet[Any]") -> list[Block]:
        try:
            frames = packet.decode()
        except av.error.InvalidDataError as error:  # one damaged packet, or the end of a file that was cut short
            self.count_error(error)
            return []
        blocks = []
        for frame in frames:
            frame_format = (frame.rate, frame.format.name, frame.layout.name)
            if frame_format != self._format:
                blocks += self.flush()
                self._format = frame_format
                self._converter = av.AudioResampler("fltp", frame_size=int(frame.rate * BLOCK_SECONDS))
            frame.pts = None
            blocks += self._convert(frame)
        return blocks

    def flush(self) -> list[Block]:
        """The last, short block."""
        blocks = self._convert(None)
        self._format = self._converter = None
        return blocks

    def count_error(self, error: Exception) -> None:
        self.errors += 1
        if self.errors == 1:
            _LOGGER.warning("Some sound cannot be decoded, and is skipped: %s", error)

    def _convert(self, frame: av.AudioFrame | None) -> list[Block]:
        blocks = []
        for converted in self._converter.resample(frame) if self._converter else ():
            samples = np.asarray(converted.to_ndarray(), np.float32)
            if not np.isfinite(samples).all():
                samples = np.nan_to_num(samples, posinf=0, neginf=0)
            blocks.append(Block(samples, converted.rate, self._total))
        return blocks


def read_sound(source: str) -> Generator[Block]:
    """The first sound track of a file or URL, as fast as it comes."""
    yield from decode(open_media(source, sound_only=True), source)


def decode(container: InputContainer, source: str) -> Generator[Block]:
    """Closes the container at the end."""
    with container:
        if not container.streams.audio:
            raise source_error(source, "it has no sound track")
        empty = True
        try:
            for block in _blocks(container):
                empty = False
                yield block
        except (av.FFmpegError, OSError) as error:
            raise explain(source, error) from None
        if empty:
            raise source_error(source, "it holds no sound that can be decoded")


def _blocks(container: InputContainer) -> Iterator[Block]:
    decoder = AudioDecoder(container.duration / av.time_base if container.duration else None)
    for packet in container.demux(container.streams.audio[0]):
        yield from decoder.decode(packet)
    yield from decoder.flush()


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
