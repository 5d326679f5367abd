from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.geometry import Box

quick = settings(max_examples=200, derandomize=True)
lengths = st.floats(0.5, 500)
boxes = st.builds(Box.around, st.tuples(st.floats(-50, 700), st.floats(-50, 700)), lengths, lengths)


@quick
@given(boxes, lengths, st.integers(1, 640), st.integers(1, 640))
def test_a_window_is_whole_pixels_inside_the_frame(box, side, width, height):
    window = box.window(side, width, height)
    assert window.inside(Box(0, 0, width, height)) == 1
    assert all(isinstance(edge, int) for edge in window)


@quick
@given(boxes, boxes)
def test_overlap_is_symmetric_and_bounded(a, b):
    assert 0 <= a.iou(b) == b.iou(a) <= min(a.inside(b), b.inside(a)) + 1e-9
    assert a.inside(a.union(b)) == 1
