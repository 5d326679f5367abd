"""Samples from a microphone, as they happen: PulseAudio, ALSA, a stream, or a file played at its own speed."""

import os
import re
import select
import subprocess
import time
from collections.abc import Generator

import av
import numpy as np

from ornimetrics.capture.audio import BLOCK_SECONDS, Block, decode, read_sound
from ornimetrics.capture.sources import READ_TIMEOUT, is_stream
from ornimetrics.errors import MediaError
from ornimetrics.settings.model import SAMPLE_SOURCE

DEVICE_RATE = 48_000
_PULSE = re.compile(r"pulse(?::(?://)?(.*))?")
_ALSA = re.compile(r"alsa(?::(?://)?(.*))?|((?:plug)?hw:.*)")
_ALSA_NODE = re.compile(r"/dev/snd/pcmC(\d+)D(\d+)c")
# Other ALSA names with arguments, such as `file:`, can write files and run commands.
_ALSA_NAME = re.compile(r"\w+|(?:hw|plughw|default|sysdefault|dsnoop):[\w=,-]+")


def listen(source: str, channels: int = 0) -> Generator[Block]:
    """Goes on until it raises a `MediaError`. `channels` is the highest one wanted by number, if any is."""
    if pulse := _PULSE.fullmatch(source):
        yield from _pulse(source, pulse[1], channels)
    elif alsa := _ALSA.fullmatch(source):
        yield from _alsa(source, alsa[1] or alsa[2] or "default", channels)
    elif node := _ALSA_NODE.fullmatch(source):
        yield from _alsa(source, f"plughw:{node[1]},{node[2]}", channels)
    elif source == SAMPLE_SOURCE:
        raise MediaError("There is no sample microphone. Give a recording instead, which is played in a loop.")
    elif is_stream(source):
        yield from read_sound(source)
    else:
        yield from _play(source)
    raise MediaError("The stream ended.")


def _play(path: str) -> Generator[Block]:
    due = time.monotonic()
    while True:
        for block in read_sound(path):
            due = max(due + block.seconds, time.monotonic() - 1)
            time.sleep(max(due - time.monotonic(), 0))
            yield block


def _alsa(source: str, device: str, channels: int) -> Generator[Block]:
    if not _ALSA_NAME.fullmatch(device):
        raise MediaError(f"{source}: an ALSA device is named like plughw:1,0.")
    # PyAV's own copy of ALSA looks for its device names in the folder where it was built.
    os.environ.setdefault("ALSA_CONFIG_DIR", "/usr/share/alsa")
    # `hw:` takes only the card's own number of channels, and a USB microphone may have one or two.
    for count in range(max(channels, 1), max(channels, 2) + 1):
        options = {"sample_rate": str(DEVICE_RATE), "channels": str(count), "ch_layout": f"{count}c"}
        try:
            container = av.open(device, format="alsa", container_options=options, timeout=READ_TIMEOUT)
        except (av.FFmpegError, OSError):
            continue
        yield from decode(container, source)
        return
    raise MediaError(f"{source}: there is no such ALSA device, or it is in use. In the add-on, use pulse.")


def _pulse(source: str, device: str | None, channels: int) -> Generator[Block]:
    # PyAV is built without PulseAudio. A process of its own can also be abandoned when the server hangs.
    count = max(channels, 2) if channels else 1
    command = ["parec", "--raw", "--format=s16le", f"--rate={DEVICE_RATE}", f"--channels={count}"]
    command += ["--client-name=Ornimetrics", "--latency-msec=250"]
    # Without a name, the client's configuration chooses. The add-on's tab sets that, and not the server's default.
    command += [f"--device={device}"] if device else []
    command += ["--no-remap"] if channels else []
    try:
        recorder = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)  # noqa: S603 - no shell
    except FileNotFoundError:
        raise MediaError(f"{source}: PulseAudio's parec is not installed. Install pulseaudio-utils.") from None
    with recorder:
        assert recorder.stdout and recorder.stderr  # noqa: PT018
        size, pending = int(DEVICE_RATE * BLOCK_SECONDS) * count * 2, b""
        try:
            while select.select([recorder.stdout], [], [], READ_TIMEOUT)[0]:
                if not (data := os.read(recorder.stdout.fileno(), size - len(pending))):
                    said = recorder.stderr.read().decode(errors="replace").strip().partition("\n")[0]
                    cause = "there is no such source" if "No such entity" in said else said or "it stopped"
                    raise MediaError(f"{source}: PulseAudio cannot record: {cause}.")
                pending += data
                if len(pending) == size:
                    yield Block(np.frombuffer(pending, "<i2").reshape(-1, count).T / np.float32(32768), DEVICE_RATE)
                    pending = b""
        finally:
            recorder.kill()
    raise MediaError(f"{source}: PulseAudio sent no sound in time.")
