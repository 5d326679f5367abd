"""One camera from packets to evidence. It reads time only from the packets, so a replay gives what live gave."""

from ornimetrics.capture.packets import Packet
from ornimetrics.evidence.sense import Send
from ornimetrics.evidence.sight import CameraMoved
from ornimetrics.settings.model import Power
from ornimetrics.sight.moment import Moment
from ornimetrics.sight.outlook import Outlook
from ornimetrics.sight.reporter import Reporter
from ornimetrics.sight.scenery import Scenery
from ornimetrics.sight.streams import Streams
from ornimetrics.sight.view import View
from ornimetrics.sight.watcher import Watcher


class Pipeline:
    def __init__(self, outlook: Outlook, send: Send) -> None:
        camera, data = outlook.camera, outlook.snapshot.data
        self.outlook, self._send = outlook, send
        self.streams = Streams(self._see, has_substream=camera.substream is not None)
        self._reporter = Reporter(outlook, self.streams.ring, send)
        self.watcher = Watcher(outlook, self._reporter, Scenery(data and data / "scenery" / f"{camera.id}.npy"))
        self._view = View()
        self.latest: Moment | None = None
        self.analysed = 0
        self.far_behind = False

    def main(self, packet: Packet) -> None:
        self._reporter.record(packet)
        self._choose_pace()
        self.streams.main(packet)

    def substream(self, packet: Packet) -> None:
        self._choose_pace()
        self.streams.substream(packet)

    def finish(self) -> None:
        """The stream has stopped: open visits end."""
        self.streams.finish()
        self.watcher.close()

    def _choose_pace(self) -> None:
        saver = self.outlook.snapshot.settings.power is Power.SAVER
        self.streams.keys_only = self.far_behind or (saver and not self.watcher.is_busy)

    def _see(self, moment: Moment) -> None:
        self.latest, self.analysed = moment, self.analysed + 1
        self.watcher.see(moment)
        self._reporter.after(moment, self.watcher.guests.visits)
        scene = self.watcher.scene
        if scene and not scene.guests.visits and self._view.has_moved(scene.motion.background, moment):
            self._send(CameraMoved(self.outlook.camera.id, moment.at))
        self._choose_pace()
