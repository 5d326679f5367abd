"""Runs the page's imports, and notices those that the command makes."""

import asyncio
import json
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ornimetrics.core.signals import Signal
from ornimetrics.core.visit_store import VisitStore
from ornimetrics.journal import imports
from ornimetrics.settings.model import Settings

FOLDER = "import"  # of the uploaded files, in the data folder


class ImportService:
    """The work is `ornimetrics import`, in a process of its own, so that it takes no time from alerts."""

    def __init__(self, data: Path, visit_store: VisitStore, settings: Callable[[], Settings]) -> None:
        self._data, self._store, self._settings = data, visit_store, settings
        self.folder = data / FOLDER
        self.changed: Signal[None] = Signal()
        self.reports: list[dict[str, Any]] = []  # of the last run
        self.error: str | None = None
        self._task: asyncio.Task[None] | None = None
        self._seen = self._store.attempt(lambda: imports.listed(self._store.journal))

    @property
    def running(self) -> bool:
        return bool(self._task and not self._task.done())

    def poll(self) -> None:
        now = self._store.attempt(lambda: imports.listed(self._store.journal))
        if now is not None and now != self._seen:
            self._seen = now
            self._store.journal.outside_changes += 1
            self.changed.send(None)

    def start(self, arguments: Sequence[str]) -> None:
        self.reports, self.error = [], None
        self._task = asyncio.create_task(self._run(arguments))

    async def clear_uploads(self) -> None:
        await asyncio.to_thread(shutil.rmtree, self.folder, ignore_errors=True)

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self, arguments: Sequence[str]) -> None:
        options = ("--json", "--data", str(self._data), "--time-zone", self._settings().time_zone)
        try:
            output, errors, status = await _command("import", *options, *arguments)
            self.reports = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
            if status:
                self.error = errors.rpartition("\n")[2] or "The import was ended before it had finished."
        except OSError as error:
            self.error = f"The import could not start: {error.strerror}."
        finally:
            await self.clear_uploads()
        self.poll()


async def _command(*arguments: str) -> tuple[str, str, int | None]:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "ornimetrics", *arguments, stdout=pipe, stderr=pipe
    )
    try:
        output, errors = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    return output.decode(errors="replace"), errors.decode(errors="replace").strip(), process.returncode
