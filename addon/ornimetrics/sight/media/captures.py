"""Capture mode: the detectors' windows, labelled with what is known to be in them."""

from collections.abc import Iterator

from ornimetrics.geometry import SAME_PLACE
from ornimetrics.messages.sight import CapturedWindow
from ornimetrics.sight.detection import FRAME_INPUT_PIXELS, MIN_SCORE
from ornimetrics.sight.imaging import to_jpeg
from ornimetrics.sight.pipeline import Result


def captured_windows(result: Result) -> Iterator[CapturedWindow]:
    """A window in which something is detected that nothing has judged is not known to be empty, so it is left out."""
    turn = result.turn
    for each in turn.windows:
        frame, detected = each.frame, (one.box for one in each.proposals if one.score >= MIN_SCORE)
        judged = [*(box for _, box in result.in_view), *result.refuted]
        if all(any(box.overlap(other) > SAME_PLACE for other in judged) for box in detected):
            window = each.window.scaled(1 / frame.width, 1 / frame.height)
            animals = tuple((name, box.relative_to(window)) for name, box in result.in_view if box.overlap(window))
            jpeg = to_jpeg(frame.window(each.window, FRAME_INPUT_PIXELS), 95)
            yield CapturedWindow(turn.context.camera.id, turn.at, jpeg, animals)
