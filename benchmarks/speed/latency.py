"""From an animal in clear view to its sensor on, through real RTSP, mosquitto and Home Assistant."""

import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.clips import empty_view
from benchmarks.footage.sprites import Sprite, posed, sprites
from benchmarks.speed.cameras import running
from ornimetrics.capture.sample import paste
from ornimetrics.evaluation.report import markdown_table
from ornimetrics.kinds import Kind
from tests.support.broker import Mosquitto
from tests.support.home_assistant import HomeAssistant
from tests.support.process import until
from tests.support.rtsp import Publisher, RtspServer

SIZE, TRIALS, GIVE_UP = (1280, 720), 10, 8.0
SENSORS = {Kind.BIRD: "binary_sensor.camera_1_bird_present", Kind.RODENT: "binary_sensor.camera_1_rodent"}


class Yard(Publisher):
    def __init__(self, url: str) -> None:
        super().__init__(url, SIZE)
        self._view = cv2.resize(empty_view("ground-feeding"), SIZE)
        self._noise = np.random.default_rng(0).integers(0, 6, (SIZE[1] + 64, SIZE[0], 3), np.uint8)
        self.clear()

    def clear(self) -> None:
        self.show(None, 0)

    def show(self, sprite: Sprite | None, left: float) -> None:
        def frames() -> Iterator[av.VideoFrame]:
            for index in count():
                frame = cv2.add(self._view, self._noise[index % 64 :][: SIZE[1]])
                if sprite:
                    paste(frame, posed(sprite.rgba, 190, 8 * np.sin(index / 2)), (left + 3 * index, 540))
                yield av.VideoFrame.from_ndarray(frame, "rgb24")

        self._frames = frames()


def latency() -> Iterator[str]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Mosquitto(Path(folder, "broker")) as broker,
        RtspServer(Path(folder, "rtsp")) as rtsp,
        Yard(rtsp.url("yard")) as yard,
        running([{"source": yard.url}], mqtt={"url": broker.url}),
    ):
        home = HomeAssistant(Path(folder, "home"))
        try:
            home.start(broker=broker)
            rows = [(kind, *_trials(home, yard, kind)) for kind in SENSORS]
        finally:
            home.stop()
    yield markdown_table(("", "Turned on", "Median", "95th percentile", "Each"), rows)


def _trials(home: HomeAssistant, yard: Yard, kind: Kind) -> tuple[str, ...]:
    waits = []
    for number, sprite in enumerate([each for each in sprites(3) if each.label.kind is kind][:TRIALS]):
        until(lambda: all(home.state(sensor) == "off" for sensor in SENSORS.values()))
        time.sleep(3)
        yard.show(sprite, 250 + 70 * number)
        began = time.monotonic()
        until(lambda began=began: home.state(SENSORS[kind]) == "on" or time.monotonic() - began > GIVE_UP)
        waits.append(time.monotonic() - began)
        yard.clear()
    on = [wait for wait in waits if wait < GIVE_UP]
    each = " ".join(f"{wait:.1f}" for wait in sorted(on))
    return f"{len(on)} of {len(waits)}", *(f"{np.percentile(on, share):.2f} s" for share in (50, 95)), each
