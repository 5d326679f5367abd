"""Each sense is the other's witness: birds that one keeps finding, the other should find as it usually does."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal, TypeAlias

SenseName: TypeAlias = Literal["sight", "sound"]
Source: TypeAlias = tuple[SenseName, str]

HOUR = 3600
HISTORY_DAYS = 28
ENOUGH_DAYS, USUALLY, ENOUGH_HOURS = 4, 0.8, 4


@dataclass(frozen=True)
class Encounter:
    """A bird's visit or bout."""

    sense: SenseName
    source: str  # the camera's or microphone's id
    at: float


class Witness:
    """Counts by hour since the epoch, so hours 24 apart are the same time of day in any zone."""

    def __init__(self) -> None:
        self._birds: defaultdict[Source, Counter[int]] = defaultdict(Counter)
        self._able: defaultdict[Source, dict[int, bool]] = defaultdict(dict)

    def add(self, encounter: Encounter) -> None:
        self._birds[encounter.sense, encounter.source][int(encounter.at // HOUR)] += 1

    def attend(self, source: Source, now: float, *, able: bool) -> None:
        """Only an hour in which a source was always able to tell is held against it."""
        hour, hours = int(now // HOUR), self._able[source]
        if hour not in hours:
            for table in (hours, self._birds[source]):
                for old in [past for past in table if past < hour - 24 * HISTORY_DAYS]:
                    del table[old]
        hours[hour] = able and hours.get(hour, True)

    def doubts(self, source: Source, now: float) -> bool:
        own, present = self._birds[source], int(now // HOUR)
        last = max((hour for hour in own if hour <= present), default=present)
        empty = [hour for hour, able in self._able[source].items() if able and last < hour < present]
        if len(empty) < ENOUGH_HOURS:
            return False
        return any(
            sum(_was_expected(hour, last, own, other) for hour in empty) >= ENOUGH_HOURS
            for (sense, _), other in self._birds.items()
            if sense != source[0]
        )


def _was_expected(hour: int, last: int, own: Counter[int], other: Counter[int]) -> bool:
    """Whether the witness was about as busy as usual, at a time of day when both usually find birds."""
    days = [past for past in range(hour - 24 * HISTORY_DAYS, last + 1, 24) if other[past]]
    if len(days) < ENOUGH_DAYS or sum(own[past] > 0 for past in days) < USUALLY * len(days):
        return False
    return other[hour] >= sum(other[past] for past in days) / len(days) / 2
