"""One camera's frames become tracks, and its tracks become visits."""

from ornimetrics.arrays import Floats
from ornimetrics.kinds import Kind
from ornimetrics.settings.model import Camera
from ornimetrics.sight import regions
from ornimetrics.sight.attention import SLOW_FRAMES
from ornimetrics.sight.guests import Guests, Listener
from ornimetrics.sight.inspector import Inspector
from ornimetrics.sight.moment import Moment
from ornimetrics.sight.motion import Motion, small_luma
from ornimetrics.sight.outlook import Outlook
from ornimetrics.sight.scene import Scene
from ornimetrics.sight.scenery import Scenery
from ornimetrics.sight.tracks import Track, follow
from ornimetrics.sight.visits import Visit

MOST_TRACKS = 24
BREAK_SECONDS = 20.0  # a longer gap between frames, or time going back, ends all visits
LOST_SECONDS, CANDIDATE_SECONDS = 1.2, 6.0
WAITING_SECONDS = 3.0  # that something solid is kept out of the background while it waits for a look
SCENERY_SECONDS = 120.0
STIRRING_SECONDS = 0.7  # of motion before what was there from the start counts as alive; a moth passes sooner
# Still for longer, a visit ends: a bag that blew in must not keep an alarm on. A sick bird may sit for hours.
STILL_BIRD_SECONDS, STILL_MAMMAL_SECONDS = 6 * 3600.0, 300.0


class Watcher:
    def __init__(self, outlook: Outlook, listener: Listener, scenery: Scenery | None = None) -> None:
        self.guests = Guests(outlook, listener)
        self.scene: Scene | None = None
        self._outlook, self._scenery = outlook, scenery or Scenery(None)
        self._inspector: Inspector | None = None
        self._at: float | None = None
        self._masked_for: Camera | None = None

    @property
    def is_busy(self) -> bool:
        return self.scene is not None and self.scene.is_busy

    def prime(self, background: Floats) -> None:
        """Starts afresh from this view. An animal that is found again keeps its visit."""
        self.scene = Scene(self._outlook, Motion(background), self.guests, self._scenery)
        self._inspector, self._masked_for = Inspector(self.scene), None

    def see(self, moment: Moment) -> None:
        at, image = moment.at, small_luma(moment.coarse.luma)
        if self._at is not None and not 0 < at - self._at < BREAK_SECONDS:
            self.close()
        if first := self.scene is None or self.scene.motion.image.shape != image.shape:
            self.prime(image)
        scene, inspector = self.scene, self._inspector
        assert scene
        assert inspector
        step, self._at = SLOW_FRAMES if self._at is None else at - self._at, at
        scene.sparse = step >= SLOW_FRAMES and not (first or moment.hurried or moment.skipping)
        if first:
            inspector.sweep(moment)
        wanted = self._follow(scene, image, moment, step)
        for track in scene.attention.choose(wanted, scene.motion, at, step, hurried=moment.hurried):
            if track in scene.tracks and track.looked < at:
                inspector.examine(track, moment)
        if not moment.hurried and (passed_over := scene.attention.peek(wanted, at)):
            inspector.peek(passed_over, moment)
        self._tidy(scene, at, step)
        if not scene.is_busy:
            scene.contrast.note_calm(moment)
        young = (
            track
            for track in scene.tracks
            if track.visit or track.looks or at - track.born <= max(WAITING_SECONDS if track.calm_hits > 1 else 1, step)
        )
        scene.motion.learn(step, [track.box for track in young if track.seen == at and (track.moved or track.stirred)])
        self.guests.advance(moment, {track.visit for track in scene.tracks if track.visit}, step)

    def close(self) -> None:
        """Ends every visit. The next frame is taken as the first."""
        self.guests.close()
        self.scene = self._inspector = self._at = None

    def _follow(self, scene: Scene, image: Floats, moment: Moment, step: float) -> list[Track]:
        """Moves the tracks on, and gives those that are where animals count."""
        at, motion, camera = moment.at, scene.motion, self._outlook.camera
        if camera is not self._masked_for:
            self._masked_for, motion.ignored = camera, regions.masked_pixels(camera, motion.width, motion.height)
        scene.attention.earn(step)
        blobs = follow(scene.tracks, motion.find(image, step, infrared=moment.coarse.infrared), motion, at)
        for blob in blobs[: max(MOST_TRACKS - len(scene.tracks), 0)]:
            scene.tracks.append(Track(blob.box, at, at, blob.salience, blob.steadiness, moved=True))
        return [track for track in scene.tracks if track.visit or regions.counts(camera, scene.fractions(track.box))]

    def _tidy(self, scene: Scene, at: float, step: float) -> None:
        for track in list(scene.tracks):
            patience = max(LOST_SECONDS if track.visit or track.looks else 0.3, step * 1.5)
            forgotten = not track.visit and at - max(track.born, track.looked) > CANDIDATE_SECONDS
            if forgotten or at - track.seen > patience:
                scene.drop(track)
            elif track.visit and track.seen == at and not track.misses:
                self._stay(scene, track, track.visit, step)

    def _stay(self, scene: Scene, track: Track, visit: Visit, step: float) -> None:
        at, bird = track.seen, visit.answer.kind is Kind.BIRD
        track.note_pose(scene.motion, at)
        if not track.moved:
            track.stirred = (
                track.stirred + step if scene.motion.differs(track.box) else max(track.stirred - step / 4, 0)
            )
            track.moved = track.stirred >= (STIRRING_SECONDS / 2 if bird else STIRRING_SECONDS)
        visit.moved = visit.moved or track.moved
        self.guests.note(visit, scene.fractions(track.box), at, at - track.still_since)
        if not visit.moved and at - visit.started > SCENERY_SECONDS:
            scene.scenery.remember(visit.looks[0])
            scene.dismiss(track)
        elif at - track.still_since > (STILL_BIRD_SECONDS if bird else STILL_MAMMAL_SECONDS):
            scene.dismiss(track)
