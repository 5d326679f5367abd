"""A model that gives a crop's features for one purpose: welfare, or telling individuals apart."""

from collections.abc import Mapping
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.inference.manifest import ModelSpec
from ornimetrics.inference.runtimes import open_network
from ornimetrics.sight.imaging import resized
from ornimetrics.sight.networks.contract import ImageInput, Replaceable, fits, misfit


class Embedder(Replaceable):
    """With a scorer, a row's squared length is the crop's Mahalanobis distance from the scorer's healthy birds."""

    def __init__(self, spec: ModelSpec, files: Mapping[str, Path]) -> None:
        self.id = spec.id
        path, width = files["model"], spec.contract["features"]
        self._network = open_network(path)
        self._input = ImageInput.of(spec.contract, self._network, path)
        shapes = self._input.outputs_of(self._network)
        if not any(fits(shapes[0], shape) for shape in ((1, width), (1, 1, 1, width))):
            raise misfit(path, f"an output of 1x{width}", shapes)
        self._scorer = _read_scorer(files["scorer"], width) if "scorer" in files else None

    def embed(self, crop: Pixels) -> Floats:
        side = self._input.size
        features = self._network.run(self._input.tensor(resized(crop, side, side)))[0].ravel()
        if self._scorer:
            mean, root = self._scorer
            features = (features - mean) @ root
        return features.astype(np.float32)


def _read_scorer(path: Path, width: int) -> tuple[Floats, Floats]:
    """The mean, and a square root of the inverse covariance."""
    expected = f"a mean of {width} and an inv_cov of {width}x{width}"
    try:
        with np.load(path, allow_pickle=False) as arrays:
            mean, inverse = arrays["mean"].ravel(), arrays["inv_cov"]
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile):
        raise misfit(path, expected, "no such arrays of plain numbers") from None
    if (mean.shape, inverse.shape) != ((width,), (width, width)):
        raise misfit(path, expected, [mean.shape, inverse.shape])
    scales, directions = np.linalg.eigh(inverse.astype(np.float64))
    return mean.astype(np.float32), (directions * np.sqrt(scales.clip(0))).astype(np.float32)
