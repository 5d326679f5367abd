"""Generated footage for tests: the sample photo's bird, or any cut-out, on a plain garden-like view."""

import io
from dataclasses import replace
from functools import cache
from heapq import merge

import av
import cv2
import numpy as np
import pytest

from benchmarks.data import DATA, read
from benchmarks.footage.sprites import cut_out
from ornimetrics.capture.frames import PhotoFrame
from ornimetrics.capture.packets import read_packets, video_stream
from ornimetrics.capture.sample import paste, sample_bird
from ornimetrics.capture.sources import open_media
from ornimetrics.errors import ModelError
from ornimetrics.geometry import Box
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.messages.sight import Clip, Phase, Sighting
from ornimetrics.settings.model import Camera, Place, Settings
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.detection import Detectors
from ornimetrics.sight.files.analyzer import FileAnalyzer
from ornimetrics.sight.imaging import fitted
from ornimetrics.sight.live.camera_pipeline import CameraPipeline
from ornimetrics.sight.models import Models
from ornimetrics.sight.scorer import TrackScorer
from ornimetrics.sight.species.naming import Namer

SIZE = (640, 360)
ITHACA = Place(42.44, -76.5)


@cache
def sample_photo():
    try:
        return cv2.imread(str(fetch(choose("sample", {}))["photo"]), cv2.IMREAD_COLOR_RGB)
    except ModelError:
        pytest.skip("needs the sample photo")


@cache
def chickadee(width=170):
    bird = sample_bird(sample_photo())
    return cv2.resize(bird, (width, width * bird.shape[0] // bird.shape[1]), interpolation=cv2.INTER_AREA)


@cache
def rat(width):
    photo = read(DATA / "visitors/rodent/rats-162.jpg")
    return fitted(cut_out(photo, Box(0.0, 0.326, 0.579, 0.855)), width)


def frames_of(path):
    with av.open(str(path)) as video:
        return [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]


def in_photo(models, photo, config=None, day=None):
    return FileAnalyzer(models, config or WorkerConfig(), day).burst([PhotoFrame(photo)])[0].findings


def without(models, *, detectors=False, species=False, second_opinion=False):
    """As they are while these have not been downloaded."""
    classifier, found_by = models.classifier, Detectors(None, None) if detectors else models.detectors
    classifier = replace(classifier, second_opinion=None) if second_opinion else classifier
    scorer = TrackScorer.load(animal_detector=not detectors, second_opinion=not second_opinion)
    if species:
        return Models(found_by, replace(classifier, species=None), scorer, Namer(None, None, classifier.backbone.id))
    return Models(found_by, classifier, scorer, models.namer)


def lawn(size=SIZE, seed=0):
    shades = cv2.resize(np.random.default_rng(seed).normal(0, 14, (45, 80, 1)), size, interpolation=cv2.INTER_CUBIC)
    return np.uint8(np.clip(shades[..., None] + (96, 128, 72), 0, 255))


def perching(sprite, start, end, place, *, fidgets=True):
    def draw(frame, at):
        if start <= at < end:
            paste(frame, sprite, (place[0] + 9 * fidgets * (int(at * 1.5) % 2), place[1]))

    return draw


def film(path, seconds, *actors, view=None, size=None, rate=5, codec="libx264", options=None):
    view = lawn() if view is None else view
    noise = np.random.default_rng(1).integers(0, 4, (view.shape[0] + 50, *view.shape[1:]), np.uint8)
    with av.open(str(path), "w") as output:
        settings = {"g": str(2 * rate), "sc_threshold": "0", "preset": "ultrafast", "crf": "20"}
        stream = output.add_stream(codec, rate, settings | (options or {}))
        stream.width, stream.height = size or view.shape[1::-1]
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        for index in range(round(seconds * rate)):
            frame = view.copy()
            for draw in actors:
                draw(frame, index / rate)
            frame = cv2.add(frame, noise[index % 50 :][: len(frame)])
            output.mux(stream.encode(av.VideoFrame.from_ndarray(frame, "rgb24")))
        output.mux(stream.encode())
    return path


def unsure_animal_then_rat(path):
    """The rat comes 5 s after the other has left, across the frame."""
    frames = frames_of(DATA / "failing/rat-unclear-then-clear.mp4")

    def unsure_animal(frame, at):
        if at < 10:
            frame[:] = frames[round(at * 5)]

    return film(path, 20, unsure_animal, perching(rat(110), 15, 20, (520, 260)), view=frames[0])


def packets(path):
    if isinstance(path, list):
        return path
    with open_media(str(path)) as container:
        return list(read_packets(container, video_stream(container, str(path))))


def clip_size(replay):
    (clip,) = replay.of(Clip)
    with av.open(io.BytesIO(clip.mp4)) as video:
        return video.streams.video[0].width, video.streams.video[0].height


class Replay:
    """A camera's whole pipeline on files or their packets, and all the messages that it sent."""

    def __init__(self, models, main, substream=None, *, data=None, camera=None, lessons=None, **settings):
        self.messages = []
        camera = Camera("yard", "Yard", "main", substream and "substream", **(camera or {}))
        config = WorkerConfig(Settings(**{"place": ITHACA} | settings), data, lessons)
        self.pipeline = pipeline = CameraPipeline(CameraContext(camera, models, config), self.messages.append)
        streams = [[(packet, pipeline.main) for packet in packets(main)]]
        if substream:
            streams.append([(packet, pipeline.substream) for packet in packets(substream)])
        for packet, take in merge(*streams, key=lambda pair: pair[0].dts):
            take(packet)
        pipeline.finish()

    def of(self, kind):
        return [each for each in self.messages if isinstance(each, kind)]

    @property
    def visits(self):
        return sorted((each for each in self.of(Sighting) if each.phase is Phase.ENDED), key=lambda each: each.started)
