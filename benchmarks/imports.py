"""Imports a million detections beside a running station. Usage: python -m benchmarks.imports [detections a run]."""

import asyncio
import itertools
import os
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from ornimetrics.taxonomy import names
from tests.history.files import birds_db
from tests.support.process import ROOT
from tests.support.scripted import scripted_station, sighting

DETECTIONS = 1_000_000
# The child's own peak: what the kernel tells a parent includes the parent's memory at the fork.
COMMAND = """
import atexit, pathlib, ornimetrics.cli
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0], "kB"))
ornimetrics.cli.main()
"""


def detections(run: int) -> Iterator[tuple[str, str]]:
    """Three years of 120 species, some far commoner than others."""
    dice, species = random.Random(0), list(names.birds())[:120]  # noqa: S311 - no secret
    for number in itertools.count():
        began, name = 1_640_995_200 + number * 95 * run, species[int(dice.random() ** 3 * len(species))]
        for window in range(run):
            yield f"{datetime.fromtimestamp(began + 3 * window, UTC):%Y-%m-%d %H:%M:%S}", name


async def main(run: str = "3") -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = birds_db(Path(folder, "birds.db"), itertools.islice(detections(int(run)), DETECTIONS))
        async with scripted_station(Path(folder)) as station:
            await station.emit()  # sight has started
            for arguments in ([str(path)], [str(path)], ["--undo", "1"]):
                began, waits = time.monotonic(), []
                child = await asyncio.create_subprocess_exec(
                    sys.executable, "-c", COMMAND, "import", "--data", folder, *arguments
                )
                while child.returncode is None:
                    sent = time.monotonic()
                    await station.emit(sighting(crops=()))
                    waits.append(time.monotonic() - sent)
                    await asyncio.sleep(0.5)
                waits.sort()
                print(
                    f"{time.monotonic() - began:.0f} s. A visit was announced in {waits[len(waits) // 2]:.3f}"
                    f" s, at worst {waits[-1]:.3f}. Disk: {station.core.visit_store.problem}",
                    flush=True,
                )


if __name__ == "__main__":
    # The scripted senses are in `tests`, and run in processes of their own.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (str(ROOT), os.environ.get("PYTHONPATH"))))
    asyncio.run(main(*sys.argv[1:]))
