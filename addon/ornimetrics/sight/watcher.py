"""One camera's frames become tracks, and its tracks become visits."""

from collections import deque

from ornimetrics.arrays import Floats
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.settings.model import Camera
from ornimetrics.sight import regions
from ornimetrics.sight.attention import SLOW_FRAMES, Attention, appeal
from ornimetrics.sight.contrast import Contrast
from ornimetrics.sight.guests import Guests, Listener
from ornimetrics.sight.look import SOMETHING, Look, weigh
from ornimetrics.sight.moment import Moment
from ornimetrics.sight.motion import Blob, Motion, small_luma
from ornimetrics.sight.networks.detector import Detection
from ornimetrics.sight.outlook import Outlook
from ornimetrics.sight.scenery import Scenery
from ornimetrics.sight.tracks import Track, follow, gap

PLAINLY_NOTHING = 0.06  # presence
MOST_TRIES, MOST_TRACKS = 6, 24
BOX_SCORE, NEW_ANIMAL_SCORE = 0.2, 0.35  # the detector's, to reshape a track and to start one
LOST_SECONDS, CANDIDATE_SECONDS = 1.2, 6.0
SCENERY_SECONDS, REFUTED_SECONDS = 120.0, 10.0
NEAR, HOP = 1.3, 6.0  # body lengths
WHOLE, AT_THE_LENS = Box(0, 0, 1, 1), 0.9


class Watcher:
    def __init__(self, outlook: Outlook, listener: Listener, scenery: Scenery | None = None) -> None:
        self.outlook, self._listener = outlook, listener
        self.guests = Guests(listener)
        self.tracks: list[Track] = []
        self.motion: Motion | None = None
        self._scenery = scenery or Scenery(None)
        self._attention, self._contrast = Attention(), Contrast()
        self._refuted: deque[tuple[float, Box]] = deque(maxlen=8)  # the detector's boxes that held nothing
        self._at: float | None = None
        self._sparse = False
        self._masked_for: Camera | None = None

    @property
    def is_busy(self) -> bool:
        return any(track.visit or (track.looks and not track.misses) for track in self.tracks)

    def prime(self, background: Floats) -> None:
        """Starts from a known empty view instead of the first frame."""
        self.motion = Motion(background)

    def see(self, moment: Moment) -> None:
        at, image = moment.at, small_luma(moment.coarse.luma)
        step = SLOW_FRAMES if self._at is None else at - self._at
        self._sparse = step >= SLOW_FRAMES and not moment.hurried and not moment.skipping
        if self.motion is None or self.motion.image.shape != image.shape:
            self.close()
            self.motion, self._masked_for = Motion(image), None
            self._sweep(moment)
        self._at, motion, camera = at, self.motion, self.outlook.camera
        if camera is not self._masked_for:
            self._masked_for, motion.ignored = camera, regions.masked_pixels(camera, motion.width, motion.height)
        self._attention.earn(step)
        blobs = motion.find(image, step, infrared=moment.coarse.infrared)
        for blob in follow(self.tracks, blobs, motion, at)[: max(MOST_TRACKS - len(self.tracks), 0)]:
            self.tracks.append(Track(blob.box, at, at, blob.salience, blob.steadiness, moved=True))
        wanted = [track for track in self.tracks if track.visit or regions.counts(camera, self.fractions(track.box))]
        for track in self._attention.choose(wanted, motion, at, step, hurried=moment.hurried):
            if track in self.tracks and track.looked < at:
                self._examine(track, moment)
        if not moment.hurried and (passed_over := self._attention.peek(wanted, at)):
            window = self.outlook.eyes.window_around(moment.coarse, self.fractions(passed_over.box))
            self._follow_up(self.outlook.eyes.detect(moment.coarse, window), moment)
        self._tidy(at, step)
        if not self.is_busy:
            self._contrast.note_calm(moment)
        young = (track for track in self.tracks if track.visit or track.looks or at - track.born <= max(1.0, step))
        motion.learn(step, [track.box for track in young if track.seen == at and track.moved])
        self.guests.advance(moment, {track.visit for track in self.tracks if track.visit}, step)

    def close(self) -> None:
        """Ends every visit. The next frame is taken as the first."""
        self.guests.close()
        self.tracks, self.motion, self._at, self._contrast = [], None, None, Contrast()

    def fractions(self, box: Box) -> Box:
        assert self.motion
        return box.scaled(1 / self.motion.width, 1 / self.motion.height)

    def _pixels(self, box: Box) -> Box:
        assert self.motion
        return box.scaled(self.motion.width, self.motion.height)

    def _sweep(self, moment: Moment) -> None:
        """Nothing has moved yet, so look for what is already there."""
        eyes = self.outlook.eyes
        found = [each for each in eyes.survey(moment.fine, 2) if each.score >= NEW_ANIMAL_SCORE][:4]
        for detection in found:
            self._start(detection.box, detection, moment)
        if not self.guests.visits and (look := self._look(WHOLE, None, moment)).certainty > AT_THE_LENS:
            self._start(look.box, None, moment)

    def _start(self, box: Box, detection: Detection | None, moment: Moment) -> None:
        assert self.motion
        if regions.counts(self.outlook.camera, box):
            track = Track(self._pixels(box), moment.at, moment.at, detected=moment.at if detection else None)
            track.moved = self.motion.differs(track.box)
            self.tracks.append(track)
            self._judge(track, self._look(box, detection, moment), moment)

    def _look(self, box: Box, detection: Detection | None, moment: Moment) -> Look:
        return self.outlook.eyes.look(moment.fine, box, moment.at, detection, self.outlook.snapshot.lessons)

    def _examine(self, track: Track, moment: Moment, *, verify: bool = False) -> None:
        assert self.motion
        eyes, box = self.outlook.eyes, self.fractions(track.box)
        # An animal that has its name needs only a glance, and the main stream can sleep.
        glance = bool(track.visit and track.visit.settled and not track.misses)
        frame = moment.coarse if glance else moment.fine
        window = eyes.window_around(frame, box)
        found = eyes.detect(frame, window)
        others = [self.fractions(other.box) for other in self.tracks if other is not track and other.visit]
        free = [each for each in found if all(each.box.iou(other) <= max(each.box.iou(box), 0.3) for other in others)]
        match = self._match(track, free)
        track.looked, track.detected = moment.at, moment.at if match else track.detected
        if glance and match and match.score >= NEW_ANIMAL_SCORE and match.kind is not Kind.PERSON:
            track.box = self._pixels(match.box)
            track.patch = track.snapshot(self.motion)
        else:
            look = eyes.look(frame, match.box if match else box, moment.at, match, self.outlook.snapshot.lessons)
            if match and look.presence < SOMETHING and match.box.iou(box) < 0.5:  # the detector's box was not the mover
                look = eyes.look(frame, box, moment.at, None, self.outlook.snapshot.lessons)
            self._judge(track, look, moment, keep=not glance)
        self._listener.examined(moment, frame, window, found)
        if not verify:
            self._follow_up(free, moment)

    def _follow_up(self, found: list[Detection], moment: Moment) -> None:
        """Starts a track for each box that has moved and is not accounted for."""
        assert self.motion
        for each in found:
            taken = (self.fractions(other.box) for other in self.tracks if other.visit or other.looked == moment.at)
            box = self._pixels(each.box)
            if (
                each.score >= NEW_ANIMAL_SCORE
                and all(max(each.box.inside(other), other.inside(each.box)) < 0.6 for other in taken)
                and not any(at > moment.at - REFUTED_SECONDS and other.iou(box) > 0.5 for at, other in self._refuted)
                and self.motion.differs(box)
            ):
                self.tracks = [other for other in self.tracks if other.visit or other.box.inside(box) < 0.6]
                self._start(each.box, each, moment)

    def _match(self, track: Track, found: list[Detection]) -> Detection | None:
        """The detection that explains a track: it holds the blob, or is a good part of it."""
        box = self.fractions(track.box)

        def fit(each: Detection) -> float:
            overlap = max(box.inside(each.box), each.box.inside(box))
            return each.score * each.box.iou(box) ** 0.5 if overlap > 0.5 and each.box.iou(box) > 0.07 else 0

        best = max((each for each in found if each.score >= BOX_SCORE), key=fit, default=None)
        return best if best and fit(best) else None

    def _judge(self, track: Track, look: Look, moment: Moment, *, keep: bool = True) -> None:
        motion = self.motion
        assert motion
        track.looked = moment.at
        if self._scenery.explains(look):
            self._dismiss(track)
            return
        look = self._contrast.discount(look, track.visit.started if track.visit else track.born, self.outlook.eyes)
        if not (track.visit.is_still_there(look) if track.visit else look.presence >= SOMETHING):
            if look.detection:
                self._refuted.append((moment.at, self._pixels(look.box)))
            track.misses += 1
            track.looks.append(look)
            self._attention.waste()
            plain = look.presence < PLAINLY_NOTHING
            promised = not track.visit and any(each.presence > 0.75 for each in track.looks)
            # A first look at a real arrival often catches a blur, so what is still there later gets another.
            if track.misses >= (2 if track.visit else 1 + (appeal(track) > 30) if plain else 3) + promised:
                self._dismiss(track)
            return
        if (box := self._pixels(look.box)).iou(track.box) < 0.9:
            track.moved = (track.moved and (bool(track.visit) or box.iou(track.box) > 0.4)) or motion.differs(box)
            track.box = box
        track.misses, track.crowded, track.patch = 0, False, track.snapshot(motion)
        track.looks = [*track.looks, look][-MOST_TRIES:]
        if track.visit:
            if keep:
                self.guests.show(track.visit, look, moment, self.outlook)
        elif weigh(track.looks, sparse=self._sparse).present:
            self._admit(track, moment)
        elif len(track.looks) >= MOST_TRIES:
            self._attention.waste()
            self._dismiss(track)

    def _admit(self, track: Track, moment: Moment) -> None:
        """A new animal, or one that is known already: split into parts, or seen again after a hop."""
        assert self.motion
        newcomer = self.guests.meet(track.looks, track.born, moment, self.outlook, sparse=self._sparse)
        track.looks, detected = [], newcomer.looks[0].detection
        for other in [other for other in self.tracks if other.visit and other.seen == moment.at]:
            visit = other.visit
            if visit is None or other not in self.tracks:
                continue
            overlap = max(track.box.inside(other.box), other.box.inside(track.box))
            near = gap(track.box, other.box) < NEAR or track.box.intersection(other.box.grown(1.3)).area
            if visit.could_be(newcomer) and gap(track.box, other.box) < HOP and overlap <= 0.7:
                # It may have hopped here, and left only its outline in the background.
                if not other.is_unchanged(self.motion) or near:
                    self._examine(other, moment, verify=True)
                if other.misses or other not in self.tracks:
                    self._dismiss(other)
                    continue
                overlap = max(track.box.inside(other.box), other.box.inside(track.box))
            apart = detected and other.detected == moment.at and overlap < 0.6
            if overlap > 0.7 or (near and not apart and visit.could_be(newcomer)):
                self.tracks.remove(track)
                if overlap <= 0.7:
                    other.box = track.box if detected else other.box.union(track.box)
                    other.patch = other.snapshot(self.motion)
                self.guests.merge(visit, newcomer, moment, self.outlook)
                return
        in_sight = {other.visit for other in self.tracks if other.visit and other.seen == moment.at}
        track.visit = self.guests.admit(newcomer, in_sight, moment, self.outlook)
        self.tracks = [other for other in self.tracks if other is track or other.visit is not track.visit]

    def _dismiss(self, track: Track) -> None:
        assert self.motion
        self.tracks = [other for other in self.tracks if other is not track]
        animals = (other.box for other in self.tracks if other.visit)
        if not any(track.box.grown(1.2).intersection(animal).area for animal in animals):
            self.motion.absorb(track.box)
        if not track.visit and all(look.presence < SOMETHING for look in track.looks):
            self.motion.dismiss(Blob(track.box, appeal(track)))

    def _tidy(self, at: float, step: float) -> None:
        assert self.motion
        for track in list(self.tracks):
            visit = track.visit
            patience = max(LOST_SECONDS if visit or track.looks else 0.3, step * 1.5)
            if at - track.seen > patience or (not visit and at - max(track.born, track.looked) > CANDIDATE_SECONDS):
                self.tracks.remove(track)
            elif visit and track.seen == at and not track.misses:
                track.note_pose(self.motion, at)
                track.moved = track.moved or self.motion.differs(track.box)
                visit.moved = visit.moved or track.moved
                self.guests.note(visit, self.fractions(track.box), at, at - track.still_since)
                if not visit.moved and at - visit.started > SCENERY_SECONDS:
                    self._scenery.remember(visit.looks[0])
                    self._dismiss(track)
