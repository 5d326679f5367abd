"""Puts the networks to a scene's tracks, and acts on what they say."""

from collections import deque

from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.sight import regions
from ornimetrics.sight.attention import appeal
from ornimetrics.sight.contrast import TRUSTED_BOX
from ornimetrics.sight.look import SOMETHING, Look, weigh
from ornimetrics.sight.moment import Moment
from ornimetrics.sight.networks.detector import Detection
from ornimetrics.sight.scene import Scene
from ornimetrics.sight.tracks import Track, gap

PLAINLY_NOTHING, PROMISING = 0.06, 0.75  # presence
MOST_TRIES = 6
BOX_SCORE, NEW_ANIMAL_SCORE = 0.2, 0.35  # the detector's, to reshape a track and to start one
REFUTED_SECONDS = 10.0
NEAR, HOP = 1.3, 6.0  # body lengths
WHOLE, AT_THE_LENS = Box(0, 0, 1, 1), 0.9


class Inspector:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._outlook = scene, scene.outlook
        self._refuted: deque[tuple[float, Box]] = deque(maxlen=8)  # the detector's boxes that held nothing

    def sweep(self, moment: Moment) -> None:
        """Nothing has moved yet, so look for what is already there."""
        found = [each for each in self._outlook.eyes.survey(moment.fine, 2) if each.score >= NEW_ANIMAL_SCORE][:4]
        for detection in found:
            self._start(self._look(detection.box, detection, moment), moment)
        explained = self._scene.guests.visits or any(each.score >= TRUSTED_BOX for each in found)
        if not explained and (look := self._look(WHOLE, None, moment)).certainty > AT_THE_LENS:
            self._start(look, moment)

    def peek(self, track: Track, moment: Moment) -> None:
        """The detector alone, on the frame that is already decoded."""
        eyes = self._outlook.eyes
        window = eyes.window_around(moment.coarse, self._scene.fractions(track.box))
        found = eyes.detect(moment.coarse, window)
        self._scene.guests.listener.examined(moment, moment.coarse, window, found)
        self._follow_up(found, moment)

    def examine(self, track: Track, moment: Moment, *, follow_up: bool = True) -> None:
        scene, eyes, lessons = self._scene, self._outlook.eyes, self._outlook.snapshot.lessons
        box = scene.fractions(track.box)
        # An animal that has its name needs only a glance, and the main stream can sleep.
        glance = bool(track.visit and track.visit.settled)
        frame = moment.coarse if glance else moment.fine
        window = eyes.window_around(frame, box)
        found = eyes.detect(frame, window)
        others = [scene.fractions(other.box) for other in scene.tracks if other is not track and other.visit]
        free = [each for each in found if all(each.box.iou(other) <= max(each.box.iou(box), 0.3) for other in others)]
        match = _match(box, free)
        track.looked, track.detected = moment.at, moment.at if match else track.detected
        boxed = match and match.score >= NEW_ANIMAL_SCORE and match.kind is not Kind.PERSON
        if glance and match and boxed and track.visit and track.visit.resembles(frame, match.box):
            track.box = scene.pixels(match.box)
            track.confirm(scene.motion)
        else:
            look = eyes.look(frame, match.box if match else box, moment.at, match, lessons)
            if match and look.presence < SOMETHING and match.box.iou(box) < 0.5:  # the detector's box was not the mover
                look = eyes.look(frame, box, moment.at, None, lessons)
            self._judge(track, look, moment, keep=not glance)
        scene.guests.listener.examined(moment, frame, window, found)
        if follow_up:
            self._follow_up(free, moment)

    def _look(self, box: Box, detection: Detection | None, moment: Moment) -> Look:
        return self._outlook.eyes.look(moment.fine, box, moment.at, detection, self._outlook.snapshot.lessons)

    def _follow_up(self, found: list[Detection], moment: Moment) -> None:
        """Starts a track for each box that has moved and is not accounted for."""
        scene = self._scene
        for each in found:
            box = scene.pixels(each.box)
            taken = (other.box for other in scene.tracks if other.visit or other.looked == moment.at)
            if (
                each.score >= NEW_ANIMAL_SCORE
                and all(_overlap(box, other) < 0.6 for other in taken)
                and not any(at > moment.at - REFUTED_SECONDS and other.iou(box) > 0.5 for at, other in self._refuted)
                and scene.motion.differs(box)
                and regions.counts(self._outlook.camera, each.box)
            ):
                scene.tracks = [other for other in scene.tracks if other.visit or other.box.inside(box) < 0.6]
                self._start(self._look(each.box, each, moment), moment)

    def _start(self, look: Look, moment: Moment) -> None:
        scene = self._scene
        if regions.counts(self._outlook.camera, look.box):
            track = Track(scene.pixels(look.box), moment.at, moment.at, detected=moment.at if look.detection else None)
            track.moved = scene.motion.differs(track.box)
            scene.tracks.append(track)
            self._judge(track, look, moment)

    def _judge(self, track: Track, look: Look, moment: Moment, *, keep: bool = True) -> None:
        scene, visit = self._scene, track.visit
        track.looked = moment.at
        arrived = visit.moved if visit else scene.motion.differs(scene.pixels(look.box))
        if not arrived and scene.scenery.explains(look):
            scene.attention.waste()
            scene.dismiss(track)
            return
        look = scene.contrast.discount(look, visit.started if visit else track.born, self._outlook.eyes)
        track.looks = [*track.looks, look][-MOST_TRIES:]
        if not (visit.is_still_there(look) if visit else look.presence >= SOMETHING):
            self._miss(track, look)
            return
        if (box := scene.pixels(look.box)).iou(track.box) < 0.9:
            same_thing = bool(visit) or box.iou(track.box) > 0.4
            track.moved, track.box = (track.moved and same_thing) or (not visit and scene.motion.differs(box)), box
        track.confirm(scene.motion)
        if visit and scene.guests.is_someone_else(visit, look):
            visit = track.visit = None
            track.looks, track.born = [look], moment.at
        if visit:
            if keep:
                scene.guests.show(visit, look, moment)
        elif weigh(track.looks, sparse=scene.sparse).present:
            self._admit(track, moment)
        elif len(track.looks) >= MOST_TRIES:
            scene.attention.waste()
            scene.dismiss(track)

    def _miss(self, track: Track, look: Look) -> None:
        if look.detection:
            self._refuted.append((look.at, self._scene.pixels(look.box)))
        track.misses += 1
        self._scene.attention.waste()
        if track.visit:
            chances = 2
        else:  # a first look at a real arrival often catches a blur
            chances = 3 if look.presence >= PLAINLY_NOTHING else 2 if appeal(track) > 30 else 1
            chances += any(each.presence > PROMISING for each in track.looks)
        if track.misses >= chances:
            self._scene.dismiss(track)

    def _admit(self, track: Track, moment: Moment) -> None:
        """A new animal, or one that is known already: split into parts, or seen again after a hop."""
        scene = self._scene
        newcomer = scene.guests.meet(track.looks, track.born, moment, sparse=scene.sparse)
        detected = newcomer.looks[0].detection
        for other in [other for other in scene.tracks if other.seen == moment.at]:
            if (visit := other.visit) is None:
                continue
            alike = visit.could_be(newcomer)
            near = gap(track.box, other.box) < NEAR or track.box.intersection(other.box.grown(1.3)).area
            if alike and gap(track.box, other.box) < HOP and _overlap(track.box, other.box) <= 0.7:
                # It may have hopped here, and left only its outline in the background.
                if near or not other.is_unchanged(scene.motion):
                    self.examine(other, moment, follow_up=False)
                if other.misses or other not in scene.tracks:
                    scene.dismiss(other)
                    continue
            overlap = _overlap(track.box, other.box)
            apart = detected and other.detected == moment.at and overlap < 0.6
            # A bird in front of a person, or of a statue, is not a part of it.
            inside = overlap > 0.7 and (alike or track.box.iou(other.box) > 0.3 or not detected)
            if inside or (near and alike and not apart):
                scene.drop(track)
                visit.moved |= track.moved and newcomer.answer.kind is visit.answer.kind is Kind.BIRD
                if not inside:
                    other.box = track.box if detected else other.box.union(track.box)
                    other.confirm(scene.motion)
                scene.guests.merge(visit, newcomer, moment)
                return
        in_sight = {other.visit for other in scene.tracks if other.visit and other.seen == moment.at}
        track.visit = scene.guests.admit(newcomer, in_sight, moment)
        scene.tracks = [other for other in scene.tracks if other is track or other.visit is not track.visit]


def _overlap(a: Box, b: Box) -> float:
    return max(a.inside(b), b.inside(a))


def _match(box: Box, found: list[Detection]) -> Detection | None:
    """The detection that explains a blob: it holds it, or is a good part of it."""
    fitting = (each for each in found if _overlap(box, each.box) > 0.5 and each.box.iou(box) > 0.07)
    likely = (each for each in fitting if each.score >= BOX_SCORE)
    return max(likely, key=lambda each: each.score * each.box.iou(box) ** 0.5, default=None)
