"""Fits the directions in which the second opinion's embedding moves when a bird fluffs up or lies on its side.

python -m models.fit_postures
"""

import zlib

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from benchmarks.welfare_pictures import FORMS, welfare_pictures
from ornimetrics.learning.baseline import is_acrobat
from ornimetrics.learning.signs import LIMITS, POSTURES, scores_of

FALSE_RATE = 1 / 30_000  # of each sign; at 300 visits a day, the three together raise about one false flag a month
TAIL = 30  # scores


def safe_limit(healthy: np.ndarray) -> float:
    """There are too few photos to see so rare a score, so an exponential tail is fitted to the highest."""
    start, *highest = np.sort(healthy)[-TAIL - 1 :]
    return float(start + (np.mean(highest) - start) * np.log(TAIL / len(healthy) / FALSE_RATE))


def main() -> None:
    healthy = [row for case in ("pasted", "more-pasted", "clips", *FORMS) for row in welfare_pictures("tune", case)]
    fitted = {}
    for sign in ("fluffed", "lying"):
        altered = welfare_pictures("tune", sign) + welfare_pictures("tune", f"more-{sign}")
        rows = [(*row, False) for row in healthy] + [(*row, True) for row in altered]
        species, vectors, truth = zip(*(one for one in rows if sign != "lying" or not is_acrobat(one[0])), strict=True)
        vectors, truth, model = np.array(vectors), np.array(truth), LogisticRegression(C=30, max_iter=500)
        folds = PredefinedSplit([zlib.crc32(str(name).encode()) % 5 for name in species])
        scores = cross_val_predict(model, vectors, truth, cv=folds, method="decision_function")
        over = scores >= LIMITS[sign]
        print(f"{sign}: a safe limit is {safe_limit(scores[~truth]):.2f}")
        print(f"{sign}, out of fold: {over[truth].mean():.0%} found, {over[~truth].sum()} of {(~truth).sum()} false")
        model.fit(vectors, truth)
        fitted[sign] = np.float32([*model.coef_[0], *model.intercept_])
    np.savez_compressed(POSTURES, **fitted)
    print(f"unwell: a safe limit is {safe_limit(np.array([scores_of(one)['unwell'] for _, one in healthy])):.2f}")


if __name__ == "__main__":
    main()
