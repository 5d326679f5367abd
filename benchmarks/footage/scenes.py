"""A view, its weather, its light and its animals, filmed as a camera would."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import av
import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.clips import empty_view
from benchmarks.data import labels, read
from benchmarks.footage import weather
from benchmarks.footage.animals import Stay
from benchmarks.footage.weather import Effect, Size
from ornimetrics.arrays import Pixels
from ornimetrics.geometry import Box

BEHIND_ANIMALS = {"clouds", "wind", "swinging"}
FEEDER = Box(0.385, 0.0, 0.66, 0.73)  # in the tube feeder's empty view
NOISE_BY_DAY, NOISE_AT_NIGHT = 1.5, 3.0  # grey levels


def effect(name: str, rng: Generator, size: Size) -> Effect:
    if name == "clouds":
        skies = [label.path for label in labels("empty") if label.columns["source"] == "clouds"]
        return weather.clouds(rng, size, read(skies[rng.integers(len(skies))]))
    if name == "swinging":
        view = empty_view("tube-feeder")
        feeder = view[FEEDER.scaled(view.shape[1], view.shape[0]).slices]
        outline = np.zeros(feeder.shape[:2], np.uint8)
        outline[:, feeder.shape[1] // 7 : -feeder.shape[1] // 7] = 255
        return weather.swinging(rng, size, np.dstack([feeder, outline]))
    return getattr(weather, name)(rng, size)


@dataclass
class Scene:
    seed: int
    view: Pixels
    size: Size
    seconds: float
    weathers: Sequence[str] = ()
    stays: list[Stay] = field(default_factory=list)
    night_from: float | None = None  # when the camera switches to infrared

    def is_night(self, at: float) -> bool:
        return self.night_from is not None and at >= self.night_from

    def frames(self, rate: int) -> Iterator[Pixels]:
        """As YUV 4:2:0."""
        rng, (width, height) = np.random.default_rng(self.seed), self.size
        view = cv2.resize(self.view, self.size, interpolation=cv2.INTER_AREA)
        effects = {name: effect(name, rng, self.size) for name in self.weathers}
        grain = rng.standard_normal((height * 2, width), np.float32)
        noises = {
            night: np.round(grain * (NOISE_AT_NIGHT if night else NOISE_BY_DAY)).astype(np.int8)
            for night in (False, True)
        }
        x, y = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1.3, 0.7, height))
        lamp = np.uint8(255 * np.clip(1.05 - 0.4 * (x**2 + y**2), 0.25, 1))
        for index in range(round(self.seconds * rate)):
            at, frame = index / rate, view.copy()
            for name, draw in effects.items():
                frame = draw(frame, at) if name in BEHIND_ANIMALS else frame
            for stay in self.stays:
                stay.draw(frame, at)
            if night := self.is_night(at):
                frame = cv2.cvtColor(cv2.multiply(frame[..., 0], lamp, scale=1 / 255), cv2.COLOR_GRAY2RGB)
            if self.night_from:
                frame = cv2.convertScaleAbs(frame, alpha=self._dusk(at - self.night_from))
            for name, draw in effects.items():
                frame = (
                    frame
                    if name in BEHIND_ANIMALS or (name in {"moths", "headlights"} and not night)
                    else draw(frame, at)
                )
            planes = cv2.cvtColor(frame, cv2.COLOR_RGB2YUV_I420)
            top = rng.integers(height)
            planes[:height] = cv2.add(planes[:height], noises[night][top : top + height], dtype=cv2.CV_8U)
            yield planes

    @staticmethod
    def _dusk(since_switch: float) -> float:
        """The light fades, the filter clicks over, and the exposure overshoots before it settles."""
        return float(np.interp(since_switch, (-60, -0.4, -0.39, 0, 0.01, 2.5), (1, 0.35, 0.05, 0.05, 1.9, 1)))


@dataclass(frozen=True)
class Encoding:
    path: Path
    size: Size
    codec: str = "libx264"
    options: dict[str, str] = field(default_factory=lambda: {"preset": "ultrafast", "crf": "25"})


def film(scene: Scene, rate: int, encodings: Sequence[Encoding]) -> None:
    """With a key frame every two seconds and no B-frames, as cameras send it."""
    with ExitStack() as stack:
        streams = []
        for encoding in encodings:
            encoding.path.parent.mkdir(parents=True, exist_ok=True)
            output = stack.enter_context(av.open(str(encoding.path.with_suffix(".partial")), "w", format="mp4"))
            fixed = {"g": str(2 * rate), "keyint_min": str(2 * rate), "sc_threshold": "0", "bf": "0", "threads": "1"}
            stream = output.add_stream(encoding.codec, rate, fixed | encoding.options)
            stream.width, stream.height = encoding.size
            streams.append((output, stream))
        for index, planes in enumerate(scene.frames(rate)):
            frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
            frame.pts = index
            for output, stream in streams:
                output.mux(stream.encode(frame.reformat(stream.width, stream.height, interpolation="AREA")))
        for output, stream in streams:
            output.mux(stream.encode())
    for encoding in encodings:
        encoding.path.with_suffix(".partial").replace(encoding.path)
