"""Runs sight over a labelled folder's photos and videos."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import av

from ornimetrics.capture.decoding import PacketRing
from ornimetrics.capture.files import in_order, is_photo
from ornimetrics.capture.frames import Frame
from ornimetrics.capture.packets import read_packets, video_stream
from ornimetrics.capture.photos import read_photo
from ornimetrics.capture.sources import open_media
from ornimetrics.errors import MediaError
from ornimetrics.evaluation.batch import Batch
from ornimetrics.evaluation.labels import Label
from ornimetrics.evaluation.scoring import Seen
from ornimetrics.messages.finding import Finding


def view_all(
    labels: Sequence[Label], batch: Batch, progress: Callable[[float], None] | None = None
) -> tuple[dict[Path, Seen], list[MediaError]]:
    """A label's place, if it has one, is used for its file."""
    base = batch.config
    places = {label.path: label.place or base.settings.place for label in labels}
    seen, errors = {}, []
    for place, paths in groupby(in_order(places), places.__getitem__):
        batch.config = replace(base, settings=replace(base.settings, place=place))
        for outcome in batch.run(paths):
            if outcome.error:
                errors.append(outcome.error)
            else:
                seen[outcome.path] = describe(outcome.path, outcome.findings)
            if progress:
                progress((len(seen) + len(errors)) / len(places))
    batch.config = base
    return seen, errors


def describe(path: Path, findings: Sequence[Finding]) -> Seen:
    seconds = 0.0
    if not is_photo(path):
        with open_media(str(path)) as container:
            seconds = (container.duration or 0) / av.time_base
    frame = frame_at(path, seconds / 2)
    return Seen(findings, seconds, frame.infrared, (frame.width, frame.height)) if frame else Seen(findings, seconds)


def frame_at(path: Path, at: float) -> Frame | None:
    if is_photo(path):
        return read_photo(path).frame
    ring = PacketRing()
    with open_media(str(path)) as container:
        try:
            for packet in read_packets(container, video_stream(container, str(path))):
                ring.add(packet)
                if packet.at > at + 0.5:
                    break
        except av.FFmpegError:  # cut short, so the last frame will do
            pass
    return ring.frame_at(at)
