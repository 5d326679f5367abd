"""Follows blobs from frame to frame, with no network. Boxes are in the motion picture's pixels."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.geometry import Box, Point
from ornimetrics.sight.look import Look
from ornimetrics.sight.motion import Blob, Motion
from ornimetrics.sight.visits import Visit

UNCHANGED, STIRRED = 0.1, 0.05  # shares of an animal's pixels: it is still there; it has moved at least its head
OTHER_SHADE = 0.16  # the relative change in brightness that counts


@dataclass(frozen=True, eq=False)
class Patch:
    """How an animal looked."""

    box: Box
    pixels: Floats
    body: np.typing.NDArray[np.bool_]  # leaves out the leaves that move around it

    def change(self, motion: Motion) -> float:
        if not self.body.any():
            return 1.0
        ratios = ((motion.image[self.box.slices] + 24) / (self.pixels + 24))[self.body]
        gain = min(max(float(np.median(ratios)), 0.7), 1.4)
        return float(np.mean(np.abs(ratios / gain - 1) > OTHER_SHADE))


@dataclass(eq=False)
class Track:
    box: Box
    born: float
    seen: float
    salience: float = 0.0
    steadiness: float = 0.0
    hits: int = 1
    calm_hits: int = 0  # frames in a row with much the same box, as a body has and a moth or a gust has not
    velocity: Point = (0.0, 0.0)
    moved: bool = False  # it is known to differ from the background, so it may raise an alert
    stirred: float = 0.0  # seconds of motion, while it is not yet known to have moved
    crowded: bool = False  # its blob is much larger than it is, so another animal may have joined it
    looks: list[Look] = field(default_factory=list)
    looked: float = -math.inf
    detected: float | None = None  # when the detector last had a box for it alone
    misses: int = 0  # looks in a row that found nothing
    visit: Visit | None = None
    patch: Patch | None = None  # how it looked when it was last seen to be an animal
    pose: Patch | None = None  # how it has looked since it last moved
    still_since: float = 0.0

    def expected(self, at: float) -> Box:
        ahead = min(at - self.seen, 0.5)
        return self.box.shifted(self.velocity[0] * ahead, self.velocity[1] * ahead)

    def move_to(self, box: Box, at: float) -> None:
        (x, y), (old_x, old_y), seconds = box.centre, self.box.centre, max(at - self.seen, 0.05)
        self.velocity = (x - old_x) / seconds * 0.7, (y - old_y) / seconds * 0.7
        self.calm_hits = self.calm_hits + 1 if box.iou(self.box) > 0.6 else 0
        self.box, self.seen, self.hits = box, at, self.hits + 1

    def snapshot(self, motion: Motion) -> Patch:
        body = motion.foreground(self.box) > 0
        return Patch(self.box, motion.image[self.box.slices].copy(), body | (body.sum() < body.size / 5))

    def confirm(self, motion: Motion) -> None:
        """A network has just seen the animal in this box."""
        self.misses, self.crowded, self.patch = 0, False, self.snapshot(motion)

    def is_unchanged(self, motion: Motion) -> bool:
        return self.patch is not None and self.patch.change(motion) < UNCHANGED

    def note_pose(self, motion: Motion, at: float) -> None:
        if self.pose is None or self.pose.change(motion) > STIRRED:
            self.pose, self.still_since = self.snapshot(motion), at


def gap(a: Box, b: Box) -> float:
    """The distance between two centres, in lengths of the larger box."""
    return math.dist(a.centre, b.centre) / max(a.size, b.size, 1e-9)


def follow(tracks: list[Track], blobs: list[Blob], motion: Motion, at: float) -> list[Blob]:
    """Moves each track to its blobs, and gives back those that belong to none."""
    claims: dict[Track, list[Blob]] = {track: [] for track in tracks}
    free = []
    for blob in blobs:
        # What has never moved may be scenery, and must not hide a small arrival in front of it.
        touching = [t for t in tracks if _overlap(t, blob, at) > 0.25 and (t.moved or blob.box.area > t.box.area / 8)]
        # Animals may share a blob. Of mere candidates, one takes it, unless the animals account for it.
        owners = [track for track in touching if track.visit]
        if explained := sum(track.box.area for track in owners) * 3 > blob.box.area:
            touching = []
        owners += sorted((track for track in touching if not track.visit), key=lambda t: -t.box.iou(blob.box))[:1]
        for track in owners:
            claims[track].append(blob)
        if not explained and all(track.visit for track in owners):
            free.append(blob)
    for track in tracks:
        if track.is_unchanged(motion):
            track.move_to(track.box, at)
            track.crowded = any(blob.box.area > 1.8 * track.box.area for blob in claims[track])
            continue
        if not claims[track] and (jump := _nearest(track, free, at)):
            free.remove(jump)
            claims[track].append(jump)
        if claims[track]:
            shared = any(
                blob in others for blob in claims[track] for t, others in claims.items() if t.visit and t is not track
            )
            _settle(track, claims[track], motion, at, shared=shared)
    return free


def _overlap(track: Track, blob: Blob, at: float) -> float:
    return max(max(blob.box.inside(box), box.inside(blob.box)) for box in (track.box, track.expected(at)))


def _nearest(track: Track, blobs: list[Blob], at: float) -> Blob | None:
    """A hop or a dash. An animal that has been out of sight for longer must be looked at again."""
    if track.visit and at - track.seen > 0.7:
        return None
    reach = 1.2 + 2.5 * min(at - track.seen, 1)
    alike = [blob for blob in blobs if 0.25 < blob.box.area / max(track.box.area, 1) < 4]
    best = min(alike, key=lambda blob: gap(track.expected(at), blob.box), default=None)
    return best if best and gap(track.expected(at), best.box) < reach else None


def _settle(track: Track, blobs: list[Blob], motion: Motion, at: float, *, shared: bool) -> None:
    box = blobs[0].box
    for blob in blobs[1:]:
        if box.union(blob.box).area < 1.5 * max(track.box.area, box.area):
            box = box.union(blob.box)
    track.salience, track.steadiness = max((blob.salience, blob.steadiness) for blob in blobs)
    track.crowded = bool(track.visit) and not shared and box.area > 2 * track.box.area
    if track.visit and (shared or track.crowded):
        box = _best_match(track, box, motion)
    elif track.visit and box.area < 0.5 * track.box.area:
        # Only a part shows against the background.
        box = Box.around(box.union(track.box).centre, track.box.width * 0.95, track.box.height * 0.95)
    track.move_to(box.intersection(motion.bounds), at)
    track.moved = track.moved or (not track.visit and motion.differs(track.box))


def _best_match(track: Track, blob: Box, motion: Motion) -> Box:
    """Where the animal is inside a blob that holds more than it."""
    area = track.box.grown(2.5).intersection(blob.union(track.box).grown(1.1)).intersection(motion.bounds)
    image, template = motion.image[area.slices], (track.pose or track.snapshot(motion)).pixels
    if not template.size or image.shape[0] < template.shape[0] or image.shape[1] < template.shape[1]:
        return track.box
    _, _, (x, y), _ = cv2.minMaxLoc(cv2.matchTemplate(image, template, cv2.TM_SQDIFF))
    left, top = int(area.left) + x, int(area.top) + y
    return Box(left, top, left + track.box.width, top + track.box.height)
