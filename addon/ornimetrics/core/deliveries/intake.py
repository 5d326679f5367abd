"""Takes each delivered file once: sight examines it, and its visits are stored. Only recent ones are announced."""

import asyncio
import hashlib
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ornimetrics.core.days import Clock
from ornimetrics.core.deliveries.camera_clock import RECENT_SECONDS, CameraClocks
from ornimetrics.core.deliveries.stays import Stays
from ornimetrics.core.sense_process import SenseProcess
from ornimetrics.core.visit_store import VisitStore
from ornimetrics.core.visits import VisitService
from ornimetrics.errors import MediaError
from ornimetrics.journal import received
from ornimetrics.messages.delivery import DescribeFile, ExamineFiles, FileFacts
from ornimetrics.messages.sight import CameraReport, CapturedWindow, Clip, Motionless, NearMiss, Phase, Sighting

_LOGGER = logging.getLogger(__name__)
MAX_BYTES = 200_000_000  # of a file, or of all that is pushed at once
EXAMINE_TIMEOUT = 1800.0  # seconds


@dataclass(frozen=True)
class Delivered:
    path: Path
    digest: bytes
    facts: FileFacts


@dataclass(frozen=True)
class Receipt:
    visits: tuple[str, ...] = ()
    duplicate: bool = False
    announced: bool = False


class Intake:
    def __init__(self, sight: SenseProcess, store: VisitStore, visits: VisitService, data: Path, clock: Clock) -> None:
        self._sight, self._store, self._visits, self._clock = sight, store, visits, clock
        self.file_problems: dict[str, str] = {}  # by camera, until its next file is read
        self._reports: dict[str, CameraReport] = {}
        self._clocks = CameraClocks(data / "camera-clocks.json")
        self._stays: defaultdict[tuple[str, bool], Stays] = defaultdict(Stays)  # by camera, and whether announced
        self._late: set[str] = set()  # the cameras whose last file came too late for an alert
        self._unstored: set[tuple[str, bytes]] = set()  # taken while the disk failed
        # One recent and one old delivery at a time, so that a backlog holds up no alert.
        self._turns = {True: asyncio.Lock(), False: asyncio.Lock()}

    def has(self, camera: str, digest: bytes) -> bool:
        store = self._store
        return (camera, digest) in self._unstored or bool(
            store.attempt(lambda: received.has(store.journal, camera, digest))
        )

    def remember(self, camera: str, digests: Sequence[bytes]) -> None:
        """While visits wait for the disk, the journal is not told: after a restart their files are taken again."""
        store = self._store
        if store.failing or store.attempt(lambda: received.add(store.journal, camera, digests)) is None:
            self._unstored.update((camera, digest) for digest in digests)

    def report(self, camera: str, problem: str | None = None) -> None:
        """Tells health how the camera is. Having nothing to deliver is no fault."""
        last = self._reports.get(camera) or CameraReport(camera, 0, None)
        file_problem = self.file_problems.get(camera)
        self._sight.messages.send(replace(last, at=self._clock(), problem=problem, file_problem=file_problem))

    async def read(self, path: Path) -> Delivered:
        digest = await asyncio.to_thread(_digest, path)
        facts = await self._sight.ask(DescribeFile(path))
        assert isinstance(facts, FileFacts)
        return Delivered(path, digest, facts)

    def start_of(self, camera: str, facts: FileFacts, written: float, arrived: float | None) -> float:
        """By the file's own time, unless that is shown to be wrong. `arrived` is when it came, if that was seen."""
        ended = min(written, self._clock(), written if facts.taken is None else facts.taken + facts.seconds)
        ended += self._clocks.correction(camera, ended, min(written, self._clock()), arrived, is_photo=facts.is_photo)
        if arrived is not None:
            if (late := arrived - ended) <= RECENT_SECONDS:
                self._late.discard(camera)
            elif camera not in self._late:
                self._late.add(camera)
                advice = "so it raises no alert. If it is new, set the camera's clock and the station's time zone."
                _LOGGER.warning("A file from camera %s is dated %.0f minutes ago, %s", camera, late / 60, advice)
        return ended - facts.seconds

    def can_take(self, written: float) -> bool:
        """A file in a folder can wait for sight. If no alert hangs on it, it also waits for a disk that has failed."""
        return self._sight.running and (self.is_recent(written) or not self._store.failing)

    def is_recent(self, ended: float) -> bool:
        return self._clock() - ended <= RECENT_SECONDS

    async def take(self, camera: str, files: Sequence[Delivered], at: float, identity: bytes = b"") -> Receipt:
        """One clip, or a burst. Its visits' ids come from its `identity`, or else its content."""
        recent = self.is_recent(at + files[0].facts.seconds)
        async with self._turns[recent]:
            new = {file.digest: file.path for file in files if not self.has(camera, file.digest)}
            if not new:
                return Receipt(duplicate=True)
            request = ExamineFiles(camera, tuple(new.values()), files[0].facts.is_photo, at, recent)
            messages = await self._sight.ask(request, EXAMINE_TIMEOUT)
            assert isinstance(messages, tuple)
            self.file_problems.pop(camera, None)
            ids = _lasting_ids(messages, camera.encode() + (identity or b"".join(new)))
            ended = {ids[each.id]: each for each in messages if isinstance(each, Sighting)}
            earlier = self._stays[camera, recent].follow(ended, are_photos=request.are_photos)
            ids = {sights_id: earlier.get(visit, visit) for sights_id, visit in ids.items()}
            # One more photo adds nothing to a visit, but a clip does.
            repeated = set(earlier.values()) if request.are_photos else set()
            quiet = {ids[each.id] for each in ended.values() if not recent or self._was_told(ids[each.id], each)}
            for message in _renamed(messages, ids):
                if _visit_of(message) not in repeated:
                    self._pass_on(message, quiet, recent=recent)
            self.remember(camera, list(new))
            return Receipt(tuple(ids.values()), announced=recent)

    def _was_told(self, visit: str, sighting: Sighting) -> bool:
        """The rest of a stalled upload may show that "an animal" is a rat."""
        stored = self._store.get(visit)
        return stored is not None and (stored.corrected or stored.kind == sighting.answer.kind)

    def _pass_on(self, message: object, quiet: set[str], *, recent: bool) -> None:
        match message:
            case Sighting() if message.id in quiet:
                if message.phase is Phase.ENDED:
                    stored = self._store.get(message.id)  # it may have begun with a photo from after this clip
                    last_seen = max(message.last_seen, stored.started) if stored else message.last_seen
                    self._visits.record(replace(message, last_seen=last_seen), recent=recent)
            case _ if recent or isinstance(message, Clip | NearMiss):
                self._sight.messages.send(message)
        if isinstance(message, CameraReport):
            self._reports[message.camera] = replace(message, luma=None)


def _digest(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise MediaError(f"{path}: it is over {MAX_BYTES // 10**6} MB, which is the limit.")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()[:16]


def _lasting_ids(messages: Iterable[object], seed: bytes) -> dict[str, str]:
    """By sight's ids. A file that is taken again, after a power cut or as it has grown, gives the same visits."""
    visits = dict.fromkeys(each.id for each in messages if isinstance(each, Sighting))
    return {visit: hashlib.sha256(b"%d %b" % (rank, seed)).hexdigest()[:32] for rank, visit in enumerate(visits)}


def _visit_of(message: object) -> str | None:
    if isinstance(message, Clip | Motionless):
        return message.visit
    return message.id if isinstance(message, Sighting) else None


def _renamed(messages: Iterable[object], ids: dict[str, str]) -> Iterator[object]:
    for message in messages:
        match message:
            case Sighting():
                yield replace(message, id=ids[message.id])
            case Clip() | Motionless():
                yield replace(message, visit=ids[message.visit])
            case CapturedWindow():
                yield replace(message, animals=tuple((ids.get(visit, visit), box) for visit, box in message.animals))
            case _:
                yield message
