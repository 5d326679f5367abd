"""The station's visits, wherever they are, on a disk that may fail."""

import logging
import tempfile
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from ornimetrics.core.internal_errors import InternalErrors
from ornimetrics.journal import kept_clips, reading, writing
from ornimetrics.journal.database import JOURNAL_ERRORS, is_damage, is_storage_fault
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.visit import Visit, files_of
from ornimetrics.messages.sight import Clip, Sighting
from ornimetrics.messages.sound import Bout
from ornimetrics.settings.model import Settings

_LOGGER = logging.getLogger(__name__)
Result = TypeVar("Result")
MAX_UNSAVED, MAX_STRIPPED = 100, 10_000  # visits that wait with their files, and older ones without
MAX_UNSAVED_CLIP_BYTES = 100_000_000
SAVED_AT_ONCE = 200


class VisitStore:
    """The real journal, a temporary one for the sample camera, and visits that wait in memory for the disk."""

    def __init__(self, data: Path, errors: InternalErrors, settings: Callable[[], Settings]) -> None:
        self._errors, self._settings = errors, settings
        self.journal = Journal(data)
        self.samples: Journal | None = None
        self._sample_folder: tempfile.TemporaryDirectory[str] | None = None
        self._unsaved: dict[str, tuple[Sighting | Bout, bool]] = {}
        self._stripped: dict[str, tuple[Sighting | Bout, bool]] = {}
        self._unsaved_clips: list[Clip] = []  # those that came while the journal was being recovered
        self._failure: str | None = None
        self._failures, self._failed_this_round = 0, False
        self._retries = 0
        self._cache: dict[Hashable, Any] = {}
        self._cache_version: Hashable = None
        self._report_unopened()
        self.attempt(lambda: writing.close_open_visits(self.journal))
        self.attempt(self.journal.media.drop_empty_files)
        self.attempt(lambda: kept_clips.put_back(self.journal))
        self.attempt(self.journal.media.drop_missing_clips)

    @property
    def problem(self) -> str | None:
        """What is wrong with the disk."""
        unopened = self.journal.failure
        cause = self._failure or (unopened if unopened and is_storage_fault(unopened) else None)
        return f"Visits cannot be stored: {cause}. Alerts go on." if cause else None

    @property
    def failing(self) -> bool:
        """Whether visits go unstored, for any cause."""
        return bool(self._failure or self.journal.failure or self._unsaved)

    @property
    def journals(self) -> list[Journal]:
        return [self.journal, self.samples] if self.samples else [self.journal]

    @property
    def version(self) -> Hashable:
        """Differs whenever a query may give another result: after a write, and when a failed disk is tried again."""
        return self._retries, *(journal.version for journal in self.journals)

    def attempt(self, work: Callable[[], Result]) -> Result | None:
        """Does journal work whose failure must not stop the caller. The failure is reported."""
        try:
            return work()
        except JOURNAL_ERRORS as error:
            self.failed(error)
            return None

    def failed(self, error: Exception) -> None:
        """A fault of the disk becomes the `problem`, and a mistake in a statement an internal error."""
        if not is_storage_fault(error):
            self._errors.report("the journal", error)
            return
        if is_damage(error):
            self.journal.give_up("damaged")
            return
        cause = (getattr(error, "strerror", None) or str(error)).lower()
        if cause != self._failure:
            _LOGGER.error("The journal cannot be used: %s. Alerts go on.", cause)
        self._failure, self._failures, self._failed_this_round = cause, self._failures + 1, True

    def cached(self, key: Hashable, query: Callable[[], Result]) -> Result | None:
        """The query's result, remembered while `version` holds. None if the disk fails; a mistake in it is raised."""
        if self._cache_version != self.version:
            self._cache, self._cache_version = {}, self.version
        if key not in self._cache:
            try:
                self._cache[key] = None if self.journal.failure else query()
            except JOURNAL_ERRORS as error:
                if not is_storage_fault(error):
                    raise
                self._cache[key] = None
                self.failed(error)
        result: Result | None = self._cache[key]
        return result

    def save(self, message: Sighting | Bout, *, test: bool = False) -> bool:
        """Never fails. Returns whether the visit is its species' first record."""
        self._stripped.pop(message.id, None)
        self._unsaved[message.id] = message, test
        first = self._write(message, test=test)
        if first is not None:
            del self._unsaved[message.id]
        elif len(self._unsaved) > MAX_UNSAVED:
            self._strip_oldest()
        return bool(first)

    def save_clip(self, clip: Clip) -> None:
        self.attempt(lambda: writing.save_clip(self.journal_of(clip.visit), clip))
        if self.journal.failure:
            self._unsaved_clips.append(clip)
            while sum(len(one.mp4 or b"") for one in self._unsaved_clips) > MAX_UNSAVED_CLIP_BYTES:
                del self._unsaved_clips[0]

    def journal_of(self, visit: str) -> Journal:
        return self.samples if self.samples and reading.get(self.samples, visit) else self.journal

    def get(self, visit: str) -> Visit | None:
        if visit in self._unsaved:
            message, test = self._unsaved[visit]
            return Visit.from_message(message, test=test)
        return self.attempt(lambda: reading.get(self.journal_of(visit), visit))

    def read(self, visit: str, role: str) -> bytes | None:
        if visit in self._unsaved:
            return files_of(self._unsaved[visit][0]).get(role)
        return self.attempt(lambda: self.journal_of(visit).media.read(visit, role))

    def crops(self, visit: str) -> tuple[bytes, ...]:
        """As JPEGs, best first."""
        jpegs: list[bytes] = []
        while jpeg := self.read(visit, f"crop-{len(jpegs)}"):
            jpegs.append(jpeg)
        return tuple(jpegs)

    def find(self, wanted: reading.VisitFilter, limit: int) -> list[Visit]:
        """Newest first, with samples."""
        found = [visit for journal in self.journals for visit in reading.find(journal, wanted, limit)]
        return sorted(found, key=lambda visit: (visit.started, visit.id), reverse=True)[:limit]

    def sources(self) -> list[str]:
        """The ids of the cameras and microphones that have visits."""
        return self.attempt(lambda: reading.sources(self.journal)) or []

    def unsaved(self) -> list[Visit]:
        return [Visit.from_message(message, test=test) for message, test in self._unsaved.values()]

    def reopen(self) -> None:
        """Begins a round of upkeep. The `problem` clears if nothing fails from here to the end of `retry`."""
        self._failed_this_round = False
        if self.journal.failure:
            self.journal.reopen()
            self._report_unopened()

    def retry(self) -> list[str]:
        """Tries again what could not be stored. Returns the visits that became first records."""
        if self._failure:
            self._retries += 1
        firsts = []
        for waiting in (self._stripped, self._unsaved):
            for visit, (message, test) in list(islice(waiting.items(), SAVED_AT_ONCE)):
                failures_before = self._failures
                first = self._write(message, test=test)
                if self._failures > failures_before or self.journal.failure:
                    break
                if first is not None:  # else it has met an internal error, which must not hold back the others
                    del waiting[visit]
                if first:
                    firsts.append(visit)
        if not self.journal.failure:
            clips, self._unsaved_clips = self._unsaved_clips, []
            for clip in clips:
                self.save_clip(clip)
        if not self._failed_this_round:
            self._failure = None
        return firsts

    def close(self) -> None:
        for journal in self.journals:
            journal.close()
        if self._sample_folder:
            self._sample_folder.cleanup()

    def _write(self, message: Sighting | Bout, *, test: bool) -> bool | None:
        """Whether the visit is a first record, or None if it could not be stored."""
        save = partial(writing.save, message=message, test=test, keeps_people=self._settings().privacy.keep_people)
        if isinstance(message, Sighting) and message.sample:
            return None if self.attempt(lambda: save(self._sample_journal())) is None else False
        return None if self.journal.failure else self.attempt(lambda: save(self.journal))

    def _report_unopened(self) -> None:
        if self.journal.failure and not is_storage_fault(self.journal.failure):
            self._errors.report("the journal", self.journal.failure)

    def _strip_oldest(self) -> None:
        message, test = self._unsaved.pop(next(iter(self._unsaved)))
        if isinstance(message, Bout):
            message = replace(message, recording=b"", spectrogram=b"", features=message.features[:0].copy())
        else:
            message = replace(message, picture=None, frame=None, crops=(), path=())
        self._stripped[message.id] = message, test
        if len(self._stripped) > MAX_STRIPPED:
            del self._stripped[next(iter(self._stripped))]

    def _sample_journal(self) -> Journal:
        if self.samples is None:
            self._sample_folder = tempfile.TemporaryDirectory(prefix="ornimetrics-samples-")
            self.samples = Journal(Path(self._sample_folder.name), sample=True)
        return self.samples
