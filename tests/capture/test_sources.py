"""Each way that a camera can be reached, against a real server."""

import contextlib
import io
import itertools
import re
import threading

import av
import cv2
import numpy as np
import pytest

from ornimetrics.capture import transcode
from ornimetrics.capture.audio import read_sound
from ornimetrics.capture.clips import remux
from ornimetrics.capture.decoding import Decoder
from ornimetrics.capture.feed import Feed
from ornimetrics.capture.packets import read_packets, video_stream
from ornimetrics.capture.sources import open_media
from ornimetrics.errors import MediaError
from ornimetrics.messages.sight import TryCamera
from ornimetrics.sight.imaging import from_jpeg, to_jpeg
from ornimetrics.sight.live.trial import first_still, try_camera
from tests.sight.footage import film, lawn, packets
from tests.support.process import free_port, until
from tests.support.rtsp import Publisher, RtspServer
from tests.support.web_camera import WebCamera

SMALL = (160, 96)
NO_PICTURE = "did not answer|closed the connection"


@contextlib.contextmanager
def fed(url, **options):
    got = []
    with contextlib.closing(Feed(lambda: url, got.append, **options)) as feed:
        yield feed, got


@pytest.mark.parametrize(("path", "coding"), [("snap.jpg", ".jpg"), ("snapshot.cgi?n=1", ".jpg"), ("now", ".png")])
def test_a_snapshot_address_is_polled_through_a_failure_and_a_new_size(path, coding):
    with WebCamera(cv2.imencode(coding, lawn())[1].tobytes()) as camera:
        assert "one picture at a time" in try_camera(TryCamera(camera.url(path), advise=True)).advice[0]
        with fed(camera.url(path), snapshot_seconds=0.02) as (feed, got):
            until(lambda: got)
            camera.statuses = [503]
            until(lambda: not camera.statuses)
            count = len(got)
            until(lambda: len(got) > count + 2)
            assert len({packet.format for packet in got}) == 1
            camera.body = cv2.imencode(coding, lawn(SMALL))[1].tobytes()
            until(lambda: got[-1].format.width == SMALL[0])
            camera.body = b"<html>Log in</html>"
            assert re.search(NO_PICTURE, until(lambda: feed.problem))
        with pytest.raises(MediaError, match=NO_PICTURE):
            first_still(camera.url(path))


def test_a_password_that_looks_encoded_is_tried_as_typed_and_then_remembered():
    with WebCamera(to_jpeg(lawn()), "Bird%2024") as camera:
        assert first_still(camera.url("now")).width == 640
        refused = camera.wrong_logins
        assert first_still(camera.url("now")).width == 640
        assert camera.wrong_logins == refused


@pytest.mark.parametrize("port", ["99999", "0", "55a"])
def test_a_port_that_cannot_be_is_named(port):
    with pytest.raises(MediaError, match="port must be a number from 1 to 65535"):
        open_media(f"rtsp://admin:secret@127.0.0.1:{port}/main")


def test_a_camera_that_has_only_udp_is_read(tmp_path):
    rtp = free_port() // 2 * 2
    udp = {"rtspTransports": ["udp"], "rtpAddress": f"127.0.0.1:{rtp}", "rtcpAddress": f"127.0.0.1:{rtp + 1}"}
    with RtspServer(tmp_path, **udp) as server, Publisher(server.url("yard"), SMALL) as camera:
        assert first_still(camera.url).width == SMALL[0]


def test_rtmp_and_hls_give_every_frame_its_own_time(tmp_path):
    rtmp, hls = (f"127.0.0.1:{free_port()}" for _ in range(2))
    settings = {"rtmp": True, "rtmpAddress": rtmp, "hls": True, "hlsAddress": hls, "hlsAlwaysRemux": True}
    with (
        RtspServer(tmp_path, **settings, hlsVariant="mpegts") as server,
        Publisher(server.url("yard"), SMALL),
        fed(f"rtmp://{rtmp}/yard") as (_, by_rtmp),
        fed(f"http://{hls}/yard/index.m3u8") as (_, by_hls),
    ):
        until(lambda: min(len(by_rtmp), len(by_hls)) > 12)
    for got in (by_rtmp, by_hls):
        assert Decoder(got[0].format).decode_alone(got[0])[0][1].width == SMALL[0]
    assert by_hls[10].at - by_hls[0].at > 0.3  # unpaced, a whole segment would have one time


@pytest.mark.parametrize("prefix", ["file://", "file:", "crypto+file://", "concat:"])
def test_a_served_playlist_cannot_lead_to_a_local_file(tmp_path, prefix):
    private = film(tmp_path / "private.ts", 1, view=lawn(SMALL))
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{prefix}{private}\n#EXT-X-ENDLIST\n"
    with WebCamera(playlist.encode()) as camera, pytest.raises(MediaError):
        first_still(camera.url("list.m3u8"))


def test_a_microphone_is_not_sent_the_cameras_video(rtsp):
    live, stop = threading.Event(), threading.Event()

    def publish():
        with av.open(rtsp.url("both"), "w", format="rtsp", options={"rtsp_transport": "tcp"}) as output:
            video = output.add_stream("libx264", 10, {"tune": "zerolatency"}, width=SMALL[0], height=SMALL[1])
            sound = output.add_stream("pcm_alaw", 8000, layout="mono")
            for number in itertools.count():
                samples = av.AudioFrame.from_ndarray(np.ones((1, 800), np.int16), "s16", "mono")
                samples.rate, samples.pts = 8000, number * 800
                output.mux(video.encode(av.VideoFrame.from_ndarray(lawn(SMALL), "rgb24")) + sound.encode(samples))
                live.set()
                if stop.wait(0.05):
                    return

    publisher = threading.Thread(target=publish, daemon=True)
    publisher.start()
    try:
        assert live.wait(60)
        with contextlib.closing(read_sound(rtsp.url("both"))) as blocks:
            assert next(blocks).rate == 8000
        assert "is reading from path 'both', with TCP, 1 track (G711)" in rtsp.log
    finally:
        stop.set()
        publisher.join()


def test_a_stream_with_no_sound_cannot_be_listened_to(rtsp):
    with Publisher(rtsp.url("mute"), SMALL) as camera:
        with pytest.raises(MediaError, match="no sound track"):
            try_camera(TryCamera(camera.url, listen=True))
        with pytest.raises(MediaError, match="no sound track"):
            next(read_sound(camera.url))


@pytest.mark.parametrize(
    ("size", "rate", "key_every", "about"),
    [(SMALL, 10, 20, []), (SMALL, 2, 120, ["key frames", "2.0 frames a second"]), ((1920, 1080), 5, 5, ["substream"])],
)
def test_the_trial_advises(tmp_path, size, rate, key_every, about):
    seconds = 6 if size == SMALL else 1.4
    video = film(tmp_path / "a.ts", seconds, view=lawn(size), rate=rate, options={"g": str(key_every)})
    with WebCamera(video.read_bytes()) as camera:
        advice = try_camera(TryCamera(camera.url("live"), advise=True)).advice
    assert all(topic in text for topic, text in zip(about, advice, strict=True))


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_pictures_and_clips_are_turned_clockwise(tmp_path, degrees):
    view = lawn(SMALL)
    view[:32, :32] = 255
    upright = np.rot90(view, -degrees // 90)
    video = str(film(tmp_path / "a.mp4", 1, view=view))
    assert np.abs(from_jpeg(try_camera(TryCamera(video, degrees)).jpeg) - upright.astype(int)).mean() < 6
    with open_media(video) as container:
        turned = list(read_packets(container, video_stream(container, video), rotate=degrees))
    (clip := tmp_path / "clip.mp4").write_bytes(remux(turned))
    (converted := tmp_path / "converted.mp4").write_bytes(transcode.convert(str(clip)))
    (skipping := tmp_path / "skipping.mp4").write_bytes(remux(turned, skip=0.4))
    for path in (clip, converted, skipping):
        assert np.abs(from_jpeg(first_still(str(path)).jpeg) - upright.astype(int)).mean() < 6


def test_a_stream_that_describes_itself_only_at_a_late_key_frame_gives_a_clip(tmp_path):
    whole = film(tmp_path / "a.ts", 14, view=lawn(SMALL), options={"g": "60"})
    with av.open(str(whole)) as source, av.open(str(late := tmp_path / "late.ts"), "w") as output:
        stream = output.add_mux_stream("h264", width=SMALL[0], height=SMALL[1])
        for packet in list(source.demux())[1:-1]:
            packet.stream = stream
            output.mux(packet)
    got = packets(late)
    assert not got[0].format.described
    with av.open(io.BytesIO(remux(got))) as clip:
        assert [frame.width for frame in clip.decode(video=0)] == [SMALL[0]] * 10


def test_what_a_clip_skips_stays_skipped_when_it_is_converted(tmp_path):
    got = packets(film(tmp_path / "a.mp4", 10, view=lawn(SMALL), options={"g": "300"}))
    (clip := tmp_path / "clip.mp4").write_bytes(remux(got, skip=7))
    for mp4 in (clip.read_bytes(), transcode.convert(str(clip))):
        with av.open(io.BytesIO(mp4)) as video:
            assert len(list(video.decode(video=0))) == 15
            assert video.streams.video[0].duration * video.streams.video[0].time_base == pytest.approx(3, abs=0.3)
