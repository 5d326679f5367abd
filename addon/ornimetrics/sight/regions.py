"""A camera's zones and masks."""

import cv2
import numpy as np

from ornimetrics.arrays import Pixels
from ornimetrics.geometry import Box, Polygon
from ornimetrics.settings.model import Camera


def counts(camera: Camera, box: Box) -> bool:
    """An animal counts by its middle or its feet: a zone drawn on the ground should catch what stands on it."""
    points = (box.centre, (box.centre[0], box.bottom - box.height * 0.05))

    def holds(polygons: tuple[Polygon, ...], count: int) -> bool:
        outlines = [np.array(polygon, np.float32) for polygon in polygons]
        return any(
            cv2.pointPolygonTest(each, point, measureDist=False) >= 0 for each in outlines for point in points[:count]
        )

    return (not camera.zones or holds(camera.zones, 2)) and not holds(camera.masks, 1)


def masked_pixels(camera: Camera, width: int, height: int) -> Pixels | None:
    if not camera.masks:
        return None
    mask = np.zeros((height, width), np.uint8)
    for polygon in camera.masks:
        cv2.fillPoly(mask, [np.round(np.array(polygon) * (width, height)).astype(np.int32)], (255,))
    return mask
