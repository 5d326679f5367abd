"""What is wrong with one frame, and whether the sun should be lighting it."""

from math import asin, cos, degrees, radians, sin, tau

import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.health.problems import Code
from ornimetrics.luma import without_captions
from ornimetrics.settings.model import Place

# Levels suit both full-range luma and video's 16 to 235.
DIM, WHITE, FLAT = 48, 230, 14
MAX_WHITE_SHARE = 0.6
SOFT, CRISP = 0.25, 0.4
EDGE_SPAN = 6
STRONGEST = 99.7  # percentile
DAY, YEAR = 86_400, 365.2422 * 86_400
TILT = radians(23.44)


def picture_fault(luma: Pixels) -> Code | None:
    scene = without_captions(luma)
    height, width = scene.shape[0] // 2 * 2, scene.shape[1] // 2 * 2
    if min(height, width) <= 2 * EDGE_SPAN:
        return None
    # Averaging four pixels halves the sensor's noise, which would pass for detail.
    rows = scene[0:height:2, :width].astype(np.float32) + scene[1:height:2, :width]
    picture = (rows[:, 0::2] + rows[:, 1::2]) / 4
    darkest, brightest = np.percentile(picture[::2, ::2], [1, 99.5])
    if brightest < DIM and brightest - darkest < 1.5 * FLAT:
        return Code.TOO_DARK
    if np.mean(picture >= WHITE) > MAX_WHITE_SHARE:
        return Code.WASHED_OUT
    softer, crisper = sorted((_steepness(picture), _steepness(picture.T)))
    if brightest - darkest < FLAT or crisper < SOFT:
        # A few faint smudges on black are a lack of light, not of focus.
        return Code.TOO_DARK if np.percentile(picture, 90) < DIM / 2 else Code.BLURRED
    return Code.SMEARED if softer < SOFT and crisper > CRISP else None


def _steepness(picture: Floats) -> float:
    """The share of the strongest edges' rise that happens in one step: 1 when sharp, 1/6 when they are ramps."""
    step, rise = (np.percentile(np.abs(picture[::2, n:] - picture[::2, :-n]), STRONGEST) for n in (1, EDGE_SPAN))
    return float(step / max(rise, 1.0))


def sun_elevation(place: Place, at: float) -> float:
    """In degrees, to within a few."""
    declination = -TILT * cos(tau * (at + 10 * DAY) / YEAR)  # the epoch is ten days after a solstice
    hour_angle = tau * (at / DAY - 0.5) + radians(place.longitude)
    latitude = radians(place.latitude)
    return degrees(asin(sin(latitude) * sin(declination) + cos(latitude) * cos(declination) * cos(hour_angle)))
