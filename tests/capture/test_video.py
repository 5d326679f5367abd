import io
from dataclasses import replace

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.capture.clips import remux
from ornimetrics.capture.decoding import Decoder, PacketRing
from ornimetrics.capture.feed import Anchor, Restamper
from ornimetrics.capture.frames import VideoFrame, whole
from ornimetrics.capture.packets import Packet
from ornimetrics.geometry import Box
from tests.sight.footage import film, lawn, packets

quick = settings(max_examples=40, deadline=None, derandomize=True)


def clock(frame, at):
    frame[:32, :32] = round(at * 10) * 3


@pytest.fixture(scope="module", params=["plain", "b-frames", "h265", "mjpeg"])
def stream(request, tmp_path_factory):
    codec, options = {
        "plain": ("libx264", {}),
        "b-frames": ("libx264", {"bf": "3", "b_strategy": "0"}),
        "h265": ("libx265", {"x265-params": "log-level=none:open-gop=0"}),
        "mjpeg": ("mjpeg", {}),
    }[request.param]
    path = tmp_path_factory.mktemp("footage") / "clock.mp4"
    return packets(film(path, 8, clock, view=lawn((160, 96)), rate=10, codec=codec, options=options))


@quick
@given(ticks=st.lists(st.integers(0, 79), min_size=1, max_size=5).map(sorted))
def test_the_ring_gives_the_frame_that_is_asked_for(stream, ticks):
    ring = PacketRing()
    for packet in stream:
        ring.add(packet)
    for tick in ticks:
        assert ring.frame_at(tick / 10).window(Box(8, 8, 24, 24), 16).mean() / 3 == pytest.approx(tick + 0.5, abs=0.9)


def test_the_ring_forgets_whole_groups(stream, monkeypatch):
    monkeypatch.setattr(PacketRing, "SECONDS", 3)
    ring = PacketRing()
    for packet in stream:
        ring.add(packet)
    kept = ring.since(0)
    assert kept[0].key
    assert 2.9 <= stream[-1].at - kept[0].at < 5.3


def test_damaged_packets_are_counted_and_the_first_is_logged(stream, caplog):
    def count(packets):
        decoder, ring = Decoder(packets[0].format), PacketRing()
        frames = [frame for packet in (*packets, None) for frame in decoder.decode(packet)]
        for packet in packets:
            ring.add(packet)
        for at in (0.3, 0.4, 1):
            ring.frame_at(at)
        ring.clear()
        return decoder.errors, ring.errors, frames[-1][0]

    assert count(stream) == (0, 0, pytest.approx(7.9))
    assert not caplog.records
    damaged = [replace(packet, data=b"\xff" * 64) if index in {3, 4} else packet for index, packet in enumerate(stream)]
    assert count(damaged) == (2, 2, pytest.approx(7.9))
    assert caplog.text.count("cannot be decoded") == 2  # once by each of the two


def test_a_clip_holds_the_cameras_own_frames(stream):
    start = next(index for index, packet in enumerate(stream) if packet.key and packet.at > 1)
    with av.open(io.BytesIO(remux(stream[start:]))) as clip:
        frames = [VideoFrame(frame).luma for frame in clip.decode(video=0)]
    decoder = Decoder(stream[0].format)
    originals = [frame.luma for packet in (*stream[start:], None) for _, frame in decoder.decode(packet)]
    assert len(frames) == len(originals)
    assert np.array_equal(frames, originals)


@quick
@given(
    colour=st.tuples(*[st.integers(0, 255)] * 3),
    name=st.sampled_from(["yuv420p", "yuvj422p", "yuyv422", "yuv420p10le"]),
)
def test_windows_keep_their_colour(colour, name):
    frame = VideoFrame(
        av.VideoFrame.from_ndarray(np.full((48, 64, 3), colour, np.uint8), "rgb24").reformat(format=name)
    )
    assert frame.window(Box(5, 7, 30, 22), 100).shape == (15, 25, 3)
    assert np.abs(frame.window(whole(frame), 16).astype(int) - colour).max() <= 5


@quick
@given(delays=st.lists(st.floats(0, 1), min_size=30, max_size=60), jump=st.sampled_from([0, -86400, 3600]))
def test_packets_are_stamped_with_our_time_whatever_the_clock_does(delays, jump):
    anchor = Anchor()
    for second, delay in enumerate(delays):
        now = 1e9 + second + delay + (jump if second >= 10 else 0)
        at = 500 + second + anchor.offset(500 + second, now)
        assert at <= now + 1e-3
        assert now - at < 1.01 or 10 <= second < 17


@quick
@given(speed=st.sampled_from([0, 0.0001, 0.1, 1]), delays=st.lists(st.floats(0, 0.09), min_size=300, max_size=300))
def test_a_clock_that_stands_still_or_crawls_is_replaced_by_ours(speed, delays):
    restamper = Restamper()
    stamps = [
        restamper.restamp(Packet(None, b"", False, at := index / 10 * speed, at, 0), index / 10 + delay).dts
        for index, delay in enumerate(delays)
    ]
    assert stamps == sorted(stamps)
    assert stamps[-1] - stamps[-151] == pytest.approx(15, abs=1e-6 if speed == 1 else 0.1)
