"""Runs scripted stations for tests in other processes. Usage: python -m tests.support.fake_station_server PORT"""

import asyncio
import sys
import time
from dataclasses import replace
from pathlib import Path

from aiohttp import web

from ornimetrics.journal import individuals
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import ModelStatus
from ornimetrics.messages.sight import CameraReport, Clip, Motionless, Phase
from ornimetrics.station import Options, run_station
from tests.support.scripted import Emit, bout, sighting

SENSES = dict.fromkeys(("sight", "sound"), "tests.support.scripted:ScriptedSense")


async def _read(path):
    return path and await asyncio.to_thread(Path(path).read_bytes)


class Controls:
    """Each method is a command that a test can give."""

    async def start(self, data, port, now=None):
        started, self._stop, self._now = asyncio.Event(), asyncio.Event(), now

        async def run():
            options, clock = Options(Path(data), "127.0.0.1", port), time.time if now is None else lambda: self._now
            async with run_station(options, SENSES, clock) as self.core:
                started.set()
                await self._stop.wait()

        self._running = asyncio.create_task(run())
        await asyncio.wait_for(started.wait(), 60)

    async def stop(self):
        self._stop.set()
        await self._running

    async def set_clock(self, now):
        self._now = now

    async def _emit(self, *messages):
        await self.core.sight.ask(Emit(messages))

    async def see(
        self, kind="bird", species=None, ago=0, phases=("arrived", "identified", "ended"), photo=None, **fields
    ):
        """Its picture is the file `photo`, or "picture of ID"."""
        one = sighting(Kind(kind), species, at=self.core.clock() - ago, **{"strong": True} | fields)
        picture = await _read(photo) or f"picture of {one.id}".encode()
        await self._emit(*(replace(one, phase=Phase(phase), picture=picture) for phase in phases))
        return one.id

    async def revise(self, visit, kind="bird", species=None, strong=True):
        known = self.core.visits.present[visit]
        answer = replace(known.answer, kind=Kind(kind), species=species, strong=strong)
        await self._emit(replace(known, phase=Phase.REVISED, answer=answer))

    async def hear(self, species):
        await self._emit(bout(species, self.core.clock()))

    async def clip(self, visit, file=None):
        await self._emit(Clip(visit, await _read(file) or b"stsd\0\0\0\0\0\0\0\x01....avc1 " + visit.encode()))

    async def withhold_clip(self, visit, why):
        await self._emit(Clip(visit, None, why))

    async def freeze(self, visit):
        await self._emit(Motionless(visit, "feeder", self.core.clock(), 3600))

    async def report(self, problem=None):
        await self._emit(CameraReport("feeder", self.core.clock(), problem))

    async def model(self, **status):
        await self._emit(ModelStatus(**status))

    async def enrol(self, visit):
        journal = self.core.visit_store.journal
        bird = individuals.enrol(journal, self.core.visit_store.get(visit).species)
        with journal.database as database:
            database.execute("UPDATE visits SET individual = ? WHERE id = ?", (bird, visit))
        return bird


async def handle(request):
    controls = request.app["stations"].setdefault(request.match_info["station"], Controls())
    command = getattr(controls, request.match_info["command"])
    return web.json_response(await command(**await request.json()))


if __name__ == "__main__":
    app = web.Application()
    app["stations"] = {}
    app.router.add_post("/{station}/{command}", handle)
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]))
