"""Generated: a frame of a real clip, held still and encoded, with or without a sensor's noise."""

from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from ornimetrics.health.frozen import FreezeCheck
from tests.health.test_picture import last_luma

SIZE, KEY_EVERY, KEY_FRAMES = (320, 180), 4, 58  # each key frame stands for half a minute


def key_frames(picture, *, noise, clock, options):
    encoder, decoder = av.CodecContext.create("libx264", "w"), av.CodecContext.create("h264", "r")
    encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = *SIZE, "yuv420p", Fraction(1, 2)
    encoder.options = {"preset": "veryfast", "tune": "zerolatency", "g": str(KEY_EVERY), "threads": "1"} | options
    rng = np.random.default_rng(0)
    for index in range(KEY_EVERY * (KEY_FRAMES + 10)):
        luma = np.uint8(np.clip(picture + rng.normal(0.5, noise, picture.shape), 0, 255))
        if clock:
            cv2.putText(luma, f"12:{index // 60:02}:{index % 60:02}", (5, 15), cv2.FONT_HERSHEY_SIMPLEX, 0.4, 255)
        frame = av.VideoFrame.from_ndarray(luma, "gray").reformat(format="yuv420p")
        frame.pts = index
        for decoded in (each for packet in encoder.encode(frame) for each in decoder.decode(packet)):
            if decoded.key_frame and index >= KEY_EVERY * 10:  # the rate control has settled
                yield decoded.to_ndarray(format="gray")


def is_frozen(frames, *, daylight=True):
    check = FreezeCheck()
    for index, luma in enumerate(frames):
        check.key_frame(luma, index * 30, daylight=daylight)
    return check.on


@pytest.fixture(params=["ground-feeding", "empty-rain-pan"])
def picture(request, shared_data):
    return cv2.resize(last_luma(shared_data / f"clips/{request.param}.mp4"), SIZE, interpolation=cv2.INTER_AREA)


@pytest.mark.parametrize("options", [{"crf": "26"}, {"b": "40k"}, {"b": "40k", "maxrate": "40k", "bufsize": "80k"}])
def test_a_frozen_picture_shows_within_half_an_hour_and_a_still_scene_never(picture, options):
    assert is_frozen(key_frames(picture, noise=0, clock=True, options=options))
    assert is_frozen(key_frames(picture, noise=0, clock=False, options=options))
    assert not is_frozen(key_frames(picture, noise=1, clock=True, options=options))


def test_a_bird_that_comes_and_goes_does_not_make_the_empty_frames_too_alike(picture):
    frames = list(key_frames(picture, noise=0.7, clock=True, options={"crf": "26"}))
    for index, frame in enumerate(frames):
        if index % 4:
            frame[70:105, 125:155] = np.random.default_rng(index).integers(0, 255, (35, 30))
    assert not is_frozen(frames)


def test_a_noiseless_camera_is_not_frozen_while_its_light_changes_or_at_night(picture):
    assert not is_frozen(np.uint8(picture * (1 - index / 600)) for index in range(120))
    assert not is_frozen([picture] * 120, daylight=False)
