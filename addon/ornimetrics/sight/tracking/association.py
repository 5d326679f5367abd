"""Follows tracks from frame to frame by their blobs, with no network."""

from ornimetrics.geometry import SAME_PLACE, Box
from ornimetrics.sight import policy
from ornimetrics.sight.motion.blobs import Blob, Motion
from ornimetrics.sight.tracking.track import Track

TOUCHING = 0.25  # share of the smaller box
GROWTH = 2.0  # by which an animal's blob may change from one frame to the next: in area, or in a jump in length


def follow(tracks: list[Track], blobs: list[Blob], motion: Motion, at: float, seconds: float) -> list[Blob]:
    """Moves each track to its blobs, and gives back those that belong to none."""
    claims: dict[Track, list[Blob]] = {track: [] for track in tracks}
    free = []
    for blob in blobs:
        touching = [track for track in tracks if _touches(track, blob)]
        # Animals may share a blob. Of the other tracks one takes it, unless the animals account for it.
        owners = [track for track in touching if track.is_animal]
        if sum(track.box.area for track in owners) * (1 + GROWTH) < blob.box.area:
            others = [track for track in touching if not track.is_animal]
            if others:
                owners.append(max(others, key=lambda track: track.box.iou(blob.box)))
            else:
                free.append(blob)
        for track in owners:
            claims[track].append(blob)
    for track, own in claims.items():
        if track.is_unchanged(motion):
            track.move_to(track.box, at)
            track.doubtful |= any(blob.box.area > GROWTH * track.box.area for blob in own)
        elif own:
            rivals = (theirs for other, theirs in claims.items() if other.is_animal and other is not track)
            _settle(track, own, motion, at, shared=any(blob in theirs for theirs in rivals for blob in own))
        elif not track.is_animal and (jump := _jump(track, free, seconds)):
            free.remove(jump)
            track.blob = jump
            track.move_to(jump.box, at)
    return free


def is_within_reach(track: Track, box: Box, seconds: float) -> bool:
    """Whether it can be in this box in the next frame, which is `seconds` later."""
    alike = 1 / GROWTH < box.size / max(track.box.size, 1) < GROWTH
    return alike and track.box.gap(box) < 1 + policy.LENGTHS_A_SECOND * min(seconds, 1)


def _touches(track: Track, blob: Blob) -> bool:
    """A bush in the wind, or an ornament, must not hide a small arrival in front of it."""
    alive = track.is_animal and track.moved
    return track.box.overlap(blob.box) > TOUCHING and (alive or track.box.iou(blob.box) > TOUCHING / 2)


def _jump(track: Track, blobs: list[Blob], seconds: float) -> Blob | None:
    """A hop or a dash. An animal is not moved so far on a guess: its new blob gets a crop first."""
    near = (blob for blob in blobs if is_within_reach(track, blob.box, seconds))
    return min(near, key=lambda blob: track.box.gap(blob.box), default=None)


def _settle(track: Track, blobs: list[Blob], motion: Motion, at: float, *, shared: bool) -> None:
    box = blobs[0].box
    for blob in blobs[1:]:
        if box.union(blob.box).area * SAME_PLACE < max(track.box.area, box.area):
            box = box.union(blob.box)
    track.blob = max(blobs, key=lambda blob: blob.salience)
    if track.is_animal and (patch := track.pose or track.patch):
        outgrown = box.area > GROWTH * track.box.area
        track.doubtful |= outgrown and not shared
        if outgrown or shared:
            box = patch.find(track.box, box, motion)
        elif box.area * GROWTH < track.box.area:  # only a part shows against the background
            box = Box.around(box.union(track.box).centre, track.box.width, track.box.height)
    track.move_to(box.intersection(motion.bounds), at)
    track.moved = track.moved or (not track.is_animal and motion.differs(track.box))
