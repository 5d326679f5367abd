"""Small operations on pictures."""

import cv2
import numpy as np

from ornimetrics.arrays import Pixels
from ornimetrics.errors import MediaError
from ornimetrics.geometry import Box

MIN_GAIN, MAX_GAIN = 1.1, 4.0  # times the contrast, that levelling may add
BLACK, CONTRAST, OUTLIERS = 10, 230, 0.5  # grey levels of a levelled crop; the percent at each end that is left out
NOISE_BLUR, TEST_BLUR = 0.6, 1.5  # pixels
CRISP = 0.75  # share of its edges that the blur takes from a perfectly sharp picture
FLAT = 4.0  # grey levels; edges this weak are noise
EDGE, WHOLE_FRAME = 0.004, 0.98  # of the frame: within which a box touches its edge, and from which it is all of it
GOOD_PIXELS, GOOD_LEVEL, GOOD_SHARPNESS = 128, 130, 0.56  # a crop that is larger, lighter or sharper is no more use
CUT_OFF = 0.45  # share of its quality that is left to an animal at the edge of the frame


def resized(image: Pixels, width: int, height: int) -> Pixels:
    shrinking = width * height < image.shape[0] * image.shape[1]
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC)


def fitted(image: Pixels, longest: int) -> Pixels:
    """Shrunk or enlarged, so that its longer side is `longest`."""
    height, width = image.shape[:2]
    across, down = (max(round(length * longest / max(width, height)), 1) for length in (width, height))
    return resized(image, across, down)


def grey(image: Pixels) -> Pixels:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


def to_jpeg(image: Pixels, quality: int = 88) -> bytes:
    return cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])[
        1
    ].tobytes()


def from_jpeg(jpeg: bytes) -> Pixels:
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR_RGB) if jpeg else None
    if image is None:
        raise MediaError("A stored picture is damaged.")
    return image


def levelled(crop: Pixels) -> Pixels:
    """Stretches a dim or flat crop towards the daylight photos that the networks learned from."""
    step = max(min(crop.shape[:2]) // 48, 1)
    low, high = np.percentile(crop[::step, ::step], (OUTLIERS, 100 - OUTLIERS))
    gain = min(CONTRAST / max(high - low, 1), MAX_GAIN)
    if gain <= MIN_GAIN:
        return crop
    return cv2.addWeighted(crop, gain, crop, 0, BLACK - low * gain)


def sharpness(image: Pixels) -> float:
    """From 0 to 1: how much of the strongest edges a slight blur would take away."""
    luma = cv2.GaussianBlur(grey(image).astype(np.float32), (0, 0), NOISE_BLUR)
    sharp, soft = (
        float(np.mean((cv2.Sobel(each, -1, 1, 0) ** 2 + cv2.Sobel(each, -1, 0, 1) ** 2) ** 2, dtype=np.float64)) ** 0.25
        for each in (luma, cv2.GaussianBlur(luma, (0, 0), TEST_BLUR))
    )
    return float(np.clip((1 - soft / (sharp + 1e-3)) / CRISP, 0, 1)) if sharp > FLAT else 0.0


def quality_of(crop: Pixels, box: Box, pixels: float) -> float:
    """From 0 to 1: the worst of size, light and focus, less for an animal that the frame cuts off."""
    side = min(max(crop.shape[:2]), GOOD_PIXELS)
    middle = resized(crop, side, side)[side // 6 : side - side // 6, side // 6 : side - side // 6]
    lit = float(np.percentile(middle, 90)) / GOOD_LEVEL
    cut_off = min(box.left, box.top, 1 - box.right, 1 - box.bottom) < EDGE and box.area < WHOLE_FRAME
    return min(pixels / GOOD_PIXELS, lit, sharpness(middle) / GOOD_SHARPNESS, 1) * (CUT_OFF if cut_off else 1)


def colour_distance(a: Pixels, b: Pixels) -> float:
    """From 0 to 1, between the middles of two crops."""
    middles = (resized(each, 40, 40)[10:30, 10:30] for each in (a, b))
    first, second = (cv2.calcHist([each], [0, 1, 2], None, [4] * 3, [0, 256] * 3) for each in middles)
    return cv2.compareHist(first, second, cv2.HISTCMP_BHATTACHARYYA)
