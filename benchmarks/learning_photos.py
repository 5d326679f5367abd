"""What sight makes of real photos before any lesson, made once and cached."""

from collections import Counter
from dataclasses import replace

import numpy as np

from benchmarks.data import labels, made_small, read
from benchmarks.folds import shipped
from benchmarks.footage.sprites import sprites
from benchmarks.learning_data import Backdrop, encoded, photos_of, seeded, stored
from ornimetrics.arrays import Floats, Pixels
from ornimetrics.capture.frames import PhotoFrame
from ornimetrics.cli.example_builder import ScoreRecorder, heard_in
from ornimetrics.evaluation.labels import Label
from ornimetrics.geometry import WHOLE, Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import Scores, WorkerConfig
from ornimetrics.settings.model import Settings
from ornimetrics.sight.classification.prediction import Prediction
from ornimetrics.sight.detection import Proposal
from ornimetrics.sight.species.priors import Priors
from ornimetrics.sound.files import RecordingAnalyzer

SIDE, MAX_OF_A_SPECIES = 66, 60


def _classified(picture: Pixels, box: Box = WHOLE) -> Prediction:
    return shipped().classifier.classify(PhotoFrame(picture), 0, Proposal(box))


@stored
def small_photos(part: str) -> list[tuple[str, Scores, Floats]]:
    """Each photo's species, the scores that sight gives it at 66 px, and its features."""
    found, taken = [], Counter()
    for label in photos_of(part)[:: 2 if part == "fit" else 1]:
        taken[label.species] += 1
        if taken[label.species] <= MAX_OF_A_SPECIES:
            picture, heard = made_small(read(label.path), SIDE), ScoreRecorder()
            prediction = _classified(picture)
            if prediction.bird is None:
                prediction = replace(
                    prediction,
                    bird=shipped().classifier.bird_scores(
                        prediction.crop, shipped().classifier.backbone.encode(prediction.crop)
                    ),
                )
            shipped().namer.name([prediction], 1, Priors(WorkerConfig(Settings(place=label.place), lessons=heard)))
            found.append((label.species, heard.scores, prediction.features))
    return found


@stored
def pots(part: str) -> list[dict[str, list[tuple[Scores, Floats]]]]:
    """Garden objects, by day and in grey: crops of each alone, and with a rat or mouse of any size in front."""
    rng, half = seeded("pots", part), part == "measure"
    rodents = [one for fold in range(half, 6, 2) for one in sprites(fold) if one.label.kind is Kind.RODENT]
    found = []
    for index, label in enumerate([one for one in labels("empty") if one.columns["source"] == "garden"][half::2]):
        photo = read(label.path)
        pot = photo[: min(photo.shape[:2]), : min(photo.shape[:2])]
        stage, crops = Backdrop(pot, close=True), {"alone": [], "rodent": []}
        for _ in range(8):
            crops["alone"] += stage.crops(np.zeros((8, 8, 4), np.uint8), rng, 1)
        for _ in range(12):
            rodent = rodents[rng.integers(len(rodents))].rgba
            margin = round(max(rodent.shape[:2]) * rng.uniform(0, 0.5))
            crops["rodent"] += stage.crops(np.pad(rodent, [(margin, margin), (margin, margin), (0, 0)]), rng, 1)
        channels = [1, 1, 1] if index % 2 else [0, 1, 2]
        found.append({case: [_kinds(one[..., channels]) for one in some] for case, some in crops.items()})
    return found


@stored
def poultry() -> list[tuple[bool, Floats]]:
    """Whether the first chicken in each photo is labelled healthy, and its features."""
    found = []
    for label in labels("poultry"):
        photo = read(label.path)
        height, width = photo.shape[:2]
        box = (label.boxes[0] if label.boxes else Box(0, 0, 1, 1)).scaled(width, height)
        crop = photo[box.window(box.size * 1.2, width, height).slices]
        found.append((label.columns["label"] == "healthy", encoded([crop])))
    return found


@stored
def night_spots() -> list[dict[str, list[tuple[Scores, Floats]]]]:
    """Real infrared: each rodent in the camera traps, and the same spot in frames where it is elsewhere."""
    found, traps = [], labels("camera-traps")
    for label in (one for one in traps if one.kind is Kind.RODENT and one.boxes):
        box, burst = label.boxes[0], [one for one in traps if one.path.parent == label.path.parent]
        away = [one for one in burst if not any(other.intersection(box.grown(1.3)).area for other in one.boxes)]
        if len(away) > 2:
            shown = {"alone": [away[0], away[-1], away[len(away) // 2]], "rodent": [label]}
            found.append({case: [_kinds(read(one.path), box) for one in some] for case, some in shown.items()})
    return found


@stored
def trapped() -> list[tuple[Label, Scores, Floats]]:
    """The animals in the camera traps."""
    boxed = [label for label in labels("camera-traps") if label.boxes]
    return [(label, *_kinds(read(label.path), label.boxes[0])) for label in boxed]


def _kinds(picture: Pixels, box: Box = WHOLE) -> tuple[Scores, Floats]:
    prediction = _classified(picture, box)
    return shipped().scorer.score([prediction.cues]).by_label, prediction.features


@stored
def recordings() -> list[tuple[Label, Scores, Floats]]:
    """Each recording, the best confidence of each species that sound hears in it, and its features."""
    analyzer = RecordingAnalyzer(WorkerConfig(), lambda _: None)
    return [
        (one, heard_in(analyzer, one.path), analyzer.features(one.path)[0]) for one in labels("sounds") if one.species
    ]
