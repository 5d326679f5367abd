"""Follows tracks from frame to frame by their blobs, with no network."""

from ornimetrics.geometry import SAME_PLACE, Box
from ornimetrics.sight import policy
from ornimetrics.sight.motion.blobs import Blob, Motion
from ornimetrics.sight.tracking.track import Track

TOUCHING = 0.25  # share of the smaller box
GROWTH = 2.0  # in area, that an animal's blob shows from one frame to the next; twice that in a jump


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
        elif jump := _jump(track, free, seconds):
            free.remove(jump)
            track.blob, track.doubtful = jump, True
            track.move_to(jump.box, at)
    return free


def is_within_reach(track: Track, box: Box, seconds: float) -> bool:
    """From one frame to the next, which is `seconds` later."""
    return track.box.gap(box) < 1 + policy.LENGTHS_A_SECOND * min(seconds, 1)


def _touches(track: Track, blob: Blob) -> bool:
    """What has never moved may be an ornament, and must not hide a small arrival in front of it."""
    return track.box.overlap(blob.box) > TOUCHING and (track.moved or track.box.iou(blob.box) > TOUCHING / 2)


def _jump(track: Track, blobs: list[Blob], seconds: float) -> Blob | None:
    """A hop or a dash."""
    alike = (blob for blob in blobs if 1 / (2 * GROWTH) < blob.box.area / max(track.box.area, 1) < 2 * GROWTH)
    nearest = min(alike, key=lambda blob: track.box.gap(blob.box), default=None)
    return nearest if nearest and is_within_reach(track, nearest.box, seconds) else None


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
