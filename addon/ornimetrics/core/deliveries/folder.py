"""Watches one camera's folder, and hands over each file once it is whole, the newest first."""

import asyncio
import logging
import os
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ornimetrics.capture.files import is_photo
from ornimetrics.core.days import Clock
from ornimetrics.core.deliveries.intake import Delivered, Intake
from ornimetrics.core.deliveries.listing import Entry, list_media
from ornimetrics.core.sense_process import SenseDownError
from ornimetrics.errors import MediaError, ModelError, OrnimetricsError
from ornimetrics.messages.delivery import BURST_SECONDS, MAX_BURST

_LOGGER = logging.getLogger(__name__)
# Times are in seconds.
SCAN_SECONDS, SCAN_SHARE = 2.0, 0.05  # between listings; and the most of the time that listing may take
SETTLE_SECONDS = 3.0  # that a file must keep its size
BURST_WAIT = 15.0  # that a whole file waits for those that are still coming
HUNG_SECONDS = 120.0
RETRY_SECONDS, MAX_TRIES = 10.0, 3
START_BYTES = 65536


class FolderWatcher:
    """It polls, since a network share tells nobody of its changes."""

    def __init__(self, camera: str, folder: Path, data: Path, intake: Intake, clock: Clock) -> None:
        self._camera, self._folder, self._data, self._intake, self._clock = camera, folder, data, intake, clock
        self._problem: str | None = None
        self._listing_since: float | None = None
        self._listed: set[Entry] | None = None
        self._waiting: dict[Entry, tuple[float, float | None]] = {}  # since when; its arrival, if that was seen
        self._whole: list[Entry] = []  # the newest last
        self._tries: Counter[Entry] = Counter()

    @property
    def problem(self) -> str | None:
        if self._listing_since and time.monotonic() - self._listing_since > HUNG_SECONDS:
            return f"{self._folder} does not answer."
        return self._problem

    async def run(self) -> None:
        """Until it is cancelled."""
        while True:
            began = time.monotonic()
            await self._scan()
            due = began + max(SCAN_SECONDS, (time.monotonic() - began) / SCAN_SHARE)
            while self._whole and self._intake.can_take(self._whole[-1].modified):
                await self._take_newest()
                if time.monotonic() >= due:
                    break
            await asyncio.sleep(max(due - time.monotonic(), 0))

    async def _scan(self) -> None:
        self._listing_since = began = time.monotonic()
        try:
            listed = await asyncio.to_thread(list_media, self._folder, self._data)
        except MediaError as error:
            self._problem, self._whole = str(error), []
            return
        finally:
            self._listing_since = None
        self._problem, now = None, time.monotonic()
        arrived = None if self._listed is None else self._clock()
        self._waiting = {entry: times for entry, times in self._waiting.items() if entry in listed}
        for entry in listed - (self._listed or set()):
            if not self._intake.has(self._camera, entry.digest):
                self._waiting[entry] = now, arrived
            await asyncio.sleep(0)  # the first listing may be of years
        self._listed = listed
        ages = {entry: began - since for entry, (since, _) in self._waiting.items()}
        wait = BURST_WAIT if any(age < SETTLE_SECONDS for age in ages.values()) else SETTLE_SECONDS
        self._whole = sorted((entry for entry in ages if ages[entry] >= wait), key=lambda one: (one.modified, one.name))

    async def _take_newest(self) -> None:
        entries = [self._whole.pop()]
        while self._whole and len(entries) < MAX_BURST and _may_be_one_burst(self._whole[-1], entries[0]):
            entries.insert(0, self._whole.pop())
        try:
            for burst in reversed(await self._bursts(entries)):
                await self._take(burst)
        except ModelError:  # health says so already
            await asyncio.sleep(RETRY_SECONDS)
        except OrnimetricsError as error:
            # The file may be what has stopped sight, and must not do so for ever.
            self._tries.update(entries)
            for entry in entries:
                if self._tries[entry] >= MAX_TRIES and entry in self._waiting:
                    self._give_up(entry, f"{entry.name}: {error}", for_good=False)
            if isinstance(error, SenseDownError):
                await asyncio.sleep(RETRY_SECONDS)

    async def _bursts(self, entries: Sequence[Entry]) -> list[list[tuple[float, Entry, Delivered]]]:
        """Each file with its start, in order of that."""
        files = []
        for entry in entries:
            try:
                file = await self._intake.read(self._folder / entry.name)
            except MediaError as error:
                self._give_up(entry, str(error))
            except OSError as error:
                self._give_up(entry, f"{entry.name}: {str(error.strerror).lower()}.", for_good=False)
            else:
                start = self._intake.start_of(self._camera, file.facts, entry.modified, self._waiting[entry][1])
                files.append((start, entry, file))
        bursts: list[list[tuple[float, Entry, Delivered]]] = []
        for each in sorted(files, key=lambda each: each[0]):
            if not bursts or each[0] - bursts[-1][-1][0] > BURST_SECONDS:
                bursts.append([])
            bursts[-1].append(each)
        return bursts

    async def _take(self, burst: Sequence[tuple[float, Entry, Delivered]]) -> None:
        start, entry, first = burst[0]
        try:
            # An upload that stalled is read as far as it goes, and again when it has grown.
            identity = b"" if first.facts.is_photo else await asyncio.to_thread(_name_and_start, first.path)
            await self._intake.take(self._camera, [file for _, _, file in burst], start, identity)
        except OSError as error:
            self._give_up(entry, f"{entry.name}: {str(error.strerror).lower()}.", for_good=False)
        except MediaError as error:
            bad = next((each for each in burst if str(error).startswith(f"{each[2].path}:")), None)
            if bad is None:
                raise
            if others := [each for each in burst if each is not bad]:
                await self._take(others)
            self._give_up(bad[1], str(error))
        else:
            self._intake.remember(self._camera, [entry.digest for _, entry, _ in burst])
            for _, entry, _ in burst:
                del self._waiting[entry]

    def _give_up(self, entry: Entry, why: str, *, for_good: bool = True) -> None:
        """It is tried again if it changes; and unless it is given up `for_good`, at the next start."""
        why = os.fsencode(why).decode(errors="replace")
        _LOGGER.warning("A file of camera %s is passed over. %s", self._camera, why)
        self._intake.file_problems[self._camera] = why
        del self._waiting[entry]
        self._tries.pop(entry, None)
        if for_good:
            self._intake.remember(self._camera, [entry.digest])


def _may_be_one_burst(earlier: Entry, later: Entry) -> bool:
    one, other = Path(earlier.name), Path(later.name)
    close = later.modified - earlier.modified <= BURST_WAIT
    return close and is_photo(one) and is_photo(other) and one.parent == other.parent


def _name_and_start(path: Path) -> bytes:
    with path.open("rb") as file:
        return os.fsencode(path) + file.read(START_BYTES)
