"""Times every page's API calls against a station whose journal holds a million visits.

Usage: scripts/dev python -m benchmarks.journal [--visits N] [--keep DIR]
"""

import argparse
import asyncio
import contextlib
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import aiohttp
import numpy as np

from ornimetrics.journal.database import FILE
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.visit import write_answer
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer, Candidate
from ornimetrics.station import Options, run_station
from ornimetrics.taxonomy import names
from tests.support.process import free_port

DAYS, SPECIES, INDIVIDUALS, WITH_MEDIA = 3 * 365, 120, 300, 40_000
LIMIT, RUNS = 0.2, 5
SETTINGS = """
time_zone: Europe/London
power: paused
cameras: [{id: feeder, source: sample}, {id: floor, source: sample}]
"""


def visits(count: int, birds: list[str]) -> Iterator[tuple[object, ...]]:
    """Birds by day, a few species making most visits, and rodents by night."""
    random, midnight = np.random.default_rng(0), time.time() // 86400 * 86400
    kinds = random.choice(["bird", "rodent", "squirrel"], count, p=[0.93, 0.05, 0.02])
    hours = np.where(kinds == "rodent", random.normal(0, 2.5, count) % 24, random.uniform(4, 21, count))
    starts = midnight - random.integers(0, DAYS, count) * 86400 + hours * 3600
    shares = 1 / np.arange(1, len(birds) + 1) ** 1.2
    ranks, dice = random.choice(len(birds), count, p=shares / shares.sum()), random.random((count, 4))
    for number, index in enumerate(np.argsort(starts), 1):
        kind, started, (heard, unsure, starred, floor) = str(kinds[index]), starts[index], dice[index]
        sense = "sound" if kind == "bird" and heard < 0.35 else "sight"
        source = "garden" if sense == "sound" else "floor" if floor < 0.3 else "feeder"
        species = birds[ranks[index]] if kind == "bird" and (sense == "sound" or unsure > 0.1) else None
        review = "unsure" if kind == "bird" and species is None else None
        known = species and sense == "sight" and ranks[index] < INDIVIDUALS // 10 and number > count - WITH_MEDIA
        individual = int(ranks[index] * 10 + number % 10 + 1) if known else None
        where_and_when = (number, random.bytes(16).hex(), sense, source, started, started + 8)
        yield (*where_and_when, kind, species, bool(species), bool(starred < 0.002), review, individual)


def fill(data: Path, count: int, birds: list[str]) -> None:
    """Through the schema's own triggers. The media have rows, as many as 5 GB would, but no files."""
    candidates = tuple(Candidate(species, 0.3) for species in birds[:3])
    answer = write_answer(Answer(Kind.BIRD, 0.9, birds[0], candidates=candidates, reasons=("The models agree.",)))
    path = str([[step, 0.1 + step / 10, 0.5] for step in range(8)])
    with contextlib.closing(Journal(data)) as journal, journal.database as database:
        database.execute("PRAGMA cache_size = -500000")
        database.executemany(
            "INSERT INTO individuals (species) VALUES (?)", [(birds[number // 10],) for number in range(INDIVIDUALS)]
        )
        database.executemany(
            "INSERT INTO visits (number, id, sense, source, started, last_seen, kind, species, vouched, favourite, "
            "review, individual, open) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            visits(count, birds),
        )
        database.execute("INSERT INTO observations SELECT number, ?, ?, 0, NULL FROM visits", (answer, path))
        database.execute(
            "INSERT INTO crops SELECT number, 0, started, '[0,0,1,1]', 140, 0.8, 0 FROM visits WHERE sense = 'sight'"
        )
        database.execute(
            "INSERT INTO media SELECT number, 'picture', 0, id, 100000 FROM visits "
            "WHERE sense = 'sight' AND (favourite OR number > ?)",
            (count - WITH_MEDIA,),
        )


def calls(birds: list[str], visit: str) -> dict[str, list[str]]:
    today, long_ago = (datetime.fromtimestamp(time.time() - days * 86400, UTC).date() for days in (0, 700))
    filters = (
        *("", f"day={long_ago}", f"before={time.time() - 700 * 86400}_0", "favourite=true", "source=floor"),
        *(f"species={birds[0]}", f"species={birds[-1]}", "kind=rodent", "kind=bear", "sense=sound"),
        # These match nothing, so they read to the end of an index.
        *(f"species={birds[0]}&kind=cat", "source=feeder&kind=bear", "kind=bird&sense=sight&source=garden"),
        f"species={birds[0]}&source=garden&sense=sight",
    )
    return {
        "Today": [
            *("info", "status", "today", "activity?days=1", "welfare", "visits/count?review=true"),
            *(f"{path}?day={today}&animals=true" for path in ("visits", "visits/count", "highlights/species")),
        ],
        "Live": ["settings", "cameras/feeder/framing"],
        "Visits": [f"visits?limit=60&{one}" for one in filters],
        "Their total": [f"visits/count?{one}" for one in filters],
        "A visit": [f"visits/{visit}", "names", "names?q=sp"],
        "Review": ["visits?review=true&limit=60"],
        "Life list": ["species", "activity"],
        "A species": [
            f"{path}?species={bird}" for path in ("activity", "highlights") for bird in (birds[0], birds[-1])
        ],
        "Individuals": ["individuals", "individuals/1", "visits?individual=1&limit=60"],
        "Rodents": ["rodents", f"rodents?nights=365&around={long_ago}", "rodents?nights=365&source=floor"],
        "Station": ["devices", "usage", "models", "captures", "today.png?bits=1"],
    }


async def timed(http: aiohttp.ClientSession, path: str, body: object = None) -> tuple[float, float]:
    """Seconds by the clock, and of CPU. The latter holds the client's share too."""
    wall, cpu = time.perf_counter(), time.process_time()
    async with http.request("POST" if body else "GET", path, json=body) as reply:
        await reply.read()
    return time.perf_counter() - wall, time.process_time() - cpu


async def measure(data: Path, birds: list[str]) -> bool:
    port, slowest = free_port(), 0.0
    async with run_station(Options(data, "127.0.0.1", port)) as core:
        headers = {"Authorization": f"Bearer {core.identity.token}"}
        url = f"http://127.0.0.1:{port}/api/v1/"
        async with aiohttp.ClientSession(url, headers=headers, raise_for_status=True) as http:
            ids = [one["visit"] for one in (await (await http.get("visits?limit=60")).json())["visits"]]
            pages: dict[str, list[tuple[str, object]]] = {
                page: [(path, None) for path in paths] for page, paths in calls(birds, ids[0]).items()
            }
            pages["Changing a visit"] = [
                ("visits/favourite", {"visits": ids[:1]}),
                ("corrections", {"visits": ids[:1], "species": birds[1]}),
            ]
            print("| Page | Slowest call | Median, ms | Worst, ms | CPU, ms |\n|---|---|---|---|---|")
            for page, requests in pages.items():
                rows = []
                for path, body in requests:
                    walls, cpus = zip(*[await timed(http, path, body) for _ in range(RUNS)], strict=True)
                    rows.append((statistics.median(walls), max(walls), statistics.median(cpus), path))
                median, _, cpu, path = max(rows)
                worst, slowest = max(row[1] for row in rows), max(slowest, median)
                path = path.replace(ids[0], "ID")
                print(f"| {page} | `{path}` | {median * 1e3:.0f} | {worst * 1e3:.0f} | {cpu * 1e3:.0f} |", flush=True)
    return slowest < LIMIT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visits", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="a data folder in which the journal is made once, and kept")
    arguments, birds = parser.parse_args(), sorted(names.birds())[::50][:SPECIES]
    with tempfile.TemporaryDirectory() as temporary:
        data = arguments.keep or Path(temporary)
        if not (data / FILE).exists():
            data.mkdir(parents=True, exist_ok=True)
            (data / "settings.yaml").write_text(SETTINGS)
            fill(data, arguments.visits, birds)
        print(f"The journal takes {(data / FILE).stat().st_size / 1e6:.0f} MB.")
        if not asyncio.run(measure(data, birds)):
            sys.exit(f"A call took over {LIMIT * 1e3:.0f} ms.")


if __name__ == "__main__":
    main()
