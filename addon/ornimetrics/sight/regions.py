"""A camera's zones and masks."""

from collections.abc import Sequence

import cv2
import numpy as np

from ornimetrics.arrays import Pixels
from ornimetrics.geometry import Box, Point, Polygon
from ornimetrics.settings.model import Camera

FEET = 0.95  # of a box's height, from its top


def counts(camera: Camera, box: Box) -> bool:
    """An animal counts by its middle or its feet: a zone drawn on the ground should catch what stands on it."""
    feet = box.centre[0], box.top + box.height * FEET
    in_zone = not camera.zones or _holds(camera.zones, box.centre) or _holds(camera.zones, feet)
    return in_zone and not _holds(camera.masks, box.centre)


def _holds(polygons: Sequence[Polygon], point: Point) -> bool:
    return any(cv2.pointPolygonTest(np.array(each, np.float32), point, measureDist=False) >= 0 for each in polygons)


def polygon_pixels(polygons: Sequence[Polygon], window: Box, width: int, height: int) -> Pixels:
    """255 inside the polygons, in a picture of this part of the frame."""
    mask = np.zeros((height, width), np.uint8)
    for polygon in polygons:
        points = (np.array(polygon) - window[:2]) * (width / window.width, height / window.height)
        cv2.fillPoly(mask, [np.round(points).astype(np.int32)], (255,))
    return mask
