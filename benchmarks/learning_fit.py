"""Fits the backbone's `Projection`, which the station ships. Usage: python -m benchmarks.learning_fit."""

import numpy as np

from benchmarks.data import backbone
from benchmarks.learning_data import birds, variations
from ornimetrics.learning.baseline import is_acrobat
from ornimetrics.learning.projection import DATA, normalised

DIRECTIONS = 256
FLOOR = 5e-4  # variance; directions that vary less than this within one bird are left nearly whole
RIDGE = 3e-4


def main() -> None:
    views = {case: normalised(features) for case, features in variations().items()}
    healthy = views.pop("healthy")
    rows = healthy.reshape(-1, healthy.shape[-1])
    within = (healthy - healthy.mean(axis=1, keepdims=True)).reshape(rows.shape)
    variances, directions = np.linalg.eigh(np.cov(within.T))
    removed = 1 - FLOOR / (variances[-DIRECTIONS:] + FLOOR)
    # Fisher's discriminant: where altered birds go and healthy ones, in any light or place, do not.
    perching = [not is_acrobat(one.label.species) for one in birds("fit")[: len(healthy)]]
    shifts = np.stack(
        [(altered.mean(axis=1) - healthy.mean(axis=1))[perching].mean(axis=0) for altered in views.values()]
    )
    covariance = np.cov(healthy[perching].reshape(-1, rows.shape[1]).T)
    postures = np.linalg.solve(covariance + RIDGE * np.eye(rows.shape[1]), shifts.T).T
    arrays = {
        "centre": rows.mean(axis=0),
        "nuisance": (directions[:, -DIRECTIONS:] * np.sqrt(removed)).T,
        "postures": postures / (rows @ postures.T).std(axis=0)[:, None],
    }
    DATA.mkdir(exist_ok=True)
    np.savez_compressed(DATA / f"{backbone().id}.npz", **{name: one.astype(np.float16) for name, one in arrays.items()})


if __name__ == "__main__":
    main()
