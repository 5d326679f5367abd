"""CPU time of the first start, a backup's snapshot, snapshot cameras and pushed files: small, and at ten times that.

Usage: scripts/dev python -m benchmarks.growth [start] [journal] [snapshots] [pushes]
All footage is generated. `start` downloads the models again.
"""

import contextlib
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np
import psutil

from benchmarks.footage.streams import FULL_HD, RATE, looped
from benchmarks.journal import SPECIES, fill
from ornimetrics.evaluation.report import markdown_table
from ornimetrics.taxonomy import names
from tests.sight.footage import chickadee, film, lawn, perching
from tests.support import supervisor
from tests.support.process import until
from tests.support.station import RunningStation
from tests.support.web_camera import WebCamera

Row = tuple[str, str, str]
PLACE = {"latitude": 42.4, "longitude": -76.5}
PUSHING = {"cameras": [{"name": "Feeder", "source": "push"}], "place": PLACE}
SNAPSHOT_SIZES, WATCHED_SECONDS = ((1280, 720), (4048, 2276)), 20


@contextlib.contextmanager
def new_station() -> Iterator[RunningStation]:
    with tempfile.TemporaryDirectory() as folder:
        station = RunningStation(Path(folder))
        try:
            yield station
        finally:
            station.stop()


def spent(station: RunningStation) -> np.ndarray:
    """CPU seconds so far: of the core, and of its senses."""
    core = psutil.Process(station.process.pid)
    return np.array([sum(core.cpu_times()[:2]), sum(sum(one.cpu_times()[:2]) for one in core.children())])


def wait_for_models(station: RunningStation) -> None:
    def ready() -> bool:
        time.sleep(1)  # asking costs the core too
        states = {role: model["state"] for role, model in station.get("status")["models"].items()}
        return "second_opinion" in states and set(states.values()) == {"ready"}

    until(ready, 900)


def row(name: str, seconds: np.ndarray) -> Row:
    return name, f"{seconds[0]:.3f}", f"{seconds[1]:.3f}"


def start() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as cache:
        for name in ("First start, with the models' download", "The next start"):
            with new_station() as station:
                wait_for_models(station.start(settings=PUSHING, env={"XDG_CACHE_HOME": cache}))
                yield row(name, spent(station))


def journal() -> Iterator[Row]:
    birds = sorted(names.birds())[::50][:SPECIES]
    for count in (20_000, 200_000):
        with new_station() as station:
            station.data.mkdir()
            with patch("ornimetrics.journal.database.VERSION", 1):
                fill(station.data, count, birds)
            station.start(settings={}).get("states")
            yield row(f"First start on {count:,} visits of 0.1.0", spent(station))
            until((station.data / "journal-copy.db").exists, 300)
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            supervisor.run_step("backup_pre", station.data)
            seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            yield row(f"A backup's snapshot of {count:,} visits", np.array([seconds, 0]))


def jpeg(size: tuple[int, int], seed: int, *actors: Callable[[np.ndarray, float], None]) -> bytes:
    picture = lawn(size)
    for draw in actors:
        draw(picture, seed)
    noise = np.random.default_rng(seed).integers(0, 6, picture.shape, np.uint8)
    return cv2.imencode(".jpg", cv2.add(picture, noise)[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


def snapshots() -> Iterator[Row]:
    for size in SNAPSHOT_SIZES:
        with WebCamera(jpeg(size, 0)) as camera, new_station() as station:
            wait_for_models(station.start(settings={"cameras": [{"source": camera.url("snapshot.jpg")}]}))
            time.sleep(5)
            camera.statuses, before = [200] * 1000, spent(station)
            time.sleep(WATCHED_SECONDS)
            cost = (spent(station) - before) / (1000 - len(camera.statuses))
            yield row(f"A quiet snapshot of {size[0] * size[1] / 1e6:.1f} megapixels", cost)


def pushes() -> Iterator[Row]:
    bird = perching(chickadee(220), 1, 5, (900, 500))
    with new_station() as station:
        clip = film(station.folder / "clip.mp4", 6, bird, view=lawn(FULL_HD), rate=RATE, options={"crf": "24"})
        photos = [jpeg(FULL_HD, seed, perching(chickadee(220), 0, 99, (900, 500))) for seed in range(12)]
        wait_for_models(station.start(settings=PUSHING))
        for name, files in (
            (None, photos[:1]),  # the first run of a network is slower
            ("A pushed 1080p photo of a bird", photos[1:2]),
            ("A burst of ten", photos[2:]),
            ("A pushed 1080p clip of 6 s, with one visit", [clip.read_bytes()]),
            ("One of 60 s, with a bird every 6 s", [looped(clip, 60).read_bytes()]),
        ):
            before = spent(station)
            reply = station.request("POST", "cameras/feeder/media", files=[("file", one) for one in files])
            assert reply.json()["visits"], reply.text
            if name:
                yield row(name, spent(station) - before)


if __name__ == "__main__":
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    parts = {part.__name__: part for part in (start, journal, snapshots, pushes)}
    rows = [one for name in sys.argv[1:] or parts for one in parts[name]()]
    print(markdown_table(("CPU seconds", "Core", "Sight"), rows))
