"""Runs a camera's pushed or uploaded files through the pipeline and the check for people, as if they were live."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

import av
import numpy as np

from ornimetrics.capture.decoding import PacketRing
from ornimetrics.capture.files import is_photo
from ornimetrics.capture.frames import Frame, PhotoFrame, whole
from ornimetrics.capture.packets import video_stream
from ornimetrics.capture.photos import Photo, photo_size, read_photo
from ornimetrics.capture.sources import open_media
from ornimetrics.capture.times import capture_time
from ornimetrics.errors import MediaError
from ornimetrics.messages.delivery import ExamineFiles, FileFacts
from ornimetrics.messages.sense import Send
from ornimetrics.messages.sight import CameraReport, Clip, Sighting
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.files.analyzer import file_packets
from ornimetrics.sight.files.bursts import empty_view, same_view
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.live.camera_pipeline import CameraPipeline
from ornimetrics.sight.live.health_reports import sampled_luma
from ornimetrics.sight.media.reporter import Reporter
from ornimetrics.sight.pipeline import Pipeline

# These are examined beside the live cameras, which one file must not starve.
MAX_PIXELS, MAX_SECONDS = 70_000_000, 600.0


def describe(path: Path, time_zone: str) -> FileFacts:
    """A file with no ending is told by its content."""
    size, seconds = photo_size(path) if is_photo(path) or not path.suffix else None, 0.0
    if size and size[0] * size[1] > MAX_PIXELS:
        raise MediaError(f"{path}: it has more than {MAX_PIXELS // 10**6} megapixels.")
    if not (photo := size is not None or is_photo(path)):
        with open_media(str(path)) as container:
            video_stream(container, str(path))
            _check_length(path, seconds := (container.duration or 0) / av.time_base)
    if (taken := capture_time(path, is_photo=photo)) and taken.tzinfo is None:
        taken = taken.replace(tzinfo=ZoneInfo(time_zone))
    return FileFacts(photo, taken.timestamp() if taken else None, seconds)


def examine(request: ExamineFiles, context: CameraContext) -> tuple[tuple[object, ...], Frame]:
    """The messages, and the last frame."""
    sent: list[object] = []
    frame = (_see_photos if request.are_photos else _see_clip)(request, context, sent.append)
    report = CameraReport(request.camera, request.at, None, frame.width, frame.height, infrared=frame.infrared)
    if request.recent:
        sent.append(replace(report, luma=sampled_luma(frame)))
    return tuple(_with_hindsight(sent, are_photos=request.are_photos)), frame


def _check_length(path: Path, seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise MediaError(f"{path}: it is over {MAX_SECONDS / 60:g} minutes long, which is the limit.")


def _see_clip(request: ExamineFiles, context: CameraContext, send: Send) -> Frame:
    pipeline, (path,) = CameraPipeline(context, send), request.paths
    for packet in file_packets(path, rotate=context.camera.rotate):
        _check_length(path, packet.at)  # not every file says how long it is
        pipeline.main(replace(packet, at=request.at + packet.at))
    pipeline.finish()
    if pipeline.streams.latest is None:
        raise MediaError(f"{path}: it holds no picture that can be decoded.")
    return pipeline.streams.latest.low


def _see_photos(request: ExamineFiles, context: CameraContext, send: Send) -> Frame:
    """They are taken to be a second apart."""
    reporter, at = Reporter(PacketRing(), PacketRing(), send), request.at
    pipeline = None
    for run in same_view(_upright(read_photo(path), context.camera.rotate) for path in request.paths):
        # Large photos come in several runs. They are still one burst, and so one visit.
        pipeline = pipeline or Pipeline(empty_view=empty_view(run))
        for photo in run:
            for result in pipeline.see(FramePair(at, photo.frame, photo=True), context):
                reporter.report(result)
            at += 1
    assert pipeline
    for result in pipeline.close():
        reporter.report(result)
    reporter.release(math.inf, context)
    return photo.frame


def _upright(photo: Photo, degrees: int) -> Photo:
    if not degrees:
        return photo
    pixels = photo.frame.window(whole(photo.frame), max(photo.frame.width, photo.frame.height))
    return replace(photo, frame=PhotoFrame(np.ascontiguousarray(np.rot90(pixels, -degrees // 90))))


def _with_hindsight(messages: Sequence[object], *, are_photos: bool) -> Iterator[object]:
    """Each phase has the visit's last pictures, so that none is shown which a later check for people took back."""
    last = {each.id: each for each in messages if isinstance(each, Sighting)}
    for message in messages:
        if isinstance(message, Sighting):
            yield replace(message, picture=last[message.id].picture, crops=last[message.id].crops)
        elif isinstance(message, Clip) and are_photos:
            yield Clip(message.visit, None, "The camera sent photos, not a video.")
        else:
            yield message
