"""A visit's pictures, cut so that they show no person."""

from collections.abc import Sequence
from dataclasses import dataclass

from ornimetrics.capture.frames import Frame, whole
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import Crop
from ornimetrics.sight.classification.prediction import Prediction
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.imaging import to_jpeg
from ornimetrics.sight.media.people import People

PICTURE_PIXELS, FRAME_PIXELS = 960, 1920  # at most
PICTURE_LENGTHS, MIN_PICTURE_PIXELS = 1.8, 256
MAYBE_HUMAN = {Kind.PERSON, Kind.ANIMAL}  # what is only "an animal" may be a part of someone


@dataclass(frozen=True)
class Pictures:
    of: Prediction
    kind: Kind
    picture: bytes | None
    frame: bytes | None


def take_pictures(
    best: Prediction, frame: Frame, kind: Kind, others: Sequence[Box], people: People, context: CameraContext
) -> Pictures:
    """`others` are the boxes of animals that are surely no people."""
    people.check(frame, best.at, others if kind in MAYBE_HUMAN else [best.box, *others], context, tiled=True)
    animal = best.box.scaled(frame.width, frame.height)
    if people.forbid(best.at, best.at, context):
        return Pictures(
            best, kind, None if kind in MAYBE_HUMAN else to_jpeg(frame.window(animal, PICTURE_PIXELS)), None
        )
    setting = animal.window(max(animal.size * PICTURE_LENGTHS, MIN_PICTURE_PIXELS), frame.width, frame.height)
    picture, everything = frame.window(setting, PICTURE_PIXELS), frame.window(whole(frame), FRAME_PIXELS)
    return Pictures(best, kind, to_jpeg(picture), to_jpeg(everything, 82))


def stored_crop(prediction: Prediction, people: People, context: CameraContext) -> Crop:
    pixels, cues = prediction.crop, prediction.cues
    if people.forbid(cues.at, cues.at, context):
        pixels = pixels[prediction.box.relative_to(prediction.window).scaled(pixels.shape[1], pixels.shape[0]).slices]
    jpeg, model = to_jpeg(pixels, 92), context.models.classifier.backbone.id
    return Crop(jpeg, cues.at, prediction.box, cues.pixels, cues.quality, cues.infrared, prediction.features, model)
