"""What learning costs a core whose journal holds a million visits. Usage: python -m benchmarks.learning_load."""

import asyncio
import tempfile
import time
from collections.abc import Awaitable
from pathlib import Path

from benchmarks import journal
from benchmarks.learning_data import flock, species_of
from ornimetrics.core.core import Core
from ornimetrics.messages.sight import Sighting
from ornimetrics.station import Options, run_station
from tests.learning.fixtures import visit_by
from tests.support.process import free_port


async def report(name: str, work: Awaitable[None]) -> None:
    """In CPU time, which a busy machine does not stretch."""
    task, began, longest = asyncio.ensure_future(work), time.process_time(), 0.0
    while not task.done():
        before = time.thread_time()
        await asyncio.sleep(0.002)
        longest = max(longest, time.thread_time() - before)
    await task
    print(f"{name}: {time.process_time() - began:.2f} s of CPU; the event loop was held for {longest * 1e3:.0f} ms")


async def measure(core: Core, species: str) -> None:
    made = flock("measure", species)
    visits = [visit_by(species, rows, time.time() + 60 * (n - len(made))) for n, (_, rows) in enumerate(made)]

    updated = asyncio.Event()
    core.visits.updated.listen(lambda _: updated.set())

    def is_in_gallery(visit: Sighting) -> bool:
        query = "SELECT 1 FROM visits JOIN portraits ON visit = number WHERE id = ?"
        return bool(core.visit_store.journal.database.execute(query, (visit.id,)).fetchone())

    async def arrive() -> None:
        for visit in visits:
            core.sight.messages.send(visit)
            while not is_in_gallery(visit):
                updated.clear()
                await updated.wait()

    async def correct(count: int) -> None:
        before = core.lessons
        core.learning.correct([visit.id for visit in visits[:count]], "bird", species)
        while core.lessons is before:  # noqa: ASYNC110 - only the senses are told
            await asyncio.sleep(0.002)

    await report(f"Storing and learning from {len(visits)} visits", arrive())
    await report("Correcting one visit, until the senses have the lesson", correct(1))
    await report(f"Correcting {len(visits)} visits, likewise", correct(len(visits)))


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        birds = species_of("measure") + species_of("fit")
        journal.fill(Path(folder), 1_000_000, birds)
        async with run_station(Options(Path(folder), "127.0.0.1", free_port())) as core:
            await measure(core, birds[0])


if __name__ == "__main__":
    asyncio.run(main())
