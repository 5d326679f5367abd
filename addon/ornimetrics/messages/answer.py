"""What a sense believes a visitor to be."""

from dataclasses import dataclass

from ornimetrics.kinds import Kind


@dataclass(frozen=True)
class Candidate:
    species: str
    confidence: float


@dataclass(frozen=True)
class Answer:
    kind: Kind  # anything but ANIMAL is sure
    confidence: float  # in the species if there is one, else in the group, else in the kind
    species: str | None = None
    group: str | None = None  # "chickadee", when look-alikes cannot be told apart
    detail: str | None = None  # sex or age, from models that know it
    candidates: tuple[Candidate, ...] = ()  # up to three, best first
    unusual: bool = False  # out of range for the place and week
    strong: bool = False  # enough evidence for a first record without the user's word
    reasons: tuple[str, ...] = ()  # why, in plain sentences
    certainty: str | None = None  # of a species heard, in a word: low, moderate or confident
    guess: str | None = None  # in place of a species under the least confidence; the core moves it here
    blocked: str | None = None  # in place of a species on the block list; never shown

    @property
    def likeliest(self) -> str | None:
        """The species whose habits the welfare checks go by, named or not."""
        return self.blocked or (self.candidates[0].species if self.candidates else None)
