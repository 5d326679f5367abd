"""What is being followed in one view, from its first frame until the stream breaks."""

from dataclasses import dataclass, field

from ornimetrics.geometry import Box
from ornimetrics.sight.attention import Attention, appeal
from ornimetrics.sight.contrast import Contrast
from ornimetrics.sight.guests import Guests
from ornimetrics.sight.look import SOMETHING
from ornimetrics.sight.motion import Blob, Motion
from ornimetrics.sight.outlook import Outlook
from ornimetrics.sight.scenery import Scenery
from ornimetrics.sight.tracks import Track


@dataclass
class Scene:
    outlook: Outlook
    motion: Motion
    guests: Guests
    scenery: Scenery
    tracks: list[Track] = field(default_factory=list)
    attention: Attention = field(default_factory=Attention)
    contrast: Contrast = field(default_factory=Contrast)
    sparse: bool = False  # the camera gives about a frame a second

    @property
    def is_busy(self) -> bool:
        return any(track.visit or (track.looks and not track.misses) for track in self.tracks)

    def fractions(self, box: Box) -> Box:
        return box.scaled(1 / self.motion.width, 1 / self.motion.height)

    def pixels(self, box: Box) -> Box:
        return box.scaled(self.motion.width, self.motion.height)

    def drop(self, track: Track) -> None:
        self.tracks = [other for other in self.tracks if other is not track]

    def dismiss(self, track: Track) -> None:
        """There is no animal in this track's box, so what is there becomes background."""
        self.drop(track)
        animals = (other.box for other in self.tracks if other.visit)
        if not any(track.box.grown(1.2).intersection(animal).area for animal in animals):
            self.motion.absorb(track.box)
        if not track.visit and all(look.presence < SOMETHING for look in track.looks):
            self.motion.dismiss(Blob(track.box, appeal(track)))
