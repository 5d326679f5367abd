"""Training crops for the kind head: the real pictures as they are, and as a poor, distant or night camera sees them."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.data import animal_detector, fold, labels, made_small, read, web_photos
from benchmarks.footage import weather
from benchmarks.footage.sprites import posed, sprites
from ornimetrics.arrays import Pixels
from ornimetrics.capture.sample import paste
from ornimetrics.evaluation.labels import Label
from ornimetrics.geometry import WHOLE, Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import NOTHING
from ornimetrics.sight.imaging import from_jpeg, grey, resized, to_jpeg

PLENTIFUL = {Kind.BIRD, Kind.RODENT, Kind.SQUIRREL, Kind.POULTRY}


@dataclass(frozen=True)
class Example:
    crop: Pixels
    label: str
    origin: str


def examples(in_fold: int) -> Iterator[Example]:
    """Every picture in an example, its background too, comes from this fold."""
    rng = np.random.default_rng(in_fold)
    photos, traps, empties = (
        [label for label in group if fold(label) == in_fold]
        for group in ([*web_photos(), *labels("birds")[::3]], labels("camera-traps"), labels("empty"))
    )
    grounds: list[Pixels] = []
    for label in traps:
        yield from _camera_trap(rng, label, grounds)
    for label in empties:
        picture = read(label.path)
        for _ in range({"garden": 16, "porch": 3}.get(label.columns["source"], 1)):
            part = patch(rng, picture, rng.uniform(0.2, 1))
            yield Example(degraded(rng, part) if rng.random() < 0.5 else part, NOTHING, "empty")
            if label.columns["source"] == "garden":
                grounds.append(part)
    for label in photos:
        yield from _photo(rng, label, grounds)
    for sprite in sprites(in_fold):
        for _ in range({Kind.BIRD: 4, Kind.RODENT: 7}.get(sprite.label.kind, 6)):
            yield Example(placed(rng, sprite.rgba, grounds), str(sprite.label.kind), "placed")
    for _ in range(70):
        # Without these, any pasted patch would pass for an animal.
        blot = cv2.resize(rng.uniform(size=(4, 4)), (96, 96), interpolation=cv2.INTER_CUBIC)
        fade = cv2.circle(np.zeros((96, 96)), (48, 48), 44, 1, cv2.FILLED)
        texture = resized(grounds[rng.integers(len(grounds))], 96, 96)
        yield Example(placed(rng, np.dstack([texture, np.uint8(255 * (blot * fade > 0.4))]), grounds), NOTHING, "blot")
    for _ in range(130):
        yield Example(_weather(rng, grounds[rng.integers(len(grounds))]), NOTHING, "weather")


def distant_examples(in_fold: int) -> Iterator[Example]:
    """Small and grey, with the animal loosely framed. Kinds with few photos get more of each."""
    rng = np.random.default_rng(200 + in_fold)
    for label in (*web_photos(), *labels("birds")[1::5], *labels("empty")[::3]):
        if fold(label) == in_fold:
            photo = read(label.path)
            for _ in range(
                {Kind.SQUIRREL: 2, Kind.RACCOON: 2, Kind.RODENT: 1, Kind.BIRD: 1, None: 1}.get(label.kind, 3)
            ):
                crop = made_small(framed(rng, photo, WHOLE, 0.75, 1.05), int(rng.uniform(48, 96)))
                yield Example(_monochrome(rng, crop), str(label.kind or NOTHING), "distant")


def detected_box(picture: Pixels, side: int) -> Box | None:
    """Model-labelled, for a picture of one animal."""
    boxes = [found.box for found in animal_detector().detect(picture, side) if found.score > 0.5]
    return boxes[0] if len(boxes) == 1 else None


def framed(rng: Generator, picture: Pixels, box: Box, low: float = 1.0, high: float = 1.7) -> Pixels:
    """As loosely as a moving blob frames an animal."""
    height, width = picture.shape[:2]
    box = box.scaled(width, height)
    box = box.shifted(*rng.normal(0, 0.07 * box.size, 2))
    crop = picture[box.window(max(box.size * rng.uniform(low, high), 32), width, height).slices]
    return cv2.flip(crop, 1) if rng.random() < 0.5 else crop


def patch(rng: Generator, picture: Pixels, share: float, avoid: tuple[Box, ...] = ()) -> Pixels | None:
    for _ in range(30):
        box = Box.around(tuple(rng.uniform(share / 2, 1 - share / 2, 2)), share, share)
        if not any(box.intersection(animal.grown(1.1)).area for animal in avoid):
            return picture[box.scaled(picture.shape[1], picture.shape[0]).slices]
    return None


def _monochrome(rng: Generator, image: Pixels) -> Pixels:
    luma = image @ rng.dirichlet((4, 2, 1)) / 255
    return np.dstack([np.uint8(np.clip(255 * luma ** rng.uniform(0.55, 1.3) * rng.uniform(0.8, 1.5), 0, 255))] * 3)


def degraded(rng: Generator, crop: Pixels, *, night: bool | None = None, smallest: int = 36) -> Pixels:
    side = int(np.exp(rng.uniform(np.log(smallest), np.log(160))))
    image = resized(crop, side, side)
    if night is None:
        night = rng.random() < 0.5
    if night:
        image = _monochrome(rng, image)
    if rng.random() < 0.35:
        length = max(round(side * rng.uniform(0.02, 0.07)), 2)
        image = cv2.blur(image, (length, 1) if rng.random() < 0.6 else (length, length))
    noise = rng.normal(0, rng.uniform(0, 5), (side, side, 1))
    image = np.uint8(np.clip(image * rng.uniform(0.35, 1.1) + rng.uniform(0, 35) + noise, 0, 255))
    return from_jpeg(to_jpeg(image, int(rng.uniform(35, 90))))


def _photo(rng: Generator, label: Label, grounds: list[Pixels]) -> Iterator[Example]:
    photo, kind = read(label.path), str(label.kind)
    box = label.boxes[0] if label.boxes else detected_box(photo, 320)
    yield Example(framed(rng, photo, box or WHOLE), kind, "photo")
    for index in range(1 if label.kind in PLENTIFUL else 3):
        yield Example(degraded(rng, framed(rng, photo, box or WHOLE), night=index != 1), kind, "degraded")
    if box and rng.random() < (0.7 if label.kind is Kind.BIRD else 0.25):
        part = resized(framed(rng, photo, box, 0.5, 0.9), 160, 160)
        yield Example(degraded(rng, cv2.GaussianBlur(part, (0, 0), rng.uniform(0.5, 3)), night=False), kind, "close")
    if box and (corner := patch(rng, photo, rng.uniform(0.2, 0.4), label.boxes or (box,))) is not None:
        grounds.append(corner)
        if rng.random() < 0.7:
            yield Example(degraded(rng, corner), NOTHING, "corner")


def _camera_trap(rng: Generator, label: Label, grounds: list[Pixels]) -> Iterator[Example]:
    picture = read(label.path)
    for box in label.boxes:
        for index in range(6):
            # The frames were squashed to a square; half of the crops get their shape back.
            shaped = resized(picture, picture.shape[1] * 4 // 3, picture.shape[0]) if index % 2 else picture
            crop = framed(rng, shaped, box, 0.85, 1.5)
            yield Example(degraded(rng, crop, smallest=64) if index > 3 else crop, str(label.kind), "trap")
    for _ in range(4 if label.boxes else 0):  # a frame without a box may still hold an animal
        if (ground := patch(rng, picture, np.exp(rng.uniform(np.log(0.06), np.log(0.45))), label.boxes)) is not None:
            grounds.extend([ground] * 2 * (len(ground) > 90))
            yield Example(degraded(rng, ground) if rng.random() < 0.3 else ground, NOTHING, "trap")


def placed(rng: Generator, rgba: Pixels, grounds: list[Pixels]) -> Pixels:
    """An animal on another ground: lit by an infrared lamp, against the light, or plainly."""
    ground = resized(grounds[rng.integers(len(grounds))], 160, 160)
    animal = posed(
        rgba, 160 / rng.uniform(1.05, 1.9), rng.normal(0, 12), rng.uniform(0.85, 1.15), flip=rng.random() < 0.5
    )
    night = np.ptp(ground.astype(int), axis=2).mean() < 4 or rng.random() < 0.2
    colour = animal[..., :3].astype(np.float32)
    if night:
        # Fur and feathers lose most of their pattern in infrared.
        luma = grey(animal[..., :3])[..., None].astype(np.float32)
        level = np.clip(ground.mean() + rng.choice((-1, 1, 1)) * rng.uniform(15, 80), 25, 220)
        colour = (luma - luma[animal[..., 3] > 127].mean()) * rng.uniform(0.35, 1) + level
    elif rng.random() < 0.4:
        colour *= rng.uniform(0.12, 0.5)
    animal[..., :3] = np.clip(colour, 0, 255)
    paste(ground, animal, tuple(rng.normal(80, 9, 2)))
    return degraded(rng, ground, night=night, smallest=48)


def _weather(rng: Generator, ground: Pixels) -> Pixels:
    effects = (
        weather.moths,
        weather.moths,
        weather.webs,
        weather.rain,
        weather.snow,
        weather.shadows,
        weather.headlights,
    )
    scene = cv2.convertScaleAbs(resized(ground, 640, 360), alpha=rng.uniform(0.4, 1))
    draw = effects[rng.integers(len(effects))](rng, (640, 360))
    drawn = draw(scene.copy(), rng.uniform(1.5, 3.5))
    _, _, _, (x, y) = cv2.minMaxLoc(cv2.blur(grey(cv2.absdiff(drawn, scene)), (25, 25)))
    return degraded(rng, drawn[Box(x, y, x, y).window(rng.uniform(40, 200), 640, 360).slices])
