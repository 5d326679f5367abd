import contextlib
import itertools
import json
import threading
import time
from fractions import Fraction

import av
import numpy as np

from tests.support.process import ENVIRONMENTS, Server


class RtspServer(Server):
    def __init__(self, folder, **settings):
        super().__init__(folder)
        self._settings = settings

    def start(self):
        # mediamtx opens five protocols on every interface unless told otherwise.
        path = self.folder / "mediamtx.yml"
        settings = {"rtspAddress": f"127.0.0.1:{self.port}", "rtspTransports": ["tcp"], "readTimeout": "60s"}
        settings |= dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False) | {"paths": {"all_others": {}}}
        path.write_text(json.dumps(settings | self._settings))
        self.launch(ENVIRONMENTS / "servers/bin/mediamtx", path)

    def url(self, path):
        return f"rtsp://127.0.0.1:{self.port}/{path}"


class Publisher:
    """A live H.264 camera, as a context manager. It shows a plain scene, except while it plays a clip."""

    def __init__(self, url, size=(640, 360), rate=10, scene=None, clock_runs=True, key_every=None):
        self.url, self._size, self._rate = url, size, rate
        if scene is None:
            scene = np.random.default_rng(0).integers(90, 130, (size[1] // 8, size[0] // 8, 3), np.uint8)
        self._plain = av.VideoFrame.from_ndarray(scene, "rgb24")
        self._frames, self._clock_runs, self._key_every = iter(()), clock_runs, key_every or rate
        self._live, self._stop = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def play(self, clip):
        """Returns at once, with an event that is set when the clip has ended."""
        ended = threading.Event()
        self._frames = self._read(clip, ended)
        return ended

    def clear(self):
        """Back to the plain scene."""
        self._frames = iter(())

    def _read(self, clip, ended):
        with av.open(str(clip)) as container:
            shown = 0
            for frame in container.decode(video=0):
                while shown / self._rate <= frame.time:
                    shown += 1
                    yield frame
        ended.set()

    def _run(self):
        output = av.open(self.url, "w", format="rtsp", options={"rtsp_flags": "prefer_tcp"})
        options = {"preset": "ultrafast", "tune": "zerolatency", "g": str(self._key_every), "crf": "20"}
        stream = output.add_stream("libx264", self._rate, options)
        stream.width, stream.height = self._size
        if not self._clock_runs:  # one tick a frame, as the muxer refuses equal timestamps
            stream.codec_context.time_base = Fraction(1, 90_000)
        began = time.monotonic()
        with contextlib.suppress(av.FFmpegError), output:  # a test may stop the server first
            for number in itertools.count():
                pixels = next(self._frames, self._plain).reformat(*self._size, "yuv420p").to_ndarray()
                frame = av.VideoFrame.from_ndarray(pixels, "yuv420p")
                frame.pts = number
                output.mux(stream.encode(frame))
                self._live.set()
                if self._stop.wait(began + (number + 1) / self._rate - time.monotonic()):
                    return

    def __enter__(self):
        self._thread.start()
        assert self._live.wait(60)
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()
