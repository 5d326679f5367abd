"""Writes hours of generated weather with animals at known times, as a folder that `evaluate` can score.

scripts/dev python -m benchmarks.footage.generate FOLDER [--seed N] [--hours H]
"""

import csv
from pathlib import Path

import cv2
import numpy as np
import typer

from benchmarks.clips import EMPTY_AT, empty_view
from benchmarks.data import CAMERAS, FOLDS
from benchmarks.footage.animals import Stay
from benchmarks.footage.scenes import Encoding, Scene, film
from benchmarks.footage.sprites import sprites
from ornimetrics.kinds import Kind

SIZE, RATE, SECONDS = (640, 360), 5, 300
# The weather, and when night falls. Eleven of them, so that each meets every fold.
CONDITIONS = (
    (("clouds", "wind"), None),
    (("moths", "webs"), 0),
    (("shadows", "wind"), None),
    (("rain",), 0),
    (("swinging", "wind", "clouds"), None),
    (("headlights", "moths"), 0),
    (("rain", "wind"), None),
    (("snow",), 0),
    (("snow", "swinging"), None),
    (("wind", "moths"), SECONDS / 2),
    (("wind", "swinging", "webs", "headlights"), 0),
)
BY_DAY = (*[Kind.BIRD] * 6, Kind.SQUIRREL, Kind.SQUIRREL, Kind.RODENT, Kind.CAT)
AT_NIGHT = (*[Kind.RODENT] * 5, Kind.RACCOON, Kind.RACCOON, Kind.CAT, Kind.FOX)
COLUMNS = ("file", "kind", "start", "end", "night", "pixels", "fold", "weather")


def scene_for(seed: int, index: int, seconds: float = SECONDS) -> Scene:
    """Its view and its animals all come from one fold, so a head fitted without that fold has seen none of them."""
    rng, fold = np.random.default_rng([seed, index]), index % FOLDS
    weathers, night_from = CONDITIONS[index % len(CONDITIONS)]
    views = [name for name in EMPTY_AT if name.startswith(CAMERAS[fold])]
    if night_from != 0:
        views = [name for name in views if not name.startswith("night")]
    scene = Scene(int(rng.integers(2**31)), empty_view(rng.choice(views)), SIZE, seconds, weathers, [], night_from)
    start = rng.uniform(10, 40)
    while start < seconds - 25:
        kind = (kinds := AT_NIGHT if scene.is_night(start) else BY_DAY)[rng.integers(len(kinds))]
        if cast := [sprite for sprite in sprites(fold) if sprite.label.kind is kind]:
            stay = rng.uniform(3 if kind is Kind.BIRD else 6, 18)
            scene.stays.append(Stay.plan(rng, cast[rng.integers(len(cast))], SIZE, start, stay))
            start += stay + rng.uniform(20, 70)
    return scene


def generate(folder: Path, seed: int = 1, hours: float = 6) -> None:
    cv2.setNumThreads(1)
    rows = []
    for index in range(round(hours * 3600 / SECONDS)):
        scene, name = scene_for(seed, index), f"{seed}-{index:03}.mp4"
        if not (folder / name).exists():
            film(scene, RATE, [Encoding(folder / name, SIZE)])
        common = {"file": name, "fold": index % FOLDS, "weather": " ".join(scene.weathers)}
        for stay in scene.stays:
            times = {"start": round(stay.start, 1), "end": round(stay.end, 1), "night": int(scene.is_night(stay.start))}
            rows.append(common | times | {"kind": stay.sprite.label.kind, "pixels": stay.pixels})
    with (folder / "labels.csv").open("w", newline="") as table:
        writer = csv.DictWriter(table, COLUMNS)
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    typer.run(generate)
