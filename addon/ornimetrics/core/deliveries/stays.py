"""Finds the animal that an earlier file has shown: a slow burst's next photo, or a photo and a clip of one stay."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

from ornimetrics.messages.answer import Answer
from ornimetrics.messages.delivery import BURST_SECONDS
from ornimetrics.messages.sight import Sighting

REMEMBERED = 64


@dataclass(eq=False)
class _Stay:
    visit: str
    answer: Answer
    started: float
    last_seen: float
    in_clip: str | None  # the id that the clip which shows it would give it

    def goes_on_in(self, sighting: Sighting, in_clip: str | None) -> bool:
        answer, gap = sighting.answer, max(sighting.started - self.last_seen, self.started - sighting.last_seen)
        if answer.kind is not self.answer.kind or gap > BURST_SECONDS:
            return False
        if in_clip is None:
            return answer.species in {None, self.answer.species}
        # A visit holds one clip, so a second would be lost.
        return answer.species == self.answer.species and self.in_clip in {None, in_clip}


class Stays:
    """One camera's latest visits."""

    def __init__(self) -> None:
        self._stays: deque[_Stay] = deque(maxlen=REMEMBERED)

    def follow(self, ended: Mapping[str, Sighting], *, are_photos: bool) -> dict[str, str]:
        """Takes a delivery's visits by their ids. For each that goes on from an earlier visit, gives that one's id."""
        earlier, found = list(self._stays), {}
        for visit, sighting in ended.items():
            in_clip = None if are_photos else visit
            if stay := next((one for one in reversed(earlier) if one.goes_on_in(sighting, in_clip)), None):
                earlier.remove(stay)  # two animals in one file are two
                found[visit] = stay.visit
                stay.started = min(stay.started, sighting.started)
                stay.last_seen = max(stay.last_seen, sighting.last_seen)
                stay.in_clip = stay.in_clip or in_clip
            else:
                self._stays.append(_Stay(visit, sighting.answer, sighting.started, sighting.last_seen, in_clip))
        return found
