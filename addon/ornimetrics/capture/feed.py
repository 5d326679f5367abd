"""Keeps one video source open on a thread of its own, and stamps its packets with the time."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import av
from av.container import InputContainer

from ornimetrics.arrays import Floats
from ornimetrics.backoff import Backoff
from ornimetrics.capture.audio import AudioDecoder
from ornimetrics.capture.packets import Packet, read_packets, video_stream
from ornimetrics.capture.snapshots import PICTURE_FORMATS, pictures, poll
from ornimetrics.capture.sources import explain, is_device, is_stream, open_media, source_error
from ornimetrics.errors import MediaError
from ornimetrics.settings.model import SNAPSHOT_SECONDS

FIRST_RETRY, MAX_RETRY, STEADY_AFTER = 1.0, 30.0, 30.0  # seconds
NO_PICTURE_SECONDS = 30.0
MAX_GAP = 10.0  # seconds; a playlist that leaps further has been spliced
NO_CLOCK = {"mpjpeg", "mjpeg", "jpeg_pipe", "png_pipe", "h264", "hevc"}  # FFmpeg makes their timestamps up


class Anchor:
    """Ties a source's clock to ours by the packets that were delayed least."""

    DRIFT, LAG, LAG_SECONDS = 0.001, 3.0, 5.0

    def __init__(self) -> None:
        self._offset: float | None = None
        self._dts = self._now = self._prompt = 0.0

    def offset(self, dts: float, now: float) -> float:
        measured = now - dts
        if self._offset is None or dts < self._dts - 1 or now < self._now or now - self._prompt > self.LAG_SECONDS:
            self._offset = measured
        self._offset = min(self._offset + self.DRIFT * max(now - self._now, 0), measured)
        if measured - self._offset < self.LAG:
            self._prompt = now
        self._dts, self._now = dts, now
        return self._offset


class Restamper:
    """Times packets by their arrival where a source's clock stands still, or runs far too slowly."""

    MIN_STEP, WINDOW = 0.001, 10.0  # seconds
    MIN_SPEED = 0.5

    def __init__(self) -> None:
        self._last: tuple[float, float] | None = None  # the source's time, and ours
        self._window: tuple[float, float] | None = None  # likewise, at its start
        self._shift, self._slow = 0.0, False

    def restamp(self, packet: Packet, now: float) -> Packet:
        if self._last and self._window:
            step, waited = packet.dts - self._last[0], now - self._last[1]
            if (seconds := now - self._window[1]) >= self.WINDOW:
                self._slow, self._window = packet.dts - self._window[0] < seconds * self.MIN_SPEED, None
            if self._slow or abs(step) < self.MIN_STEP:
                self._shift += waited - step
        self._last = packet.dts, now
        self._window = self._window or self._last
        return replace(packet, pts=packet.pts + self._shift, dts=packet.dts + self._shift) if self._shift else packet


class Feed:
    """`resolve` gives the source. A file plays once, at its own speed, unless `repeat` is set."""

    def __init__(
        self,
        resolve: Callable[[], str],
        on_packet: Callable[[Packet], None],
        on_audio: Callable[[int, Floats], None] | None = None,
        *,
        repeat: bool = False,
        rotate: int = 0,
        snapshot_seconds: float = SNAPSHOT_SECONDS,
    ) -> None:
        self.problem: str | None = None
        self._resolve = resolve
        self._on_packet = on_packet
        self._on_audio = on_audio
        self._repeat = repeat
        self._rotate, self._snapshot_seconds = rotate, snapshot_seconds
        self._stop = threading.Event()
        self._anchor, self._audio = Anchor(), AudioDecoder()
        self._last_picture = 0.0
        self._played = False
        self._thread = threading.Thread(target=self._run, name="feed", daemon=True)
        self._thread.start()

    def is_alive(self) -> bool:
        return self._played or self._thread.is_alive()

    def close(self) -> None:
        self._stop.set()

    def _run(self) -> None:
        backoff = Backoff(FIRST_RETRY, MAX_RETRY, reset_after=STEADY_AFTER)
        while not self._stop.is_set():
            began = time.monotonic()
            try:
                source = self._resolve()
                self._play(source)
                if is_stream(source) or is_device(source):
                    raise source_error(source, "the stream ended")
                if not self._repeat:
                    self.problem, self._played = f"{source}: the file has played to its end.", True
                    return
            except MediaError as error:
                self.problem = str(error)
                self._stop.wait(backoff.fail(time.monotonic() - began))

    def _play(self, source: str) -> None:
        self._anchor, self._audio = Anchor(), AudioDecoder()
        with open_media(source) as container:
            self._last_picture = time.monotonic()
            stream = video_stream(container, source)
            for other in container.streams.video:
                if other.index != stream.index:  # or each quality that a playlist offers is downloaded
                    other.discard = av.stream.Discard.all
            packets = read_packets(container, stream, self._on_other_packet, self._rotate)
            if is_stream(source) and container.format.name in PICTURE_FORMATS:
                packets = self._polled(packets, container, source)
            if not (is_stream(source) or is_device(source)):
                packets = self._paced(packets)
            elif container.format.name == "hls":  # it comes a segment at a time
                packets = self._paced(packets, MAX_GAP)
            elif container.format.name in NO_CLOCK:
                packets = (replace(packet, pts=(now := time.monotonic()), dts=now) for packet in packets)
            else:
                restamper = Restamper()
                packets = (restamper.restamp(packet, time.monotonic()) for packet in packets)
            try:
                for packet in packets:
                    if self._stop.is_set():
                        return
                    self.problem, self._last_picture = None, time.monotonic()
                    self._on_packet(replace(packet, at=packet.pts + self._anchor.offset(packet.dts, time.time())))
            except (av.FFmpegError, OSError) as error:
                raise explain(source, error) from None

    def _polled(self, packets: Iterator[Packet], container: InputContainer, source: str) -> Iterator[Packet]:
        """A reply that ends after one picture was a snapshot."""
        demuxer, count = container.format.name, 0
        for packet in pictures(packets, source):
            count += 1
            yield packet
        if count == 1:
            container.close()  # some cameras serve one connection at a time
            yield from poll(source, demuxer, packet, self._snapshot_seconds, self._rotate, self._stop)

    def _paced(self, packets: Iterator[Packet], max_gap: float = math.inf) -> Iterator[Packet]:
        start = None
        for packet in packets:
            if start is None or start + packet.dts - time.monotonic() > max_gap:
                start = time.monotonic() - packet.dts
            self._stop.wait(start + packet.dts - time.monotonic())
            yield packet

    def _on_other_packet(self, packet: "av.Packet[Any]") -> None:
        if self._stop.is_set() or time.monotonic() - self._last_picture > NO_PICTURE_SECONDS:
            raise TimeoutError  # its sound would keep the connection alive for ever
        if self._on_audio and packet.stream in packet.stream.container.streams.audio[:1]:
            try:
                for block in self._audio.decode(packet):
                    self._on_audio(block.rate, block.channel(None))
            except (av.FFmpegError, ValueError) as error:  # no fault of the sound may cost the picture
                self._audio.count_error(error)
