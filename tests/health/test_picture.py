"""The limits were set on these same clips and frames, so this guards them against change and measures nothing."""

import av
import cv2
import numpy as np
import pytest

from ornimetrics.health.picture import picture_fault
from ornimetrics.health.problems import Code

FAULTS = {
    Code.TOO_DARK: lambda luma: luma * 0.05 + 16,
    Code.WASHED_OUT: lambda luma: luma * 4.0 + 100,
    Code.BLURRED: lambda luma: cv2.GaussianBlur(luma, (0, 0), 8),
    Code.SMEARED: lambda luma: cv2.blur(luma, (32, 1)),
}


def last_luma(path):
    with av.open(str(path)) as clip:
        *_, (_, frame) = zip(range(9), clip.decode(video=0), strict=False)
        return frame.to_ndarray(format="gray")


def noisy(picture):
    return np.clip(picture + np.random.default_rng(0).normal(0, 1.5, picture.shape), 0, 255).astype(np.uint8)


def test_the_working_cameras_that_the_limits_were_set_on_have_no_fault(shared_data):
    # The others have a title card, or fade to black.
    clips = [
        path
        for path in (shared_data / "clips").glob("*.mp4")
        if path.stem not in {"close-hevc", "night-deer", "tube-feeder"}
    ]
    lumas = [last_luma(path) for path in clips]
    lumas += [cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in shared_data.glob("camera-traps/*/00.jpg")]
    assert len(lumas) > 50
    assert {picture_fault(luma) for luma in lumas} == {None}


@pytest.mark.parametrize("clip", ["empty-rain-pan", "night-raccoon", "close-feeding"])
@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_found_despite_a_printed_clock(shared_data, clip, fault):
    luma = noisy(FAULTS[fault](last_luma(shared_data / f"clips/{clip}.mp4")))
    cv2.putText(luma, "2026-05-01 23:59:59", (10, 24), cv2.FONT_HERSHEY_SIMPLEX, 0.7, 255, 2)
    assert picture_fault(luma) is fault


def test_a_covered_lens():
    assert picture_fault(noisy(np.full((360, 640), 120))) is Code.BLURRED
