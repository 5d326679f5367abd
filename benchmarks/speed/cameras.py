"""CPU time and memory of every process of a running station, beside Frigate's steps on the same streams.

The first pass through a stream is not counted.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import psutil

from benchmarks.data import DATA
from benchmarks.footage.streams import FULL_HD, SECONDS, ULTRA_SECONDS, full_hd, scene, ultra_hd
from benchmarks.speed.rtsp_camera import rtsp_camera
from ornimetrics.evaluation.report import markdown_table
from tests.support.process import until
from tests.support.station import RunningStation

SEED = 7  # that Frigate's own code was measured on; seed 100 was tuned on
LAST_VISIT = 4.0  # seconds that a visit which starts at the very end is given to be found and named
COLUMNS = ("Ornimetrics", "Frigate's steps", "Ratio", "Our visits, named", "Theirs", "Their detector calls a second")
DAY = {"quiet": 0.85, "wind": 0.10, "birds": 0.05}


@dataclass(frozen=True)
class Cost:
    cpu: float  # milliseconds a second
    visits: int
    named: int
    note: str = ""


def family(pid: int) -> list[psutil.Process]:
    return [process := psutil.Process(pid), *process.children(recursive=True)]


def cpu_over(pid: int, seconds: float) -> float:
    before = sum(sum(each.cpu_times()[:4]) for each in family(pid))
    time.sleep(seconds)
    return (sum(sum(each.cpu_times()[:4]) for each in family(pid)) - before) / seconds * 1000


@contextmanager
def running(cameras: Sequence[dict[str, str]], **settings: object) -> Iterator[RunningStation]:
    with tempfile.TemporaryDirectory() as folder:
        station = RunningStation(Path(folder))
        named = [camera | {"name": f"Camera {number}"} for number, camera in enumerate(cameras, 1)]
        try:
            station.start(settings={"cameras": named, **settings})
            until(lambda: all(camera["streaming"] for camera in station.get("status")["cameras"].values()), 120)
            yield station
        finally:
            station.stop()


def camera(main: str, substream: str | None = None) -> dict[str, str]:
    return {"source": main} | ({"substream": substream} if substream else {})


def both_streams(urls: list[str]) -> list[dict[str, str]]:
    return list(map(camera, urls[::2], urls[1::2]))


def measured(pid: int, seconds: float) -> tuple[float, float]:
    """When the counted pass began, and its CPU time a second."""
    time.sleep(seconds)
    began, cpu = time.time(), cpu_over(pid, seconds)
    time.sleep(LAST_VISIT)
    return began, cpu


def station_cost(station: RunningStation, seconds: float = SECONDS) -> Cost:
    began, cpu = measured(station.process.pid, seconds)
    rates = [f"{each['analysed_rate'] or 0:.1f}" for each in station.get("status")["cameras"].values()]
    visits = station.get("visits?limit=500")["visits"]
    visits = [visit for visit in visits if 0 <= datetime.fromisoformat(visit["started"]).timestamp() - began < seconds]
    return Cost(cpu, len(visits), sum(bool(visit["species"]) for visit in visits), ", ".join(rates))


def frigate_cost(process: subprocess.Popen[str], seconds: float) -> Cost:
    began, cpu = measured(process.pid, seconds)
    result = json.load(process.stdout)
    found = [species for start, species in result["found"] if 0 <= start - began < seconds]
    calls = sum(0 <= at - began < seconds for at in result["calls"])
    return Cost(cpu, len(found), sum(map(bool, found)), f"{calls / seconds:.1f}")


def side_by_side(paths: dict[str, Path], *, with_substream: bool, seconds: float = SECONDS) -> tuple[Cost, Cost]:
    """Ours, and theirs. Both are timed at once, so whatever else the machine does weighs on both."""
    command = [sys.executable, "-m", "benchmarks.speed.frigate_camera", str(2 * seconds + LAST_VISIT)]
    with (
        rtsp_camera(*list(paths.values())[: 1 + with_substream]) as urls,
        running([camera(*urls)]) as station,
        subprocess.Popen([*command, *urls], stdout=subprocess.PIPE, text=True) as process,  # noqa: S603
        ThreadPoolExecutor() as pool,
    ):
        process.stdout.readline()
        theirs = pool.submit(frigate_cost, process, seconds)
        return station_cost(station, seconds), theirs.result()


def _row(name: str, ours: Cost, theirs: Cost) -> tuple[str, ...]:
    found = (f"{cost.visits}, {cost.named}" for cost in (ours, theirs))
    return name, f"{ours.cpu:.0f} ms", f"{theirs.cpu:.0f} ms", f"{ours.cpu / theirs.cpu:.2f}", *found, theirs.note


def _days(*, with_substream: bool) -> Iterator[str]:
    costs = {name: side_by_side(full_hd(name, SEED), with_substream=with_substream) for name in DAY}
    day = (Cost(sum(share * costs[name][side].cpu for name, share in DAY.items()), 0, 0) for side in (0, 1))
    rows = [*(_row(name, *pair) for name, pair in costs.items()), (*_row("a day", *day)[:4], "", "", "")]
    yield markdown_table((f"1080p15, {len(scene('birds', FULL_HD, SECONDS, SEED).stays)} birds", *COLUMNS), rows)


def substream() -> Iterator[str]:
    return _days(with_substream=True)


def main_stream() -> Iterator[str]:
    return _days(with_substream=False)


def saver() -> Iterator[str]:
    rows = []
    for name in DAY:
        with rtsp_camera(full_hd(name, SEED)["main"]) as urls, running([camera(*urls)], power="saver") as station:
            cost = station_cost(station)
        rows.append((name, f"{cost.cpu:.0f} ms", f"{cost.visits}, {cost.named}"))
    yield markdown_table(("1080p15, main stream only", "CPU a second", "Visits, named"), rows)


def ultra() -> Iterator[str]:
    pair = side_by_side(ultra_hd(SEED), with_substream=False, seconds=2 * ULTRA_SECONDS)
    yield markdown_table(("4K H.265, main stream only", *COLUMNS), [_row("birds", *pair)])


def four() -> Iterator[str]:
    paths, rows = list(full_hd("birds", SEED).values()), []
    for count in (1, 4):
        with rtsp_camera(*paths * count) as urls, running(both_streams(urls)) as station:
            cost = station_cost(station)
        rows.append((count, f"{cost.cpu:.0f} ms", cost.visits, cost.note))
    yield markdown_table(("Cameras", "CPU a second", "Visits", "Frames analysed a second"), rows)


def memory() -> Iterator[str]:
    paths = [path for name in ("birds", "wind") for path in full_hd(name, SEED).values()]
    microphones = [{"source": str(DATA / "sounds" / "soundscape.mp3")}]
    with (
        rtsp_camera(*paths) as urls,
        running(both_streams(urls), microphones=microphones) as station,
    ):
        rows = []
        for half_minutes in range(1, 5):
            time.sleep(29)
            parts = [each.memory_full_info() for each in family(station.process.pid)]
            shares = " + ".join(str(part.pss // 10**6) for part in parts)
            rows.append(
                (
                    f"{half_minutes * 30} s",
                    sum(p.pss for p in parts) // 10**6,
                    shares,
                    sum(p.rss for p in parts) // 10**6,
                )
            )
    yield markdown_table(("After", "MB (PSS)", "By process", "MB (RSS, shared pages counted in each)"), rows)
