"""Keeps a source open, and measures what comes from it."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing
from math import log10

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.backoff import Backoff
from ornimetrics.capture.audio import Block
from ornimetrics.capture.audio_live import listen
from ornimetrics.errors import MediaError
from ornimetrics.messages.sense import Send
from ornimetrics.messages.sound import MicrophoneReport, TryMicrophone
from ornimetrics.settings.model import Microphone

_LOGGER = logging.getLogger(__name__)
FIRST_RETRY, MAX_RETRY, STEADY_AFTER = 1.0, 30.0, 60.0  # seconds
FULL_SCALE = 0.98  # G.711, which many cameras send, goes no higher
TRIAL_SECONDS = 1.5

Deliver = Callable[[str, float, Floats, int], None]
"""Takes a microphone's id, the time of the first sample, mono samples and their rate."""


class LevelMeter:
    def __init__(self) -> None:
        self.seconds = self.dropped = 0.0
        self._count, self._energy, self._clipped = 0, 0.0, 0

    def add(self, samples: Floats, rate: int) -> None:
        self.seconds += len(samples) / rate
        self._count += len(samples)
        self._energy += float(samples.var()) * len(samples)  # a dead input can rest at any level
        self._clipped += int(np.count_nonzero(np.abs(samples) >= FULL_SCALE))

    def report(self, microphone: str) -> MicrophoneReport:
        level = 10 * log10(max(self._energy / self._count, 1e-12))
        return MicrophoneReport(microphone, time.time(), None, level, self._clipped / self._count, self.dropped)


def try_microphone(request: TryMicrophone) -> MicrophoneReport:
    meter = LevelMeter()
    with closing(listen(request.source, request.channel or 0)) as blocks:
        while meter.seconds < TRIAL_SECONDS:
            block = next(blocks)
            meter.add(block.channel(request.channel), block.rate)
    return meter.report("")


class MicrophoneReader:
    """One thread a source. Microphones that are channels of one source share it, as a device opens only once."""

    def __init__(self, microphones: tuple[Microphone, ...], deliver: Deliver, send: Send) -> None:
        self._microphones, self._deliver, self._send = microphones, deliver, send
        self._stop = threading.Event()
        self._next_report: dict[str, float] = {}
        self.thread = threading.Thread(target=self._run, name=f"microphone {microphones[0].id}", daemon=True)
        self.thread.start()

    def stop(self) -> None:
        self._stop.set()

    def _run(self) -> None:
        backoff = Backoff(FIRST_RETRY, MAX_RETRY, reset_after=STEADY_AFTER)
        while not self._stop.is_set():
            opened = time.monotonic()
            try:
                self._read()
            except MediaError as error:
                delay = backoff.fail(time.monotonic() - opened)
                if backoff.failures == 1:
                    _LOGGER.warning("Microphone %s is offline. %s", self._microphones[0].name, error)
                for microphone in self._microphones:
                    self._fail(microphone, error)
                self._stop.wait(delay)

    def _read(self) -> None:
        channels = max(microphone.channel or 0 for microphone in self._microphones)
        with closing(listen(self._microphones[0].source, channels)) as blocks:
            for block in blocks:
                if self._stop.is_set():
                    return
                for microphone in self._microphones:
                    self._pass_on(microphone, block)

    def _pass_on(self, microphone: Microphone, block: Block) -> None:
        try:
            self._deliver(microphone.id, time.time() - block.seconds, block.channel(microphone.channel), block.rate)
        except MediaError as error:  # a channel that is not there must not silence the others
            if time.monotonic() >= self._next_report.get(microphone.id, 0):
                self._next_report[microphone.id] = time.monotonic() + MAX_RETRY
                self._fail(microphone, error)

    def _fail(self, microphone: Microphone, error: MediaError) -> None:
        if not self._stop.is_set():
            self._send(MicrophoneReport(microphone.id, time.time(), str(error)))
