"""One camera from packets to messages. It reads time only from the packets, so a replay gives what live gave."""

from ornimetrics.capture.packets import Packet
from ornimetrics.messages.sense import Send
from ornimetrics.messages.sight import CameraMoved, Phase
from ornimetrics.settings.model import Power
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.live.streams import Streams
from ornimetrics.sight.media.reporter import Reporter
from ornimetrics.sight.motion.camera_shift import CameraShift
from ornimetrics.sight.pipeline import Pipeline, Result
from ornimetrics.sight.tracking.static_objects import StaticObjects


class CameraPipeline:
    def __init__(self, context: CameraContext, send: Send) -> None:
        camera, data = context.camera, context.config.data
        self.context = context  # its owner may replace it at any time; a frame keeps the one that it began with
        self._send = send
        self.streams = Streams(self._see, has_substream=camera.substream is not None)
        self.sight = Pipeline(StaticObjects(data and data / "scenery" / f"{camera.id}.npy"))
        self._reporter, self._shift = Reporter(self.streams.ring, self.streams.substream_ring, send), CameraShift()
        self.latest: FramePair | None = None
        self.analysed = 0
        self.far_behind = False
        self.missed_by_main = 0  # visits in a row that only the substream showed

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
        self._report(self.sight.close())

    def _report(self, results: list[Result]) -> None:
        for result in results:
            self._reporter.report(result)
            for stay in (stay for visit, stay in result.messages if visit.phase is Phase.ENDED):
                self.missed_by_main = 0 if stay.is_in_main else self.missed_by_main + 1

    def _choose_pace(self) -> None:
        saver = self.context.config.settings.power is Power.SAVER
        self.streams.keys_only = self.far_behind or (saver and not self.sight.is_busy)

    def _see(self, pair: FramePair) -> None:
        self.latest, self.analysed, context = pair, self.analysed + 1, self.context
        self._report(self.sight.see(pair, context))
        tracker = self.sight.tracker
        if tracker and not self.sight.stays and self._shift.has_moved(tracker.motion.background, pair):
            self._send(CameraMoved(context.camera.id, pair.at))
        self._choose_pace()
