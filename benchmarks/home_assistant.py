"""Times Home Assistant's start with 200 species.

Usage, after scripts/test has set things up: scripts/isolated scripts/dev python -m benchmarks.home_assistant [VISITS]
"""

import contextlib
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from ornimetrics.journal.journal import Journal
from ornimetrics.taxonomy import names
from tests.support.home_assistant import INTEGRATION, HomeAssistant
from tests.support.process import until
from tests.support.station import RunningStation

SPECIES, YEAR = 200, 365 * 86400


@contextlib.contextmanager
def timed(what: str) -> Iterator[None]:
    began = time.monotonic()
    yield
    print(f"{what}: {time.monotonic() - began:.2f} s", flush=True)


def fill(data: Path, visits: int) -> None:
    """A year of visits, in which a few species are common."""
    species, now = list(names.birds())[:SPECIES], time.time()
    weights = [1 / rank**1.3 for rank in range(1, SPECIES + 1)]
    seen = species + random.Random(0).choices(species, weights, k=visits - SPECIES)  # noqa: S311 - not a secret
    data.mkdir()
    with contextlib.closing(Journal(data)) as journal, journal.database as database:
        database.executemany(
            "INSERT INTO visits (id, sense, source, started, last_seen, open, kind, species, vouched) "
            "VALUES (:id, 'sight', 'feeder', :at, :at, 0, 'bird', :name, 1)",
            ({"id": n, "at": now - YEAR * (1 - n / visits), "name": name} for n, name in enumerate(seen)),
        )


def measure(station: RunningStation, home: HomeAssistant) -> None:
    def has_sensors() -> bool:
        return sum("first_seen" in state["attributes"] for state in home.states().values()) == SPECIES

    def has_statistics() -> bool:
        time.sleep(1)
        return sum(one["source"] == "ornimetrics" for one in home.ws("recorder/list_statistic_ids")) > SPECIES

    with timed("GET species"):
        station.get("species")
    home.start("history:\n", [INTEGRATION]).stop()
    with timed("Start without the integration"):
        home.start()
    with timed("From adding it to all sensors"):
        home.connect(station)
        until(has_sensors)
    with timed("First import of statistics, in the background"):
        until(has_statistics, 1800)
    home.stop()
    with timed("Start with it, to all sensors"):
        home.start()
        until(has_sensors)


if __name__ == "__main__":
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        servers = RunningStation(folder / "station"), HomeAssistant(folder / "home-assistant")
        for server in servers:
            stack.callback(server.stop)
        fill(servers[0].data, int(sys.argv[1]) if sys.argv[1:] else 20_000)
        servers[0].start()
        measure(*servers)
