"""Decides which tracks are worth a network's time."""

from ornimetrics.kinds import Kind
from ornimetrics.sight.motion import Blob, Motion
from ornimetrics.sight.tracks import Track

SLOW_FRAMES = 0.45  # seconds apart; then there is no waiting for a second frame
LOOK_GAP = 0.35
LOOKS_A_FRAME = 3
# Motion that turns out to be nothing is paid for from a purse, so that a storm costs little.
PURSE, INCOME = 10.0, 0.6
SALIENT = 14.0  # anything less may use only the top half of the purse
FAINT, PERSISTENT = 5.0, 8  # less salience than the first is looked at only after that many frames
CHECK_SECONDS, STILL_CHECK_SECONDS = 3.0, 30.0


class Attention:
    def __init__(self) -> None:
        self._purse = PURSE

    def earn(self, seconds: float) -> None:
        self._purse = min(self._purse + INCOME * seconds, PURSE)

    def waste(self) -> None:
        self._purse -= 1

    def choose(self, tracks: list[Track], motion: Motion, at: float, step: float, *, hurried: bool) -> list[Track]:
        present = [track for track in tracks if track.seen == at and at - track.looked >= LOOK_GAP]
        promising = [track for track in present if not track.visit and track.looks and not track.misses]
        unknown = [
            track
            for track in present
            if not track.visit
            and track not in promising
            and (track.hits > 1 or step >= SLOW_FRAMES)
            and (track.salience >= FAINT or track.hits >= PERSISTENT)
            and not any(_is_scrap(track, other) for other in present if other.visit)
            and motion.is_news(Blob(track.box, track.salience))
            and self._purse >= (1 if track.salience >= SALIENT else PURSE / 2)
        ]
        unknown.sort(key=lambda track: -track.salience * min(track.hits, 6))
        known = [track for track in present if track.visit and _is_due(track, motion, at, hurried=hurried)]
        known.sort(key=lambda track: track.looked)
        return [*promising, *unknown[: 2 + (step >= SLOW_FRAMES)], *known][: LOOKS_A_FRAME + (step >= SLOW_FRAMES)]


def _is_scrap(track: Track, animal: Track) -> bool:
    """A tail, a shadow or spilled seed beside a known animal."""
    return track.box.area < animal.box.area / 3 and bool(track.box.intersection(animal.box.grown(1.5)).area)


def _is_due(track: Track, motion: Motion, at: float, *, hurried: bool) -> bool:
    visit, waited = track.visit, at - track.looked
    assert visit
    if track.misses or (visit.answer.kind is Kind.ANIMAL and visit.look_count < 4):
        return True
    if track.crowded:
        return waited >= CHECK_SECONDS / 3
    if track.is_unchanged(motion) and visit.look_count > 1:
        return waited >= STILL_CHECK_SECONDS
    if visit.settled or (hurried and visit.phase):
        return waited >= CHECK_SECONDS
    return waited >= min(LOOK_GAP * visit.look_count, 1.5)
