"""Follows what moves in one view, from its first frame until the stream breaks. Only this changes a track."""

import math
from collections import deque
from dataclasses import replace

from ornimetrics.arrays import Floats
from ornimetrics.capture.frames import Frame
from ornimetrics.geometry import SAME_PLACE, WHOLE, Box, Polygon
from ornimetrics.kinds import Kind
from ornimetrics.sight import policy, regions
from ornimetrics.sight.classification.background import BackgroundCheck
from ornimetrics.sight.classification.classifier import CROP_LENGTHS
from ornimetrics.sight.classification.prediction import Prediction
from ornimetrics.sight.detection import MIN_SCORE, SURE_SCORE, Proposal, is_cut
from ornimetrics.sight.motion.blobs import Motion
from ornimetrics.sight.scorer import Score
from ornimetrics.sight.trace import Ending, Step
from ornimetrics.sight.tracking import identity, shortcuts
from ornimetrics.sight.tracking.answers import answer_of, is_confirmed, score_of
from ornimetrics.sight.tracking.association import TOUCHING, follow
from ornimetrics.sight.tracking.scheduler import Scheduler, is_noteworthy, wants_more_crops
from ornimetrics.sight.tracking.second_look import with_second_look
from ornimetrics.sight.tracking.static_objects import StaticObjects
from ornimetrics.sight.tracking.track import Track
from ornimetrics.sight.tracking.turn import Turn
from ornimetrics.sight.visits import better

MAX_TRACKS = 24


class Tracker:
    def __init__(self, background: Floats, static_objects: StaticObjects, empty_view: Frame | None = None) -> None:
        self.tracks: list[Track] = []
        self.motion = Motion(background)
        self._static, self._scheduler, self._background = static_objects, Scheduler(), BackgroundCheck()
        self._masks: tuple[Polygon, ...] = ()
        self._refuted: deque[tuple[float, Box]] = deque(maxlen=MAX_TRACKS)
        self._is_new, self._knows_view = True, empty_view is not None
        if empty_view:
            self._background.note_empty(-math.inf, empty_view)

    @property
    def is_busy(self) -> bool:
        return any(track.is_animal or track.is_promising for track in self.tracks)

    @property
    def is_calm(self) -> bool:
        return not any(track.crops or (track.blob and is_noteworthy(track.blob)) for track in self.tracks)

    def refuted(self, at: float) -> list[Box]:
        """The detectors' boxes that have lately held nothing, as fractions of the frame."""
        return [box for since, box in self._refuted if at - since < policy.FORGET_SECONDS]

    def step(self, turn: Turn, image: Floats) -> None:
        """`image` is the frame's small luma."""
        pair, motion, camera = turn.pair, self.motion, turn.context.camera
        self._follow(turn, image)
        found = (
            turn.context.models.detectors.in_frame(turn.frame_for(WHOLE, motion), tiled=not self._knows_view)
            if self._is_new or pair.photo
            else []
        )
        self._classify_all([each for each in found if each.score >= SURE_SCORE], turn, unmoved_too=True)
        wanted = [each for each in self.tracks if each.is_animal or regions.counts(camera, motion.fractions(each.box))]
        for track in self._scheduler.choose(wanted, motion, turn):
            if not track.ending and track.checked < turn.at:
                self._examine(track, turn)
        self._classify_all(found, turn, unmoved_too=True)
        explained = any(each.is_animal or each.ending is Ending.STATIC for each in (*self.tracks, *turn.ended))
        if (self._is_new or (pair.photo and not self._knows_view)) and not explained:
            self._classify(self._start(motion.bounds, turn), Proposal(WHOLE), [], turn)  # an animal may fill the frame
        self._is_new = False
        if pair.photo:
            self._look_again(turn)
        if passed_over := self._scheduler.choose_to_detect(wanted, turn):
            self._classify_all(turn.detect(motion.fractions(passed_over.box), pair.low, quick=True), turn)
        for track in list(self.tracks):
            self._age(track, turn)
        if not (self.is_busy or pair.photo):
            self._background.note_empty(turn.at, pair.low)
        motion.learn(turn.seconds, [track.box for track in self.tracks if track.is_foreground(turn.at)])

    def close(self, turn: Turn) -> None:
        for track in list(self.tracks):
            self._end(track, Ending.LEFT, turn)

    def _follow(self, turn: Turn, image: Floats) -> None:
        motion = self.motion
        if (masks := turn.context.camera.masks) != self._masks:
            self._masks, motion.ignored = masks, regions.polygon_pixels(masks, WHOLE, motion.width, motion.height)
        self._scheduler.refill(turn.seconds)
        blobs = motion.find(image, turn.seconds, infrared=turn.pair.low.infrared)
        at_the_lens = any(track.is_animal and track.box.iou(motion.bounds) > TOUCHING for track in self.tracks)
        if motion.is_new_view and not (at_the_lens or turn.pair.photo):
            motion.start_again()
            self._is_new, self._background, blobs = True, BackgroundCheck(), []
            for track in [each for each in self.tracks if not each.is_animal]:
                self._end(track, Ending.LEFT, turn)
        for blob in follow(self.tracks, blobs, motion, turn.at, turn.seconds)[: max(MAX_TRACKS - len(self.tracks), 0)]:
            track = self._start(blob.box, turn)
            track.blob, track.moved = blob, True

    def _animals_besides(self, track: Track, turn: Turn) -> list[Box]:
        others = (other for other in self.tracks if other.is_animal and other is not track)
        return [self.motion.fractions(other.box) for other in others if not other.has_left(turn.at)]

    def _examine(self, track: Track, turn: Turn) -> None:
        """An animal that has its answer needs only the detector."""
        motion, low, others = self.motion, turn.pair.low, self._animals_besides(track, turn)
        box, answered = motion.fractions(track.box), track.is_animal and not (track.misses or wants_more_crops(track))
        if crop := shortcuts.empty_crop(track, box, self._masks, turn):
            track.checked = turn.at
            self._miss(track, crop, score_of([crop], turn.context), turn)
            return
        found = turn.detect(box, low if answered else turn.frame_for(box, motion), quick=answered)
        match = identity.matching(box, found, others)
        if match and not answered and is_cut(match.box, turn.windows[-1].frame, turn.windows[-1].window):
            found = turn.detect(match.box, turn.frame_for(match.box, motion), quick=False)
            match = identity.matching(match.box, found, others) or match
        detected = match if match and match.score >= MIN_SCORE else None
        if answered and detected and identity.looks_the_same(track, low, detected.box):
            track.confirm(motion.pixels(detected.box), turn.at, motion)
        elif not detected and shortcuts.bird_has_gone(track, box, turn):
            track.checked, track.misses = turn.at, track.misses + 1
        else:
            self._classify(track, match or Proposal(box), found, turn)
        self._classify_all(found, turn)

    def _look_again(self, turn: Turn) -> None:
        """A photo may be all that there is, so an undecided animal gets a second crop of it, cut another way."""
        for track in [each for each in self.tracks if each.crops == 1 and each.checked == turn.at and not each.misses]:
            if not track.ending and wants_more_crops(track):
                first = track.recent[-1]
                proposal = replace(first.cues.proposal, second_view=True)
                self._classify(track, proposal, [], turn)

    def _classify_all(self, found: list[Proposal], turn: Turn, *, unmoved_too: bool = False) -> None:
        """Each detection that is not accounted for gets a crop."""
        for each in found[: MAX_TRACKS // 2]:
            box = self.motion.pixels(each.box)
            known = (one for one in self.tracks if one.checked == turn.at or (one.is_animal and not turn.pair.photo))
            if (
                each.score >= MIN_SCORE
                and all(box.iou(one.box) < TOUCHING for one in known)
                and all(each.box.iou(other) < SAME_PLACE for other in self.refuted(turn.at))
                and (unmoved_too or self.motion.differs(box))
            ):
                self._classify(self._track_for(each.box, turn), each, found, turn)

    def _track_for(self, detected: Box, turn: Turn) -> Track:
        """The one that a detection holds, or else a new one."""
        box = self.motion.pixels(detected)
        held = (track for track in self.tracks if track.checked < turn.at and track.box.overlap(box) > SAME_PLACE)
        fitting = (track for track in held if track.box.iou(box) > TOUCHING)
        best = max(fitting, key=lambda each: (each.is_animal, each.crops, each.box.iou(box)), default=None)
        return best or self._start(box, turn)

    def _start(self, box: Box, turn: Turn) -> Track:
        self.tracks.append(track := Track(box, turn.at, turn.at, empty_view=self._background.empty_view))
        return track

    def _classify(self, track: Track, proposal: Proposal, found: list[Proposal], turn: Turn) -> None:
        motion, classifier = self.motion, turn.context.models.classifier
        track.checked = turn.at
        hidden = [box.corners for box in identity.neighbours(proposal.box, found, self._animals_besides(track, turn))]
        if not track.is_animal and not regions.counts(turn.context.camera, proposal.box):
            self._reject(track, proposal, Ending.IGNORED, turn)
            return
        frame = turn.frame_for(proposal.box, motion)
        turn.crops.append(crop := classifier.classify(frame, turn.at, proposal, [*hidden, *self._masks]))
        box = motion.pixels(crop.box)
        same_thing = track.is_animal or box.iou(track.box) > TOUCHING
        moved = (track.moved and same_thing) or (not track.is_animal and motion.differs(box))
        if not moved and self._static.explains(crop):
            self._reject(track, proposal, Ending.STATIC, turn)
            return
        compared = moved and not shortcuts.is_same_bird(track, crop)
        empty_spot = self._background.check(crop, track.empty_view, classifier) if compared else None
        crop = replace(
            crop, cues=replace(crop.cues, moved=moved or (False if self._knows_view else None), empty_spot=empty_spot)
        )
        alone = score_of([crop], turn.context)
        if alone.p_animal < identity.min_p_animal(track, crop):
            self._miss(track, crop, alone, turn)
            return
        crop = with_second_look(crop, alone, track, self.tracks, turn.context)
        if identity.is_replaced(track, crop, alone, turn):
            self._end(track, Ending.REPLACED, turn)
            track = self._start(track.box, turn)
        self._hit(track, crop, frame, turn)

    def _hit(self, track: Track, crop: Prediction, frame: Frame, turn: Turn) -> None:
        track.confirm(self.motion.pixels(crop.box), turn.at, self.motion)
        track.add(crop, frame)
        score = _rescore(track, turn)
        track.steps.append(Step(tuple(each.cues for each in track.recent), score))
        animals = [other for other in self.tracks if other.is_animal and other is not track]
        if track.believed == turn.at and len(animals) == 1 and animals[0].checked < turn.at:
            self._examine(animals[0], turn)  # it may have come here, and left only its outline in the background
        for other in [other for other in self.tracks if other is not track]:
            if not track.ending and identity.are_one_animal(track, other, turn, crowded=len(animals) > 1):
                track = self._join(track, other, turn)
        if not track.is_animal and track.crops >= policy.MAX_TRIES:
            self._reject(track, crop.cues.proposal, Ending.UNSURE, turn)

    def _miss(self, track: Track, crop: Prediction, alone: Score, turn: Turn) -> None:
        track.misses += 1
        track.steps.append(Step((crop.cues,), alone))
        self._scheduler.charge(0 if track.is_animal else 1)
        if crop.cues.proposal.score:
            self._refuted.append((turn.at, crop.box))
        if not track.crops:
            self.motion.dismiss(track.box, track.priority)
        if track.misses >= policy.MAX_MISSES or not (track.blob or track.crops):
            self._absorb(track, Ending.LEFT, turn)

    def _join(self, track: Track, other: Track, turn: Turn) -> Track:
        """The one that was believed first goes on, where the newest crop was."""
        kept, gone = sorted((other, track), key=lambda each: each.believed)
        self._end(gone, Ending.JOINED, turn)
        if gone.crops:
            whole = track.is_detected or other.has_left(turn.at) or other.box == self.motion.bounds
            kept.confirm(track.box if whole else track.box.union(other.box), turn.at, self.motion)
            kept.take_over(gone)
            _rescore(kept, turn)
        return kept

    def _age(self, track: Track, turn: Turn) -> None:
        at, timeout = turn.at, policy.LOST_SECONDS if track.crops else policy.CROP_SECONDS
        forgotten = not track.is_animal and at - max(track.born, track.checked) > policy.FORGET_SECONDS
        if forgotten or at - track.seen > max(timeout, turn.seconds + timeout / 2):
            self._end(track, Ending.LEFT, turn)
        elif track.is_animal and not track.has_left(at):
            track.note_pose(self.motion, turn.seconds)
            bird = track.answer.kind is Kind.BIRD
            if not track.moved and at - track.born > policy.STATIC_SECONDS:
                self._static.remember(track.best[0])
                self._absorb(track, Ending.STATIC, turn)
            elif at - track.still_since > (policy.STILL_BIRD_SECONDS if bird else policy.STILL_MAMMAL_SECONDS):
                self._absorb(track, Ending.STILL, turn)

    def _reject(self, track: Track, proposal: Proposal, why: Ending, turn: Turn) -> None:
        self._scheduler.charge(1)
        if why is not Ending.UNSURE:
            self._refuted.append((turn.at, proposal.box))
        self._absorb(track, why, turn)

    def _absorb(self, track: Track, why: Ending, turn: Turn) -> None:
        """What is in this track's box becomes background."""
        self._end(track, why, turn)
        animals = (other.box for other in self.tracks if other.is_animal)
        if not turn.pair.photo and not any(track.box.grown(CROP_LENGTHS).overlap(animal) for animal in animals):
            self.motion.absorb(track.box)

    def _end(self, track: Track, why: Ending, turn: Turn) -> None:
        track.ending = why
        self._scheduler.charge(0 if track.is_animal or why is Ending.JOINED else track.crops)
        if track.is_animal and track.score and turn.slow:
            track.answer = better(track.answer, answer_of(track.score, track.pictures, turn.context, confirmed=True))
        self.tracks.remove(track)
        turn.ended.append(track)


def _rescore(track: Track, turn: Turn) -> Score:
    track.score = score = score_of(track.recent, turn.context)
    if score.p_animal >= policy.RECORD and not track.is_animal:
        # Its blob may have been a gust long before the animal came.
        track.believed, track.born = turn.at, max(track.born, turn.at - policy.CHECK_SECONDS)
    if track.is_animal:
        confirmed = is_confirmed(score, track.recent, turn.context)
        track.answer = better(track.answer, answer_of(score, track.pictures, turn.context, confirmed=confirmed))
    return score
