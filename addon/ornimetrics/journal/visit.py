"""A visit, as the journal holds it."""

import json
import sqlite3
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal, Self
from zoneinfo import ZoneInfo

from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer, Candidate
from ornimetrics.messages.sense import NOTHING
from ornimetrics.messages.sight import Phase, Sighting
from ornimetrics.messages.sound import Bout
from ornimetrics.settings.model import Privacy, Settings
from ornimetrics.taxonomy.groups import label_of
from ornimetrics.taxonomy.names import common_name, label

ABSENCE_DAYS = 30


@dataclass(frozen=True)
class Visit:
    id: str
    sense: Literal["sight", "sound"]
    source: str
    started: float
    last_seen: float
    open: bool
    kind: str  # a Kind, or NOTHING; like `species`, it follows corrections
    species: str | None
    answer: Answer  # the sense's own
    media: frozenset[str]  # the roles of its files
    vouched: bool = False
    corrected: bool = False
    first_record: bool = False
    favourite: bool = False
    test: bool = False
    sample: bool = False
    review: str | None = None
    individual: int | None = None
    individual_name: str | None = None
    withheld: str | None = None
    correction: int | None = None  # the batch that last corrected or confirmed it
    looks_fine: bool = False  # the user has dismissed its welfare flag
    imported: int | None = None  # the import's id
    previous: float | None = None  # when the visit before it began, of a species on the life list

    @classmethod
    def from_message(cls, message: Sighting | Bout, *, test: bool = False) -> Self:
        answer = message.answer
        # A name given on arrival may yet be withdrawn, so it is neither shown nor counted.
        arriving = isinstance(message, Sighting) and message.phase is Phase.ARRIVED
        # Only wild birds have a species, so that a hen reaches neither the life list nor eBird.
        species = answer.species if answer.kind is Kind.BIRD and not arriving else None
        common: dict[str, Any] = {
            "id": message.id,
            "started": message.started,
            "kind": answer.kind.value,
            "species": species,
            "answer": answer,
            "media": frozenset(files_of(message)),
            "vouched": bool(answer.strong and species),
            "test": test,
        }
        if isinstance(message, Bout):
            withheld = "It may hold speech." if message.recording is None else None
            if answer.guess:  # by ear, not even the bird is sure, so nothing is counted
                common["kind"] = NOTHING
            return cls(
                sense="sound",
                source=message.microphone,
                last_seen=message.ended,
                open=False,
                withheld=withheld,
                **common,
            )
        return cls(
            sense="sight",
            source=message.camera,
            last_seen=message.last_seen,
            open=message.phase is not Phase.ENDED,
            sample=message.sample,
            **common,
        )

    @classmethod
    def from_row(cls, row: sqlite3.Row | dict[str, Any], *, sample: bool) -> Self:
        plain = ("id", "sense", "source", "started", "last_seen", "kind", "species", "review", "individual", "withheld")
        derived = ("individual_name", "previous", "correction")
        flags = ("open", "vouched", "corrected", "first_record", "favourite", "test")
        fields: dict[str, Any] = {key: row[key] for key in plain + derived} | {key: bool(row[key]) for key in flags}
        fields["imported"] = dict(row).get("imported")  # format 1 has none
        fields["looks_fine"] = bool(dict(row).get("looks_fine"))
        return cls(
            answer=read_answer(row["answer"]), media=frozenset(json.loads(row["media"])), sample=sample, **fields
        )

    def is_private(self, privacy: Privacy) -> bool:
        """A visit that is corrected to a person keeps its files for a while, for the undo."""
        return self.kind == Kind.PERSON and not (privacy.keep_people if self.sense == "sight" else privacy.keep_speech)

    def shown_media(self, privacy: Privacy) -> frozenset[str]:
        return frozenset() if self.is_private(privacy) else self.media

    def is_first_of_year(self, zone: str) -> bool:
        if self.previous is None:
            return self.first_record
        before, now = (datetime.fromtimestamp(moment, ZoneInfo(zone)).year for moment in (self.previous, self.started))
        return before < now

    @property
    def back_after_days(self) -> int | None:
        """For how long its species had been away, if that was an absence."""
        days = 0 if self.previous is None else int((self.started - self.previous) // 86400)
        return days if days >= ABSENCE_DAYS else None

    @property
    def common_name(self) -> str | None:
        return common_name(self.species) if self.species else None

    @property
    def guess(self) -> str | None:
        """The species that the sense was not sure enough of, until the user says what it was."""
        return None if self.corrected or self.open else self.answer.guess

    def label(self, settings: Settings) -> str:
        """The most that can be said of it."""
        if self.guess and self.kind == NOTHING:
            return f"{label(Kind.BIRD, self.guess, settings.language)}?"
        if self.corrected or self.species or not self.answer.group:
            return label(self.kind, self.species, settings.language)
        return label_of(self.answer, settings)


def files_of(message: Sighting | Bout) -> dict[str, bytes]:
    if isinstance(message, Bout):
        files = {"recording": message.recording, "spectrogram": message.spectrogram}
    else:
        files = {"picture": message.picture, "frame": message.frame}
        files |= {f"crop-{rank}": crop.jpeg for rank, crop in enumerate(message.crops)}
    return {role: content for role, content in files.items() if content}


def write_answer(answer: Answer) -> str:
    return json.dumps(asdict(answer), separators=(",", ":"), default=lambda scalar: scalar.item())


def read_answer(text: str) -> Answer:
    fields = json.loads(text)
    fields["kind"], fields["reasons"] = Kind(fields["kind"]), tuple(fields["reasons"])
    fields["candidates"] = tuple(Candidate(**candidate) for candidate in fields["candidates"])
    return Answer(**fields)
