"""Checks the machine, cameras, microphones and broker. A source is named, but its address is never shown."""

import asyncio
import contextlib
import os
import platform
import secrets
from pathlib import Path

from ornimetrics import __version__, supervisor
from ornimetrics.cli.checks import Check
from ornimetrics.cli.checks.capacity import describe_stream
from ornimetrics.core.deliveries.listing import list_media
from ornimetrics.errors import MediaError
from ornimetrics.health.machine import MachineMonitor, read_machine
from ornimetrics.health.sources import SILENCE
from ornimetrics.messages.sound import TryMicrophone
from ornimetrics.mqtt.client import MqttClient
from ornimetrics.settings.model import Broker, folder_of
from ornimetrics.sight.live.camera import resolve
from ornimetrics.sight.live.trial import first_still
from ornimetrics.sound.microphones import try_microphone

CONNECT_TIMEOUT = 20.0


def describe_machine() -> str:
    board = platform.machine()
    with contextlib.suppress(OSError):
        board += ", " + Path("/proc/device-tree/model").read_text(encoding="utf-8").rstrip("\0")
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    add_on = " (add-on)" if supervisor.is_add_on() else ""
    return (
        f"Ornimetrics {__version__}{add_on}, Python {platform.python_version()}, "
        f"Linux {platform.release()}, {board}, {os.cpu_count()} cores, {memory:.1f} GiB"
    )


def check_machine(data: Path) -> Check:
    readings = read_machine(next(folder for folder in (data, *data.parents) if folder.is_dir()))
    monitor = MachineMonitor()
    for now in (0, 3600):  # as if it lasted
        monitor.update(readings, now)
    heat = "" if readings.temperature is None else f" The processor is at {readings.temperature:.0f} °C."
    problems = " ".join(problem.reason for problem in monitor.problems())
    found = f"{(readings.free_bytes or 0) / 1e9:.1f} GB free.{heat} {problems}"
    return Check("Disk and power", found.strip(), "FAIL" if problems else "ok")


def check_camera(subject: str, source: str) -> Check:
    try:
        still = first_still(source := resolve(source))
    except MediaError as error:
        return Check(subject, str(error), "FAIL")
    return Check(subject, f"It sends pictures of {still.width} x {still.height}. {describe_stream(source)}".strip())


def check_deliveries(subject: str, source: str, data: Path) -> Check:
    if (folder := folder_of(source)) is None:
        return Check(subject, "It waits for photos and clips to be sent.", "note")
    try:
        return Check(subject, f"Photos and videos in its folder: {len(list_media(folder, data))}.")
    except MediaError as error:
        return Check(subject, str(error), "FAIL")


def check_microphone(subject: str, source: str, channel: int | None = None) -> Check:
    try:
        report = try_microphone(TryMicrophone(source, channel))
    except MediaError as error:
        return Check(subject, str(error), "FAIL")
    if report.level < SILENCE:
        return Check(subject, "It sends only silence. Check that it is not muted.", "FAIL")
    return Check(subject, f"Its level is {report.level:.0f} dBFS.")


class _BrokerProbe(MqttClient):
    """Connects as the station does, under another name, and leaves nothing on the broker."""

    def __init__(self, broker: Broker) -> None:
        self.answers = asyncio.Queue[str | None]()
        super().__init__(broker, f"ornimetrics/doctor-{secrets.token_hex(4)}", self)

    def publish(self, *_: object, **__: object) -> None:
        """Not even that it is offline."""

    def connected(self) -> None:
        self.answers.put_nowait(None)

    def disconnected(self, why: str) -> None:
        self.answers.put_nowait(why)

    def received(self, *_: object, **__: object) -> None:
        """It subscribes to nothing."""


async def check_broker(broker: Broker | None) -> Check:
    if broker is None:
        return Check("Broker", "None is set. Home Assistant then needs the integration.", "note")
    probe = _BrokerProbe(broker)
    try:
        problem = await asyncio.wait_for(probe.answers.get(), CONNECT_TIMEOUT)
    except TimeoutError:
        problem = "It does not answer."
    await probe.close()
    return Check("Broker", problem or "It accepts the station.", "FAIL" if problem else "ok")
