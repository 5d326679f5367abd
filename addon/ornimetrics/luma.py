"""What both sight and health ask of a frame's luma."""

import numpy as np

from ornimetrics.arrays import Pixels

BLANK = 7  # grey levels, from darkest to lightest


def without_captions(luma: Pixels) -> Pixels:
    """Cameras print a sharp, bright clock along the top or bottom, whatever the lens sees."""
    margin = len(luma) // 8
    return luma[margin : len(luma) - margin]


def is_blank(luma: Pixels) -> bool:
    step = max(len(luma) // 90, 1)
    darkest, lightest = np.percentile(without_captions(luma)[::step, ::step], [1, 99])
    return bool(lightest - darkest < BLANK)
