"""Wires the parts into a running station."""

import asyncio
import contextlib
import os
import time
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from aiohttp import web

from ornimetrics import supervisor
from ornimetrics.core.backups import stay_ready_for_backup
from ornimetrics.core.core import Core
from ornimetrics.core.data_folder import lock, open_settings
from ornimetrics.core.days import Clock
from ornimetrics.entities.state_store import StateStore
from ornimetrics.errors import OrnimetricsError
from ornimetrics.health.cross_check import SenseName
from ornimetrics.journal import hot_backup
from ornimetrics.mqtt.publisher import MqttPublisher
from ornimetrics.settings_file.schema import Document
from ornimetrics.web.app import make_app

SENSES: Mapping[SenseName, str] = {"sight": "ornimetrics.sight.sense:Sight", "sound": "ornimetrics.sound.sense:Sound"}
"""By name, because only their own processes import them."""


@dataclass(frozen=True)
class Options:
    data: Path
    host: str
    port: int
    overrides: Document = field(default_factory=dict)


@contextlib.asynccontextmanager
async def run_station(
    options: Options, senses: Mapping[SenseName, str] = SENSES, clock: Clock = time.time
) -> AsyncIterator[Core]:
    async with contextlib.AsyncExitStack() as stack:
        stack.enter_context(lock(options.data))
        hot_backup.settle(options.data)
        store = open_settings(options.data, options.overrides)
        core = Core(options.data, store, senses, clock)
        stack.callback(core.visit_store.close)
        core.deliveries.shared_folders = supervisor.SHARED_FOLDERS if supervisor.is_add_on() else ()
        state_store = StateStore(core)
        stack.push_async_callback(MqttPublisher(core, state_store, options.port).close)

        ingress = supervisor.INGRESS_ADDRESS if supervisor.is_add_on() else None
        runner = web.AppRunner(make_app(core, state_store, ingress), access_log=None, shutdown_timeout=2)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        try:
            await web.TCPSite(runner, options.host, options.port).start()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise OrnimetricsError(f"Cannot listen on {options.host}, port {options.port}: {cause}.") from None

        stack.push_async_callback(core.stop_senses)
        # A task that fails ends the station, which is better than one that seems to run.
        tasks = await stack.enter_async_context(asyncio.TaskGroup())
        stack.callback(tasks.create_task(core.run()).cancel)
        stack.callback(tasks.create_task(core.learning.run()).cancel)
        if supervisor.is_add_on():
            stack.callback(tasks.create_task(supervisor.Supervisor(core, options.port).run()).cancel)
            stack.callback(tasks.create_task(stay_ready_for_backup(core.visit_store.journal)).cancel)
        yield core
