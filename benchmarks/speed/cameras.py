"""CPU time and memory of every process of a running station, beside Frigate's steps on the same streams."""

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
from functools import partial
from pathlib import Path

import psutil

from benchmarks.data import DATA
from benchmarks.footage.streams import BIT_RATES, FULL_HD, SECONDS, full_hd, looped, scene, ultra_hd
from ornimetrics.evaluation.report import markdown_table
from tests.support.process import until
from tests.support.station import RunningStation

SEED = 1  # seed 100 was tuned on
WARM_UP = SECONDS  # the first pass through a stream is not counted
LENGTH = WARM_UP + SECONDS + 4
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


def camera(main: Path, substream: Path | None = None, seconds: float = LENGTH) -> dict[str, str]:
    return {"source": str(looped(main, seconds))} | (
        {"substream": str(looped(substream, seconds))} if substream else {}
    )


def station_cost(*cameras: dict[str, str], power: str = "normal") -> Cost:
    with running(cameras, power=power) as station:
        time.sleep(WARM_UP - 1)
        began, cpu = time.time(), cpu_over(station.process.pid, SECONDS)
        rates = [f"{each['analysed_rate'] or 0:.1f}" for each in station.get("status")["cameras"].values()]
        visits = station.get("visits?limit=500")["visits"]
    visits = [
        visit for visit in visits if began <= datetime.fromisoformat(visit["started"]).timestamp() < began + SECONDS
    ]
    return Cost(cpu, len(visits), sum(bool(visit["species"]) for visit in visits), ", ".join(rates))


def frigate_cost(path: Path) -> Cost:
    command = [sys.executable, "-m", "benchmarks.speed.paced", looped(path, LENGTH)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:  # noqa: S603
        process.stdout.readline()
        time.sleep(WARM_UP)
        cpu = cpu_over(process.pid, SECONDS)
        found = [species for start, species in json.load(process.stdout) if WARM_UP <= start < WARM_UP + SECONDS]
    return Cost(cpu, len(found), sum(map(bool, found)))


def side_by_side(main: Path, substream: Path) -> dict[str, Cost]:
    jobs = {
        "Frigate's steps": partial(frigate_cost, main),
        "With a substream": partial(station_cost, camera(main, substream)),
        "Main stream only": partial(station_cost, camera(main)),
        "Main stream, saver": partial(station_cost, camera(main), power="saver"),
        "Frigate's steps, substream alone": partial(frigate_cost, substream),
    }
    with ThreadPoolExecutor(len(jobs)) as pool:
        return dict(zip(jobs, pool.map(lambda job: job(), jobs.values()), strict=True))


def _cells(costs: dict[str, Cost], *, visits: bool = True) -> list[str]:
    base = next(iter(costs.values())).cpu
    return [
        f"{cost.cpu:.0f} ms, {cost.cpu / base:.2f}" + f" ({cost.visits}, {cost.named})" * visits
        for cost in costs.values()
    ]


def cpu() -> Iterator[str]:
    yield (
        "CPU a second, its ratio to Frigate's steps, and (visits, species named). "
        f"{len(scene('birds', FULL_HD, SECONDS, SEED).stays)} birds come."
    )
    streams = {name: full_hd(name, SEED) for name in DAY}
    for form in BIT_RATES:
        costs = {name: side_by_side(paths[form], paths["sub"]) for name, paths in streams.items()}
        day = {
            way: Cost(sum(share * costs[name][way].cpu for name, share in DAY.items()), 0, 0) for way in costs["quiet"]
        }
        rows = [*((name, *_cells(each)) for name, each in costs.items()), ("a day", *_cells(day, visits=False))]
        yield markdown_table((f"1080p15, {form} bit rate", *day), rows)


def ultra() -> Iterator[str]:
    costs = {name: side_by_side(*ultra_hd(name, SEED).values()) for name in ("quiet", "birds")}
    yield markdown_table(("4K H.265", *costs["quiet"]), ((name, *_cells(each)) for name, each in costs.items()))


def four() -> Iterator[str]:
    paths, rows = full_hd("birds", SEED), []
    for count in (1, 4):
        # Files of different lengths, because a station refuses one source twice.
        cost = station_cost(*(camera(paths["constant"], paths["sub"], LENGTH + extra) for extra in range(count)))
        rows.append((count, f"{cost.cpu:.0f} ms", cost.visits, cost.note))
    yield markdown_table(("Cameras", "CPU a second", "Visits", "Frames analysed a second"), rows)


def memory() -> Iterator[str]:
    streams = (full_hd(name, SEED) for name in ("birds", "wind"))
    cameras = [camera(paths["constant"], paths["sub"], 130) for paths in streams]
    with running(cameras, microphones=[{"source": str(DATA / "sounds" / "soundscape.mp3")}]) as station:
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
