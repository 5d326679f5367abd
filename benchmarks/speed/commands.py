"""Everything else that a user waits for."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack

import av

from benchmarks.data import DATA, WORK, labels
from benchmarks.footage.streams import full_hd, looped
from benchmarks.speed.cameras import SEED, camera, cpu_over, running
from benchmarks.speed.rtsp_camera import rtsp_camera
from ornimetrics.evaluation.report import markdown_table


def timed(*arguments: object) -> tuple[str, str]:
    began = time.monotonic()
    command = [sys.executable, "-m", "ornimetrics", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:  # noqa: S603
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return f"{time.monotonic() - began:.2f} s", f"{usage.ru_utime + usage.ru_stime:.2f} s"


def hour_of_sound() -> object:
    path = WORK / "streams" / "soundscape-hour.mp3"
    with av.open(str(DATA / "sounds" / "soundscape.mp3")) as source:
        sound = b"".join(bytes(packet) for packet in source.demux(audio=0))
    path.write_bytes(sound * 30)
    return path


def commands() -> Iterator[str]:
    photos = [label.path for label in (*labels("birds")[::3], *labels("visitors")[::2])][:1000]
    quiet, birds = (full_hd(name, SEED) for name in ("quiet", "birds"))
    work = {
        "`--help`": ("--help",),
        "`analyze`, one photo": ("analyze", photos[0]),
        "`analyze`, 1,000 photos": ("analyze", *photos),
        "`analyze`, 40 s of 1080p with birds": ("analyze", birds["main"]),
        "`analyze`, an hour of quiet 1080p": ("analyze", hour := looped(quiet["main"], 3600)),
        "The same with `--power saver`": ("analyze", hour, "--power", "saver"),
        "`analyze`, two minutes of song": ("analyze", DATA / "sounds" / "soundscape.mp3"),
        "`analyze`, an hour of song": ("analyze", hour_of_sound()),
    }
    rows = [(name, *timed(*arguments)) for name, arguments in work.items()]
    hour.unlink()
    with ExitStack() as stack:
        source, began = camera(*stack.enter_context(rtsp_camera(*quiet.values()))), time.monotonic()
        station = stack.enter_context(running([source]))
        rows.append(("`serve`, to the first analysed frame", f"{time.monotonic() - began:.2f} s", ""))
        time.sleep(5)
        began = time.monotonic()
        station.request("GET", "cameras/camera_1/still").raise_for_status()
        rows.append(("A still from a sleeping main stream", f"{time.monotonic() - began:.2f} s", ""))
        url, headers = f"{station.url}/api/v1/cameras/camera_1/live", f"Authorization: Bearer {station.token}"
        with subprocess.Popen(["curl", "-s", "-m", "12", "-H", headers, url], stdout=subprocess.DEVNULL):  # noqa: S603, S607
            rows.append(("A second of live view", "", f"{cpu_over(station.process.pid, 10) / 1000:.2f} s"))
    yield markdown_table(("", "Wall time", "CPU time"), rows)
