"""Live cameras, through the sense and real servers."""

import base64
import contextlib
import io
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av
import numpy as np
import pytest

from ornimetrics.capture import feed, sources
from ornimetrics.errors import MediaError
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.messages.sight import CameraReport, Clip, Phase, Sighting, TakeStill, TryCamera
from ornimetrics.settings.model import Camera, Power, Settings
from ornimetrics.sight.imaging import from_jpeg, to_jpeg
from ornimetrics.sight.live import health_reports
from ornimetrics.sight.sense import Sight
from tests.sight.footage import ITHACA, Replay, chickadee, film, lawn, perching
from tests.support.process import free_port, until
from tests.support.rtsp import Publisher
from tests.support.web_camera import WebCamera

PASSWORD = "p#s@s/w"


def no_camera_runs():
    return not any(thread.name.startswith("camera ") for thread in threading.enumerate())


class Watching:
    def __init__(self, sight, messages):
        self.sight, self.messages = sight, messages

    def watch(self, *cameras, **settings):
        self.sight.apply(WorkerConfig(Settings(place=ITHACA, cameras=cameras, **settings)))

    def wait(self, kind, test=lambda _: True):
        """For the next such message, forgetting all before it."""
        found = until(
            lambda: next((each for each in list(self.messages) if isinstance(each, kind) and test(each)), None)
        )
        del self.messages[: next(index for index, each in enumerate(self.messages) if each is found) + 1]
        return found


@pytest.fixture(scope="module")
def sense(models):
    messages = []
    with contextlib.closing(Sight(WorkerConfig(), messages.append)) as sight:
        yield Watching(sight, messages)


@pytest.fixture
def watching(sense, monkeypatch):
    monkeypatch.setattr(health_reports, "REPORT_SECONDS", 0.5)
    sense.messages.clear()
    yield sense
    sense.watch()
    until(no_camera_runs)


@pytest.fixture
def mjpeg_camera():
    """It wants a password. Set `frozen` and it stops sending, with the connection left open."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.headers["Authorization"] != "Basic " + base64.b64encode(f"admin:{PASSWORD}".encode()).decode():
                self.send_response(401)
                self.send_header("WWW-Authenticate", 'Basic realm="camera"')
                self.end_headers()
                return
            server.connections += 1
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            mine = server.connections
            with contextlib.suppress(OSError):
                while not stop.wait(0.1):
                    if server.frozen != mine:
                        jpeg = to_jpeg(server.picture)
                        head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                        self.wfile.write(head.encode() + jpeg + b"\r\n")

        def log_message(self, *_):
            pass

    server, stop = ThreadingHTTPServer(("127.0.0.1", 0), Handler), threading.Event()
    server.picture, server.connections, server.frozen = lawn(), 0, None
    server.url = lambda password=PASSWORD: f"http://admin:{password}@127.0.0.1:{server.server_port}/video"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    stop.set()
    server.shutdown()


def test_an_rtsp_camera_with_a_substream_gives_a_visit_and_a_clip(watching, rtsp, tmp_path):
    view = lawn((1280, 720))
    footage = film(tmp_path / "bird.mp4", 30, perching(chickadee(300), 3, 7, (600, 400)), view=view)
    with Publisher(rtsp.url("main"), (1280, 720)) as main, Publisher(rtsp.url("sub"), (640, 360)) as substream:
        watching.watch(Camera("yard", "Yard", main.url, substream.url))
        watching.wait(CameraReport, lambda report: report.width == 1280)
        main.play(footage)
        substream.play(footage)
        ended = watching.wait(Sighting, lambda sighting: sighting.phase is Phase.ENDED)
        assert ended.answer.species == "Poecile atricapillus"
        assert abs(ended.last_seen - time.time()) < 60
        assert from_jpeg(ended.frame).shape == (720, 1280, 3)
        assert watching.wait(Clip).mp4
        assert from_jpeg(watching.sight.answer(TakeStill("yard", 320)).jpeg).shape == (180, 320, 3)
        assert from_jpeg(watching.sight.answer(TakeStill("yard", focus=(0.5, 0.5))).jpeg).shape == (480, 480, 3)


def test_either_stream_serves_alone_and_the_other_is_reported(watching, mjpeg_camera):
    good, refused = mjpeg_camera.url(), mjpeg_camera.url("wrong")
    watching.watch(Camera("yard", "Yard", good, refused))
    report = watching.wait(CameraReport, lambda report: report.substream_problem)
    assert (report.problem, report.main_problem) == (None, None)
    assert "password was refused" in report.substream_problem

    watching.watch(Camera("yard", "Yard", refused, good))
    report = watching.wait(CameraReport, lambda report: report.main_problem)
    assert (report.problem, report.substream_problem) == (None, None)
    assert "password was refused" in report.main_problem
    perching(chickadee(), 0, 1, (300, 200))(mjpeg_camera.picture, 0)
    assert watching.wait(Sighting).answer.kind == "bird"
    assert watching.sight.answer(TakeStill("yard")).width == 640


def test_a_snapshot_camera_on_its_side_gives_an_upright_visit_and_a_clip(watching):
    view = lawn()
    empty = to_jpeg(np.rot90(view).copy())
    with WebCamera(empty, PASSWORD) as camera:
        watching.watch(Camera("yard", "Yard", camera.url("snap.jpg"), rotate=90, snapshot_seconds=0.5))
        assert watching.wait(CameraReport, lambda report: not report.problem).width == 640
        perching(chickadee(), 0, 1, (300, 200))(view, 0)
        camera.body = to_jpeg(np.rot90(view).copy())
        watching.wait(Sighting, lambda sighting: sighting.answer.species == "Poecile atricapillus")
        watching.watch()
        assert from_jpeg(watching.wait(Sighting, lambda sighting: sighting.frame).frame).shape == (360, 640, 3)
        assert watching.wait(Clip).mp4


def test_a_clip_starts_near_the_arrival_however_old_the_key_frame(models, tmp_path):
    footage = film(tmp_path / "a.mp4", 16, perching(chickadee(), 12, 15, (300, 200)), options={"g": "300"})
    (clip,) = Replay(models, footage).of(Clip)
    with av.open(io.BytesIO(clip.mp4)) as video:
        assert len(list(video.decode(video=0))) / 5 == pytest.approx(6, abs=0.7)


def test_a_camera_whose_timestamps_stand_still_is_watched(watching, rtsp, tmp_path):
    with Publisher(rtsp.url("yard"), scene=lawn(), clock_runs=False) as camera:
        watching.watch(Camera("yard", "Yard", camera.url))
        watching.wait(CameraReport, lambda report: report.analysed_rate >= 2)
        camera.play(film(tmp_path / "bird.mp4", 4, perching(chickadee(), 1, 9, (300, 200))))
        ended = watching.wait(Sighting, lambda sighting: sighting.phase is Phase.ENDED)
        assert ended.answer.kind == "bird"
        assert ended.last_seen - ended.started > 2


def test_a_camera_that_comes_back_at_another_resolution_is_watched_again(watching, rtsp, tmp_path):
    watching.watch(Camera("yard", "Yard", rtsp.url("yard")))
    assert "no stream at that path" in watching.wait(CameraReport).problem
    with Publisher(rtsp.url("yard"), (320, 240)):
        watching.wait(CameraReport, lambda report: report.width == 320)
    watching.wait(CameraReport, lambda report: report.problem)
    with Publisher(rtsp.url("yard"), (640, 360)) as camera:
        watching.wait(CameraReport, lambda report: report.width == 640)
        camera.play(film(tmp_path / "bird.mp4", 9, perching(chickadee(), 1, 9, (300, 200))))
        assert watching.wait(Sighting).answer.kind == "bird"


@pytest.mark.parametrize("typed", [PASSWORD, "p%23s%40s%2Fw"])
def test_a_password_works_plainly_or_encoded(watching, mjpeg_camera, typed):
    assert watching.sight.answer(TryCamera(mjpeg_camera.url(typed))).width == 640


def test_a_wrong_password_is_named_and_not_shown(watching, mjpeg_camera, capfd):
    with pytest.raises(MediaError, match="password was refused") as refusal:
        watching.sight.answer(TryCamera(mjpeg_camera.url("wr#ng@one")))
    assert "ng@one" not in str(refusal.value) + capfd.readouterr().err


def test_a_camera_that_hangs_with_its_connection_open_is_reconnected(watching, mjpeg_camera, monkeypatch):
    monkeypatch.setattr(sources, "READ_TIMEOUT", 2)
    watching.watch(Camera("yard", "Yard", mjpeg_camera.url()))
    watching.wait(CameraReport, lambda report: report.codec == "mjpeg")
    mjpeg_camera.frozen = mjpeg_camera.connections
    assert PASSWORD not in watching.wait(CameraReport, lambda report: report.problem).problem
    watching.wait(CameraReport, lambda report: not report.problem)
    perching(chickadee(), 0, 1, (300, 200))(mjpeg_camera.picture, 0)
    assert watching.wait(Sighting).answer.kind == "bird"


def test_pausing_lets_the_camera_go(watching, mjpeg_camera):
    camera = Camera("yard", "Yard", mjpeg_camera.url())
    watching.watch(camera)
    watching.wait(CameraReport, lambda report: not report.problem)
    watching.watch(camera, power=Power.PAUSED)
    until(no_camera_runs)
    with pytest.raises(MediaError, match="paused"):
        watching.sight.answer(TakeStill("yard"))


def test_retries_back_off(monkeypatch):
    monkeypatch.setattr(feed, "FIRST_RETRY", 0.001)
    monkeypatch.setattr(feed, "MAX_RETRY", 0.016)
    waits, url = [], f"rtsp://127.0.0.1:{free_port()}/off"
    started = threading.Event()

    def resolve():
        started.wait()
        return url

    with contextlib.closing(feed.Feed(resolve, print)) as camera:
        wait = camera._stop.wait
        monkeypatch.setattr(camera._stop, "wait", lambda seconds: (waits.append(seconds), wait(seconds)))
        started.set()
        until(lambda: len(waits) > 7)
    assert waits[:7] == [0.001, 0.002, 0.004, 0.008, 0.016, 0.016, 0.016]


def test_the_sample_camera_shows_a_chickadee_marked_as_a_sample(watching):
    watching.sight.apply(WorkerConfig(Settings(cameras=(Camera("sample", "Sample", "sample"),))))
    sighting = watching.wait(Sighting, lambda sighting: sighting.phase is Phase.IDENTIFIED)
    assert (sighting.sample, sighting.answer.species) == (True, "Poecile atricapillus")


@pytest.mark.parametrize("url", ["file:///etc/passwd", "concat://a|b", "subfile://x", "ftp://127.0.0.1/x"])
def test_an_address_cannot_name_a_local_file(url):
    with pytest.raises(MediaError, match="must start with"):
        sources.open_media(url)


def test_a_playlist_cannot_lead_to_another_file(tmp_path):
    private = film(tmp_path / "private.ts", 1)
    for name, text in {
        "list.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{private}\n#EXT-X-ENDLIST\n",
        "list.mp4": "ffconcat version 1.0\nfile private.ts\n",
    }.items():
        (tmp_path / name).write_text(text)
        with pytest.raises(MediaError):
            sources.open_media(str(tmp_path / name))


def test_a_port_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(sources, "OPEN_TIMEOUT", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as mute, pytest.raises(MediaError, match="did not answer"):
        sources.open_media(f"rtsp://127.0.0.1:{mute.getsockname()[1]}/x")
