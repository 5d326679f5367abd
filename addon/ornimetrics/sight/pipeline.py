"""Frames become visits. Cameras, videos, bursts and photos all go through this, on the media's own time."""

import uuid
from dataclasses import dataclass, field, replace

import cv2

from ornimetrics.arrays import Floats
from ornimetrics.capture.frames import Frame
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import PathPoint
from ornimetrics.sight import policy, regions, visits
from ornimetrics.sight.classification.prediction import Prediction
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.motion.blobs import Motion, is_same_shape, small_luma
from ornimetrics.sight.trace import Ending, Trace
from ornimetrics.sight.tracking.scheduler import is_noteworthy, wants_more_crops
from ornimetrics.sight.tracking.static_objects import StaticObjects
from ornimetrics.sight.tracking.track import Track, best_of
from ornimetrics.sight.tracking.tracker import Tracker
from ornimetrics.sight.tracking.turn import Turn
from ornimetrics.sight.visits import Observation, VisitState

MAX_PATH_POINTS, PATH_SECONDS = 64, 0.5


@dataclass(eq=False)
class Stay:
    """A visit, with what its tracks have gathered. Boxes are fractions of the frame."""

    visit: VisitState
    box: Box
    frame: Frame  # that the best crop is from
    best: list[Prediction]
    path: list[PathPoint] = field(default_factory=list)
    still: float = 0.0  # seconds since it last stirred
    longest_still: float = 0.0
    p_person: float = 0.0  # the most that the second opinion has given any crop
    _path_seconds: float = PATH_SECONDS

    def follow(self, track: Track, box: Box) -> None:
        self.box, self.best = box, best_of([*self.best, *track.best])
        if self.best[0] is track.best[0] and track.best_frame:
            self.frame = track.best_frame
        self.p_person = max(self.p_person, *(crop.cues.p_person for crop in track.recent))
        self.still = track.seen - track.still_since if track.moved and track.pose else 0.0
        self.longest_still = max(self.longest_still, self.still)
        if not self.path or track.seen - self.path[-1].at >= self._path_seconds:
            self.path.append(PathPoint(track.seen, *box.centre))
        if len(self.path) > MAX_PATH_POINTS:
            self.path, self._path_seconds = self.path[::2], self._path_seconds * 2


@dataclass(frozen=True)
class Result:
    """Of one frame."""

    turn: Turn
    motion: Motion
    messages: list[tuple[VisitState, Stay]]  # a visit as it stood at each new phase
    traces: list[tuple[Trace, Track]]  # of the tracks that have ended
    stays: list[Stay]  # the open visits
    in_view: list[tuple[str, Box]]  # what may be an animal, by the id that its visit has or would have
    refuted: list[Box]  # what the detectors take for one, and is not


class Pipeline:
    def __init__(self, static_objects: StaticObjects | None = None, empty_view: Frame | None = None) -> None:
        """`empty_view` is the view with no animal in it, where that is known beforehand."""
        self.stays: dict[str, Stay] = {}  # by visit
        self.tracker: Tracker | None = None
        self._static, self._empty_view = static_objects or StaticObjects(None), empty_view
        self._visitors: set[str] = set()  # the tracks that have had a visit
        self._last: Turn | None = None

    @property
    def is_busy(self) -> bool:
        return self.tracker is not None and self.tracker.is_busy

    @property
    def is_calm(self) -> bool:
        return self.tracker is not None and self.tracker.is_calm and not self.stays

    def stays_calm(self, frame: Frame) -> bool:
        """Whether it would after this frame. Nothing is changed."""
        image = self._small(frame)
        if self.tracker is None or image.shape != self.tracker.motion.image.shape:
            return False
        return not any(map(is_noteworthy, self.tracker.motion.preview(image, infrared=frame.infrared)))

    def see(self, pair: FramePair, context: CameraContext) -> list[Result]:
        last = self._last
        results = self.close() if last and not 0 < pair.at - last.at < policy.BREAK_SECONDS else []
        image = self._small(pair.low)
        if self.tracker and image.shape != self.tracker.motion.image.shape:
            across, down = image.shape[1] / self.tracker.motion.width, len(image) / self.tracker.motion.height
            results = self._end_tracks()
            for stay in self.stays.values():  # their animals can take them up again
                stay.visit = replace(stay.visit, box=stay.visit.box.scaled(across, down))
        if self.tracker is None:
            view = self._empty_view
            background = cv2.resize(small_luma(view.luma), image.shape[::-1]) if view else image
            self.tracker = Tracker(background, self._static, self._empty_view)
        first_step = 1.0 if pair.photo else policy.CROP_SECONDS
        self._last = turn = Turn(pair, context, pair.at - self._last.at if self._last else first_step)
        self.tracker.step(turn, image)
        return [*results, self._conclude(self.tracker, turn)]

    def close(self) -> list[Result]:
        """Ends every visit. The next frame is taken as the first."""
        results = self._end_tracks()
        for result in results:
            ends = visits.end_all([stay.visit for stay in self.stays.values()])
            result.messages.extend((_told(visit, result.turn), self.stays[visit.id]) for visit in ends)
        self.stays, self._last = {}, None
        return results

    def _small(self, frame: Frame) -> Floats:
        """At the tracker's size if it has that shape, since it may be of the camera's other stream."""
        image = small_luma(frame.luma)
        if self.tracker and is_same_shape(image, self.tracker.motion.image):
            return cv2.resize(image, self.tracker.motion.image.shape[::-1])
        return image

    def _end_tracks(self) -> list[Result]:
        tracker, self.tracker = self.tracker, None
        if tracker is None or self._last is None:
            return []
        tracker.close(turn := Turn(self._last.pair, self._last.context, self._last.seconds))
        return [self._conclude(tracker, turn)]

    def _conclude(self, tracker: Tracker, turn: Turn) -> Result:
        tracks = {track.id: track for track in (*turn.ended, *tracker.tracks)}
        observations = [self._observation(track) for track in tracks.values() if self._may_visit(track, tracker, turn)]
        before = self.stays
        present, messages = visits.advance(
            [stay.visit for stay in before.values()], observations, turn.at, turn.seconds
        )
        stays, observed = dict(before), {each.track for each in observations}
        for visit in present:
            if visit.track in observed:
                track = tracks[visit.track]
                box = tracker.motion.fractions(track.box)
                stay = stays.setdefault(visit.id, Stay(visit, box, track.best_frame or turn.pair.low, track.best))
                stay.visit = visit
                stay.follow(track, box)
                self._visitors.add(track.id)
        self.stays = {visit.id: stays[visit.id] for visit in present}
        traces = [(self._trace(track, tracker, turn), track) for track in turn.ended]
        self._visitors -= {track.id for track in turn.ended}
        ids, fractions = {visit.track: visit.id for visit in present}, tracker.motion.fractions
        return Result(
            turn,
            tracker.motion,
            [(_told(visit, turn), stays[visit.id]) for visit in messages],
            traces,
            list(self.stays.values()),
            [(ids.get(track.id, track.id), fractions(track.box)) for track in tracks.values() if track.crops],
            tracker.refuted(turn.at),
        )

    def _may_visit(self, track: Track, tracker: Tracker, turn: Turn) -> bool:
        counts = regions.counts(turn.context.camera, tracker.motion.fractions(track.box))
        if not (track.is_animal and counts) or track.ending is Ending.JOINED:
            return False
        if track.id in self._visitors:
            # While it is out of sight, a newcomer may take up its visit.
            has_visit = any(stay.visit.track == track.id for stay in self.stays.values())
            return has_visit if track.ending else not track.has_left(turn.at)
        assert track.score
        if track.answer.kind is Kind.ANIMAL and not _is_lasting(track, turn):
            return False
        unmistakable = track.answer.kind is Kind.BIRD and track.score.p_kind >= policy.UNMOVED_BIRD
        return track.moved or unmistakable or turn.pair.photo

    def _trace(self, track: Track, tracker: Tracker, turn: Turn) -> Trace:
        visited, why = track.id in self._visitors, track.ending or Ending.LEFT
        box = track.best[0].box if track.best else tracker.motion.fractions(track.box)
        if not visited and why is Ending.LEFT:
            if not regions.counts(turn.context.camera, box):
                why = Ending.IGNORED
            elif track.is_animal and not track.moved:
                why = Ending.UNMOVED
            else:
                why = Ending.UNSURE if track.crops else Ending.NOTHING if track.steps else Ending.FAINT
        answer = turn.context.told(track.answer) if visited else None
        return Trace(
            track.born, track.seen, box, track.frames, track.priority, track.moved, tuple(track.steps), answer, why
        )

    def _observation(self, track: Track) -> Observation:
        new_id = uuid.uuid4().hex if track.id in self._visitors else track.id
        settled, ended = not wants_more_crops(track), track.ending is not None
        return Observation(
            track.id, new_id, track.born, track.seen, track.box, track.answer, track.believed, settled, ended
        )


def _told(visit: VisitState, turn: Turn) -> VisitState:
    return replace(visit, answer=turn.context.told(visit.answer))


def _is_lasting(track: Track, turn: Turn) -> bool:
    """What has no kind gets a visit only if its crops go on showing an animal. A glimpse is a near miss."""
    assert track.score
    return track.score.p_animal >= policy.RECORD and (turn.slow or track.crops >= policy.UNSURE_CROPS)
