"""What a live camera tells health of its streams."""

import math
import time

import numpy as np

from ornimetrics.arrays import Pixels
from ornimetrics.capture.decoding import rough_frames
from ornimetrics.capture.frames import Frame
from ornimetrics.capture.packets import Packet
from ornimetrics.messages.sight import CameraReport
from ornimetrics.sight.live.camera_pipeline import CameraPipeline

REPORT_SECONDS = 5.0
KEY_FRAME_SECONDS = 30.0  # between those that health is shown, of each stream
NO_PICTURE_SECONDS = 24.0
LUMA_PIXELS = 640  # wide, at most


class StreamStats:
    def __init__(self) -> None:
        self.newest: Packet | None = None
        self.packets = 0
        self._key_frame: Pixels | None = None
        self._sampled = -math.inf

    def add(self, packet: Packet) -> None:
        self.newest, self.packets = packet, self.packets + 1
        if packet.key and abs(packet.at - self._sampled) >= KEY_FRAME_SECONDS:
            self._sampled = packet.at
            for frame in rough_frames(packet):
                self._key_frame = sampled_luma(frame)

    def take_key_frame(self) -> Pixels | None:
        taken, self._key_frame = self._key_frame, None
        return taken


class HealthReports:
    def __init__(self, pipeline: CameraPipeline) -> None:
        self.main, self.substream = StreamStats(), StreamStats()
        self._pipeline = pipeline
        self._reported = time.monotonic()
        self._reported_errors = 0
        self._problem: str | None = ""  # as last reported; empty before the first report

    def due(self, main_problem: str | None, substream_problem: str | None) -> CameraReport | None:
        """Every few seconds, and when the camera connects or fails. The problems are those of its feeds."""
        pipeline, now = self._pipeline, time.monotonic()
        streams, latest, seconds = pipeline.streams, pipeline.streams.latest, now - self._reported
        watched = self.substream if streams.watches_substream else self.main
        problem = main_problem if substream_problem or not streams.watches_substream else None
        if problem is None and (latest is None or abs(time.time() - latest.at) > NO_PICTURE_SECONDS):
            if seconds < NO_PICTURE_SECONDS and self._problem == "":
                return None  # still connecting
            problem = main_problem or "It sends no picture that can be decoded."
        if problem == self._problem and seconds < REPORT_SECONDS:
            return None
        report = CameraReport(pipeline.context.camera.id, time.time(), problem)
        shown = self.main if self.main.packets else watched
        if problem is None and latest and (packet := shown.newest):
            report = CameraReport(
                report.camera,
                report.at,
                None,
                *packet.format.upright_size,
                packet.format.codec,
                shown.packets / max(seconds, 1),
                pipeline.analysed / max(seconds, 1),
                streams.dropped,
                sampled_luma(latest.low),
                latest.low.infrared,
                decode_errors=streams.decode_errors - self._reported_errors,
                key_frame=watched.take_key_frame(),
                main_key_frame=self.main.take_key_frame() if streams.watches_substream else None,
                main_problem=self._main_problem(main_problem),
                substream_problem=self._substream_problem(substream_problem),
            )
        self._problem, self._reported, self._reported_errors = problem, now, streams.decode_errors
        self.main.packets = self.substream.packets = pipeline.analysed = streams.dropped = 0
        return report

    def _main_problem(self, of_feed: str | None) -> str | None:
        if not self._pipeline.streams.watches_substream:
            return None
        if of_feed:
            return f"The main stream is offline. {of_feed}"
        if self._pipeline.main_misses_visits:
            return "The main stream did not show the last visitors: it is late, frozen or of another view."
        return None

    def _substream_problem(self, of_feed: str | None) -> str | None:
        if self._pipeline.context.camera.substream is None or self._pipeline.streams.watches_substream:
            return None
        return f"The substream is offline. {of_feed}" if of_feed else "The substream shows no picture."


def sampled_luma(frame: Frame) -> Pixels:
    step = math.ceil(frame.width / LUMA_PIXELS)
    return np.array(frame.luma[::step, ::step])
