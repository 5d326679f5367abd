"""How much a disk whose every sync takes 200 ms longer delays alerts and the API. It needs strace.

Usage: python -m benchmarks.slow_disk
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import Clip, Phase
from tests.support.scripted import ScriptedStation, scripted_station, sighting

VISITS, PAUSE = 40, 1.5  # seconds between visits
SYNCS = "fsync,fdatasync"


async def visit(station: ScriptedStation) -> float:
    """Seconds until a rodent with seven files is announced."""
    rat = sighting(Kind.RODENT, phase=Phase.IDENTIFIED, picture=os.urandom(40_000), frame=os.urandom(250_000))
    rat = replace(rat, crops=tuple(replace(rat.crops[0], jpeg=os.urandom(20_000)) for _ in range(5)))
    began = time.monotonic()
    await station.emit(rat)
    seconds = time.monotonic() - began
    assert station.events[-1].entity == "intruder_alert"
    await station.emit(replace(rat, phase=Phase.ENDED), Clip(rat.id, os.urandom(1_000_000)))
    return seconds


async def keep_asking(station: ScriptedStation, answers: list[float]) -> None:
    while True:
        began = time.monotonic()
        await asyncio.sleep(0.02)  # inside the measure, since the client shares the station's event loop
        await station.get("status")
        answers.append(time.monotonic() - began - 0.02)


async def measure() -> None:
    with tempfile.TemporaryDirectory() as data:
        async with scripted_station(Path(data)) as station:
            await station.emit()
            alerts, answers = [], list[float]()
            asking = asyncio.create_task(keep_asking(station, answers))
            for _ in range(VISITS):
                alerts.append(await visit(station))
                await asyncio.sleep(PAUSE)
            asking.cancel()
    for name, seconds in (("alert", alerts), ("API", answers)):
        print(f"  {name}: median {np.median(seconds) * 1000:.0f} ms, at worst {max(seconds) * 1000:.0f} ms")


def main() -> None:
    os.environ["PYTHONPATH"] = os.pathsep.join(sys.path)  # for the scripted senses
    slow = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-o",
        os.devnull,
        f"--trace={SYNCS}",
        f"--inject={SYNCS}:delay_enter=200ms",
    ]
    for title, prefix in (("This disk", []), ("With 200 ms added to each sync", slow)):
        print(title, flush=True)
        subprocess.run([*prefix, sys.executable, "-m", "benchmarks.slow_disk", "measure"], check=True)  # noqa: S603


if __name__ == "__main__":
    if sys.argv[1:]:
        asyncio.run(measure())
    else:
        main()
