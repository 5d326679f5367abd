"""One camera from packets to messages. It reads time only from the packets, so a replay gives what live gave."""

import math

from ornimetrics.capture.packets import Packet
from ornimetrics.messages.sense import Send
from ornimetrics.messages.sight import CameraMoved
from ornimetrics.settings.model import Power
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.live.streams import Streams
from ornimetrics.sight.media.reporter import Reporter
from ornimetrics.sight.motion.camera_shift import CameraShift
from ornimetrics.sight.pipeline import Pipeline
from ornimetrics.sight.tracking.static_objects import StaticObjects

MISSED_VISITS = 2  # in a row, before the main stream is blamed
CALM_SECONDS = 6.0  # before frames are passed over: going back for them costs more than a short calm saves


class CameraPipeline:
    def __init__(self, context: CameraContext, send: Send) -> None:
        camera, data = context.camera, context.config.data
        self.context = context  # its owner may replace it at any time; a frame keeps the one that it began with
        self._send = send
        self.streams = Streams(self._see, has_substream=camera.substream is not None)
        self.sight = Pipeline(StaticObjects(data and data / "scenery" / f"{camera.id}.npy"))
        self._reporter, self._shift = Reporter(self.streams.ring, self.streams.substream_ring, send), CameraShift()
        self.analysed = 0
        self.stirred = -math.inf  # when something last moved, or someone looked at the live view

    @property
    def main_misses_visits(self) -> bool:
        return self._reporter.recorder.missed_by_main >= MISSED_VISITS

    def main(self, packet: Packet) -> None:
        self._reporter.recorder.add(packet, is_main=True)
        self._choose_pace()
        self.streams.main(packet)

    def substream(self, packet: Packet) -> None:
        self._reporter.recorder.add(packet, is_main=False)
        self._choose_pace()
        self.streams.substream(packet)

    def finish(self) -> None:
        """The stream has stopped: open visits end."""
        self.streams.finish()
        for result in self.sight.close():
            self._reporter.report(result)
        self._reporter.release(math.inf, self.context)

    def _choose_pace(self) -> None:
        self.streams.busy = self.sight.is_busy
        self.streams.saving = self.context.config.settings.power is Power.SAVER and not self.streams.busy

    def _see(self, pair: FramePair) -> None:
        self.analysed, context = self.analysed + 1, self.context
        for result in self.sight.see(pair, context):
            self._reporter.report(result)
        tracker = self.sight.tracker
        if tracker and not self.sight.stays and self._shift.has_moved(tracker.motion.background, pair):
            self._send(CameraMoved(context.camera.id, pair.at))
        if not self.sight.is_calm:
            self.stirred = pair.at
        self.streams.stays_calm = self.sight.stays_calm if abs(pair.at - self.stirred) >= CALM_SECONDS else None
        self._choose_pace()
