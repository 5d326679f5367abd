"""Decides which tracks are worth a network's time."""

from ornimetrics.kinds import Kind
from ornimetrics.sight.motion import Blob, Motion
from ornimetrics.sight.tracks import Track

SLOW_FRAMES = 0.45  # seconds apart; then there is no waiting for a second frame
LOOK_GAP = 0.35
LOOKS_A_FRAME = 3
# Motion that turns out to be nothing is paid for from a purse, so that a storm costs little.
PURSE, INCOME = 10.0, 0.3
FAINT, SALIENT = 4.0, 30.0  # the appeal that a full purse demands, and an empty one
PERSISTENT = 8  # frames; then even something fainter will do for a full purse
PEEK_SECONDS, PEEK_APPEAL = 1.0, 3.0
CHECK_SECONDS, STILL_CHECK_SECONDS = 3.0, 30.0


def appeal(track: Track) -> float:
    """What has come and stayed is far likelier to be an animal than what flickers."""
    return track.salience * (0.4 + 1.2 * track.steadiness**2) * (1 + 0.1 * min(track.calm_hits, 6))


class Attention:
    def __init__(self) -> None:
        self._purse = PURSE
        self._peeked = float("-inf")

    def earn(self, seconds: float) -> None:
        self._purse = min(self._purse + INCOME * seconds, PURSE)

    def waste(self) -> None:
        self._purse -= 1

    def choose(self, tracks: list[Track], motion: Motion, at: float, step: float, *, hurried: bool) -> list[Track]:
        slow = step >= SLOW_FRAMES
        present = [track for track in tracks if track.seen == at and at - track.looked >= LOOK_GAP]
        promising = [track for track in present if not track.visit and track.looks and not track.misses]
        demand = FAINT + (SALIENT - FAINT) * (1 - self._purse / PURSE) ** (3 if slow else 1.5)
        unknown = [
            track
            for track in _strangers(present, tracks)
            if track not in promising
            and (track.hits > 1 or slow)
            and self._purse > -PURSE / 2
            and (appeal(track) >= demand or (track.hits >= PERSISTENT and self._purse >= PURSE and appeal(track) > 1.5))
            and motion.is_news(Blob(track.box, appeal(track)))
        ]
        unknown.sort(key=lambda track: -appeal(track))
        known = [track for track in present if track.visit and _is_due(track, motion, at, hurried=hurried)]
        known.sort(key=lambda track: track.looked)
        return [*promising, *unknown[: 2 + slow], *known][: LOOKS_A_FRAME + slow]

    def peek(self, tracks: list[Track], at: float) -> Track | None:
        """Motion that has not earned a look still gets the detector now and then, which costs far less."""
        if 0 <= at - self._peeked < PEEK_SECONDS:
            return None
        waiting = [track for track in _strangers(tracks, tracks) if track.seen == at and track.looked < at - 1]
        best = max((track for track in waiting if track.hits > 2), key=appeal, default=None)
        if best is None or appeal(best) < PEEK_APPEAL:
            return None
        self._peeked = at
        return best


def _strangers(tracks: list[Track], everyone: list[Track]) -> list[Track]:
    """Leaves out known animals, and the tails, shadows and spilled seed beside them."""
    animals = [track.box for track in everyone if track.visit and track.moved]
    return [
        track
        for track in tracks
        if not track.visit
        and not any(track.box.area < box.area / 3 and track.box.intersection(box.grown(1.5)).area for box in animals)
    ]


def _is_due(track: Track, motion: Motion, at: float, *, hurried: bool) -> bool:
    visit, waited = track.visit, at - track.looked
    assert visit
    if track.misses or (visit.answer.kind is Kind.ANIMAL and visit.look_count < 6):
        return True
    if track.crowded or (visit.sparse and not track.is_unchanged(motion)):
        return waited >= CHECK_SECONDS / 3
    if track.is_unchanged(motion) and visit.look_count > 1:
        return waited >= min(STILL_CHECK_SECONDS, max(at - track.born - waited, CHECK_SECONDS / 2))
    if visit.settled or (hurried and visit.phase):
        return waited >= CHECK_SECONDS
    return waited >= min(LOOK_GAP * visit.look_count, 1.5)
