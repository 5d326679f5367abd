"""A visit's pictures, cut so that they show no person."""

from collections.abc import Sequence
from weakref import WeakSet

from ornimetrics.capture.frames import Frame, PhotoFrame, whole
from ornimetrics.geometry import Box
from ornimetrics.messages.sight import Crop
from ornimetrics.sight.classification.prediction import Prediction
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.imaging import to_jpeg
from ornimetrics.sight.media.people import People

PICTURE_PIXELS, FRAME_PIXELS = 960, 1920  # at most
PICTURE_LENGTHS, MIN_PICTURE_PIXELS = 1.8, 256


class Pictures:
    """Each is checked once, and cut anew for each message: a person may have been noticed since.

    Unless it is `sure` that they show an animal, nothing of them is kept while someone is about.
    """

    def __init__(self, people: People) -> None:
        self._people = people
        self._checked_pictures: WeakSet[Prediction] = WeakSet()
        self._checked_crops: WeakSet[Prediction] = WeakSet()

    def check(
        self,
        crops: Sequence[Prediction],
        frame: Frame,
        others: Sequence[Box],
        context: CameraContext,
        *,
        sure: bool,
    ) -> None:
        """`frame` is the first crop's. `others` are the boxes of animals that are surely no people."""
        best = crops[0]
        animals = [best.box, *others] if sure else others
        if best not in self._checked_pictures:
            self._checked_pictures.add(best)
            self._checked_crops.add(best)
            self._people.check(frame, best.at, animals, context, _setting(best, frame))
        for each in crops:
            if each not in self._checked_crops:
                self._checked_crops.add(each)
                crop, box = PhotoFrame(each.crop), each.box.relative_to(each.window)
                self._people.check(crop, each.at, [box] if sure else [], context, whole(crop))

    def picture(self, best: Prediction, frame: Frame, context: CameraContext, *, sure: bool) -> bytes | None:
        """The animal in its setting, or alone if someone is about."""
        if not self._people.forbid(best.at, best.at, context):
            return to_jpeg(frame.window(_setting(best, frame), PICTURE_PIXELS))
        animal = best.box.scaled(frame.width, frame.height)
        return to_jpeg(frame.window(animal, PICTURE_PIXELS)) if sure else None

    def frame(self, best: Prediction, frame: Frame, context: CameraContext) -> bytes | None:
        forbidden = self._people.forbid(best.at, best.at, context)
        return None if forbidden else to_jpeg(frame.window(whole(frame), FRAME_PIXELS), 82)

    def crops(self, best: Sequence[Prediction], context: CameraContext, *, sure: bool) -> tuple[Crop, ...]:
        return tuple(filter(None, (self._crop(each, context, sure=sure) for each in best)))

    def _crop(self, prediction: Prediction, context: CameraContext, *, sure: bool) -> Crop | None:
        pixels, cues, box = prediction.crop, prediction.cues, prediction.box.relative_to(prediction.window)
        if self._people.forbid(cues.at, cues.at, context):
            if not sure:
                return None
            pixels = pixels[box.scaled(pixels.shape[1], pixels.shape[0]).slices]
        jpeg, model = to_jpeg(pixels, 92), context.models.classifier.backbone.id
        return Crop(jpeg, cues.at, prediction.box, cues.pixels, cues.quality, cues.infrared, prediction.features, model)


def _setting(best: Prediction, frame: Frame) -> Box:
    animal = best.box.scaled(frame.width, frame.height)
    return animal.window(max(animal.size * PICTURE_LENGTHS, MIN_PICTURE_PIXELS), frame.width, frame.height)
