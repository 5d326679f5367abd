"""Keeps a watcher on each camera's folder, and tells health of every camera that takes files."""

import asyncio
import itertools
import os
from collections.abc import Callable
from pathlib import Path

from ornimetrics.core.days import Clock
from ornimetrics.core.deliveries.folder import RETRY_SECONDS, FolderWatcher
from ornimetrics.core.deliveries.intake import Intake
from ornimetrics.core.internal_errors import InternalErrors
from ornimetrics.settings.model import Power, Settings, folder_of

TICK, REPORT_EVERY = 1.0, 5  # seconds, and ticks


class DeliveryService:
    def __init__(
        self, intake: Intake, data: Path, settings: Callable[[], Settings], errors: InternalErrors, clock: Clock
    ) -> None:
        self.intake = intake
        self.shared_folders: tuple[Path, ...] = ()  # whose media the API may have watched
        self._data, self._settings, self._errors, self._clock = data, settings, errors, clock
        self._watchers: dict[tuple[str, Path], tuple[FolderWatcher, asyncio.Task[None]]] = {}

    def is_shared(self, source: str) -> bool:
        folder = folder_of(source)
        return folder is not None and any(map(Path(os.path.realpath(folder)).is_relative_to, self.shared_folders))

    async def run(self) -> None:
        """Until it is cancelled."""
        reported = None
        async with asyncio.TaskGroup() as tasks:
            for ticks in itertools.count():
                settings = self._settings()
                cameras = [one for one in settings.cameras if one.takes_files and settings.power is not Power.PAUSED]
                self._arrange({(one.id, path) for one in cameras if (path := folder_of(one.source))}, tasks)
                problems = {one.id: None for one in cameras} | {
                    camera: watcher.problem for (camera, _), (watcher, _) in self._watchers.items()
                }
                news = cameras, problems, dict(self.intake.file_problems)
                if news != reported or ticks % REPORT_EVERY == 0:
                    reported = news
                    for camera, problem in problems.items():
                        self.intake.report(camera, problem)
                await asyncio.sleep(TICK)

    def _arrange(self, wanted: set[tuple[str, Path]], tasks: asyncio.TaskGroup) -> None:
        for key in self._watchers.keys() - wanted:
            self._watchers.pop(key)[1].cancel()
        for camera, folder in wanted - self._watchers.keys():
            watcher = FolderWatcher(camera, folder, self._data, self.intake, self._clock)
            self._watchers[camera, folder] = watcher, tasks.create_task(self._watch(watcher))

    async def _watch(self, watcher: FolderWatcher) -> None:
        while True:
            try:
                await watcher.run()
            except Exception as error:  # noqa: BLE001 - reported; the other cameras must go on
                self._errors.report("a watched folder", error)
                await asyncio.sleep(RETRY_SECONDS)
