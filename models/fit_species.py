"""Fits how the species opinions are fused and calibrated. See models/species_fusion.md.

scripts/dev python -m models.fit_species
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace

import cv2
import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.data import WORK, backbone, bird_photos, made_small, ranges, read, second_opinion, species_model
from ornimetrics.sight.imaging import levelled
from ornimetrics.sight.species.bird_classes import BirdClasses, bird_probabilities
from ornimetrics.sight.species.fusion import WEIGHTS, Fusion, Opinions, padded

SIDES = (224, 66)
UNKNOWN_SHARE = 0.15  # how often a feeder bird is taken to be one that no model knows
UNKNOWN_NAMED = 0.27  # the threshold lets this share of them get a name
Case = tuple[Opinions, int]


def outputs() -> dict[str, np.ndarray]:
    path = WORK / "species-outputs.npz"
    if not path.exists():
        crops = (levelled(made_small(read(label.path), side)) for label in bird_photos(garden=False) for side in SIDES)
        rows = (
            (species_model().score(crop), bird_probabilities(backbone().encode(crop)), second_opinion().embed(crop))
            for crop in crops
        )
        np.savez(path, **dict(zip(("model", "birds", "looks"), zip(*rows, strict=True), strict=True)))
    return dict(np.load(path))


def cases(*, with_model: bool, without_truth: bool = False) -> Iterator[Case]:
    """Each photo at each size. One in five has no place."""
    classes = BirdClasses(species_model().species if with_model else [])
    stored, count = outputs(), len(classes.species)
    photos = [(label, side) for label in bird_photos(garden=False) for side in SIDES]
    for index, ((label, side), model, birds) in enumerate(zip(photos, stored["model"], stored["birds"], strict=True)):
        truth = classes.species.index(label.species) if label.species in classes.species else -1
        occurrence = ranges().occurrence(label.place, None) if index % 10 > 1 else {}
        known = np.arange(count) != (truth if without_truth else -1)
        kept = birds * ~classes.own_classes(~known)
        yield (
            Opinions(
                padded(model if with_model else model[-1:], count),
                classes.support(kept / kept.sum()),
                classes.has_own,
                np.array([occurrence.get(each, 0.03 if occurrence else 1) for each in classes.species]),
                known,
                side,
            ),
            -1 if without_truth else truth,
        )


def fit(*, with_model: bool) -> Fusion:
    known = list(cases(with_model=with_model))
    unknown = list(cases(with_model=with_model, without_truth=True))

    def fusion(values: np.ndarray) -> Fusion:
        return Fusion(tuple(values[:3].round(6)), tuple(np.exp(values[3:])), (), 0)

    def loss(values: np.ndarray) -> float:
        candidate = fusion(values)
        return -np.mean([np.log(candidate.posterior(case)[truth] + 1e-4) for case, truth in known if truth >= 0])

    start = np.array([0.7, 0.7, 0.7, -4, -5, -9, -3, -4, -7])
    bounds = [(0, 1.5)] * 3 + [(-12, 0)] * 6
    fused = fusion(minimize(loss, start, bounds=bounds, options={"eps": 1e-3, "maxiter": 25}).x)
    both = [(case, fused.posterior(case), truth) for case, truth in known + unknown]
    right = np.array([posterior.argmax() == truth for _, posterior, truth in both])
    weights = np.repeat([1 - UNKNOWN_SHARE, UNKNOWN_SHARE], len(known))
    cues = [fused.cues(case, posterior) for case, posterior, _ in both]
    calibration = LogisticRegression(C=3, fit_intercept=False, max_iter=2000).fit(cues, right, weights).coef_[0]
    fused = replace(fused, calibration=tuple(calibration))
    confidence = np.array([fused.confidence(case, posterior) for case, posterior, _ in both])
    large = np.array([case.pixels == max(SIDES) for case, _ in known])
    threshold = max(float(np.quantile(confidence[len(known) :][large], 1 - UNKNOWN_NAMED)), 0.5 if with_model else 0.8)
    for name, part in (("224 px", large), ("66 px", ~large)):
        named, correct = confidence[: len(known)][part] >= threshold, right[: len(known)][part]
        print(
            f"{name}: top-1 {correct.mean():.1%}, named {(named & correct).mean():.1%} at {correct[named].mean():.1%}"
        )
    return replace(fused, threshold=threshold)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    fitted = {"both": asdict(fit(with_model=True)), "backbone": asdict(fit(with_model=False))}
    rounded = json.loads(json.dumps(fitted), parse_float=lambda text: float(f"{float(text):.4g}"))
    WEIGHTS.write_text(json.dumps(rounded, indent=1) + "\n")
