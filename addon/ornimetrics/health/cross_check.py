"""Checks each sense against the other: birds that one keeps finding, the other should find as it usually does."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal, TypeAlias

SenseName: TypeAlias = Literal["sight", "sound"]
Source: TypeAlias = tuple[SenseName, str]

HOUR = 3600
HISTORY_DAYS = 28
MIN_DAYS = 4  # on which the other source found birds in that hour
MIN_SHARE_OF_DAYS = 0.8  # of those, on which this one did too
MIN_HOURS = 4  # in which birds were expected and none came


@dataclass(frozen=True)
class BirdRecord:
    """A bird's visit or bout."""

    sense: SenseName
    source: str  # the camera's or microphone's id
    at: float
    guess: bool = False  # it shows that its source works, and not that birds are about


class CrossCheck:
    """Counts by hour since the epoch, so hours 24 apart are the same time of day in any zone."""

    def __init__(self) -> None:
        self._birds: defaultdict[Source, Counter[int]] = defaultdict(Counter)
        self._able: defaultdict[Source, dict[int, bool]] = defaultdict(dict)

    def add(self, bird: BirdRecord) -> None:
        self._birds[bird.sense, bird.source][int(bird.at // HOUR)] += not bird.guess

    def note_state(self, source: Source, now: float, *, able: bool) -> None:
        """Only an hour in which a source was always able to tell is held against it."""
        hour, hours = int(now // HOUR), self._able[source]
        if hour not in hours:
            for table in (hours, self._birds[source]):
                for old in [past for past in table if past < hour - 24 * HISTORY_DAYS]:
                    del table[old]
        hours[hour] = able and hours.get(hour, True)

    def misses_birds(self, source: Source, now: float) -> bool:
        own, present = self._birds[source], int(now // HOUR)
        last = max((hour for hour in own if hour <= present), default=present)
        empty = [hour for hour, able in self._able[source].items() if able and last < hour < present]
        if len(empty) < MIN_HOURS:
            return False
        return any(
            sum(_was_expected(hour, last, own, other) for hour in empty) >= MIN_HOURS
            for (sense, _), other in self._birds.items()
            if sense != source[0]
        )


def _was_expected(hour: int, last: int, own: Counter[int], other: Counter[int]) -> bool:
    """Whether the other source was about as busy as usual, at a time of day when both usually find birds."""
    days = [past for past in range(hour - 24 * HISTORY_DAYS, last + 1, 24) if other[past]]
    if len(days) < MIN_DAYS or sum(own[past] > 0 for past in days) < MIN_SHARE_OF_DAYS * len(days):
        return False
    return other[hour] >= sum(other[past] for past in days) / len(days) / 2
