"""Single pictures for the live view, the focus aid and trying a camera."""

from ornimetrics.capture.frames import Frame, whole
from ornimetrics.geometry import Box, Point
from ornimetrics.messages.sight import Still, TrackedBox
from ornimetrics.sight.imaging import sharpness, to_jpeg

FOCUS_SIDE = 480


def still_of(frame: Frame, max_width: int, focus: Point | None = None, boxes: tuple[TrackedBox, ...] = ()) -> Still:
    if focus is None:
        longest = max(round(max(frame.width, frame.height) * max_width / frame.width), 16)
        return Still(to_jpeg(frame.window(whole(frame), longest), 80), frame.width, frame.height, boxes)
    window = Box(*focus, *focus).scaled(frame.width, frame.height).window(FOCUS_SIDE, frame.width, frame.height)
    pixels = frame.window(window, FOCUS_SIDE)
    return Still(to_jpeg(pixels, 95), frame.width, frame.height, boxes, sharpness(pixels))
