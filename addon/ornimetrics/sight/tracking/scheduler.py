"""Decides which tracks are worth a network's time."""

import math
from collections import deque

from ornimetrics.kinds import Kind
from ornimetrics.sight import policy
from ornimetrics.sight.motion.blobs import Blob, Motion
from ornimetrics.sight.tracking.track import BEST_CROPS, Track
from ornimetrics.sight.tracking.turn import Turn

BACK_OFF = 0.2  # of an animal's stay so far, that it may wait for its next crop
BESIDE_AN_ANIMAL = 0.25  # share of its priority that is left to what may be a tail, a shadow or spilled seed
MIN_FRAMES_TO_DETECT = 3  # that motion must have lasted, to get the detector alone


class Scheduler:
    """A token bucket pays for crops of what proves to be nothing. The emptier it is, the more it asks of motion."""

    def __init__(self) -> None:
        self._tokens = policy.TOKENS
        self._detected = -math.inf
        self._detected_for: deque[str] = deque(maxlen=policy.CROPS_A_FRAME)

    def refill(self, seconds: float) -> None:
        self._tokens = min(self._tokens + policy.TOKENS_A_SECOND * seconds, policy.TOKENS)

    def charge(self, crops: int) -> None:
        self._tokens = max(self._tokens - crops, -1)

    def choose(self, tracks: list[Track], motion: Motion, turn: Turn) -> list[Track]:
        at, slow, hurried = turn.at, turn.slow, turn.pair.hurried
        ready = [track for track in tracks if track.seen == at and at - track.checked >= policy.CROP_SECONDS]
        crops = policy.CROPS_A_FRAME + 1 if slow else policy.CROPS_A_FRAME
        spent = 1 - self._tokens / policy.TOKENS
        least = policy.MIN_PRIORITY + (policy.MAX_PRIORITY - policy.MIN_PRIORITY) * spent**2
        unknown = [
            track
            for track in ready
            if not (track.is_animal or track.is_promising)
            and (track.frames > 1 or slow)
            and self._tokens > 0
            and _priority(track, tracks) >= least
            and motion.is_news(track.box, track.priority)
        ]
        animals = [
            track
            for track in ready
            if track.is_animal and at - track.checked >= _wait(track, motion, at, hurried=hurried)
        ]
        # One that was there from the start, or is the colour of the ground, may show no blob and not have left.
        lost = [
            track for track in tracks if track.is_animal and track.checked <= track.seen <= at - policy.CROP_SECONDS
        ]
        return [
            *(track for track in ready if track.is_promising),
            *sorted(unknown, key=lambda track: -_priority(track, tracks))[: crops - 1],
            *sorted(animals, key=lambda track: track.checked),
            *([] if hurried else lost),
        ][:crops]

    def choose_to_detect(self, tracks: list[Track], turn: Turn) -> Track | None:
        """Motion that has earned no crop still gets the detector now and then, which costs far less."""
        at = turn.at
        if turn.pair.hurried or turn.pair.photo or at - self._detected < policy.DETECT_ONLY_SECONDS:
            return None
        waiting = (
            track
            for track in tracks
            if not track.is_animal and track.seen == at and track.frames >= MIN_FRAMES_TO_DETECT
        )
        waiting = (track for track in waiting if at - track.checked >= policy.DETECT_ONLY_SECONDS)
        waiting = (track for track in waiting if track.priority >= policy.MIN_PRIORITY / 2)
        # In turn, so that one restless bush does not take them all.
        best = max(waiting, key=lambda track: (track.id not in self._detected_for, track.priority), default=None)
        if best:
            self._detected = at
            self._detected_for.append(best.id)
        return best


def is_noteworthy(blob: Blob) -> bool:
    """Less than this, such as a camera's ticking clock, gets no network's time unless it stays."""
    return blob.salience >= policy.MIN_PRIORITY / 2


def wants_more_crops(track: Track) -> bool:
    """Whether its answer is likely to be bettered by the next one."""
    answer = track.answer
    if answer.kind is Kind.BIRD:
        return not answer.strong and track.crops < BEST_CROPS
    return answer.kind is Kind.ANIMAL


def _priority(track: Track, tracks: list[Track]) -> float:
    animals = (other.box for other in tracks if other.is_animal and other.moved)
    beside = any(track.box.size < box.size / 2 and track.box.gap(box) < 1 for box in animals)
    return track.priority * (BESIDE_AN_ANIMAL if beside else 1)


def _wait(track: Track, motion: Motion, at: float, *, hurried: bool) -> float:
    """Seconds between an animal's crops."""
    stay, unsure = at - track.born, track.answer.kind is Kind.ANIMAL
    if track.misses or (unsure and track.crops < policy.MAX_TRIES):
        return 0
    if track.doubtful:
        return min(stay * BACK_OFF, 1)
    if track.is_unchanged(motion) and track.crops > 1:
        return min(max(stay / 2, policy.CHECK_SECONDS / 2), policy.STILL_CHECK_SECONDS)
    if wants_more_crops(track) and (unsure or not hurried):
        return min(stay * BACK_OFF, policy.CHECK_SECONDS / 2)
    return policy.CHECK_SECONDS
