"""The captures as a YOLO data set, zipped."""

import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator

from ornimetrics.geometry import Box
from ornimetrics.journal.captures import Captures
from ornimetrics.journal.exports.common import ZipBuffer, local
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import NOTHING
from ornimetrics.settings.model import Settings

VALIDATE_EVERY = 5
CLASSES = [kind.value for kind in Kind]


def write(captures: Captures, settings: Settings) -> Iterator[bytes]:
    buffer = ZipBuffer()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in _files(captures, settings):
            archive.writestr(name, content)
            yield buffer.drain()
    yield buffer.drain()


def _files(captures: Captures, settings: Settings) -> Iterator[tuple[str, bytes]]:
    """One camera's day is never split between training and validation."""
    groups = {capture: f"{capture.camera}_{local(capture.at, settings).date()}" for capture in captures.all()}
    shuffled = sorted(set(groups.values()), key=lambda group: zlib.crc32(group.encode()))
    validation = set(shuffled[1::VALIDATE_EVERY])
    note = "" if validation else "# One camera and one day leave nothing to validate on. Capture another day.\n"
    yield "data.yaml", f"{note}train: images/train\nval: images/val\nnames: {json.dumps(CLASSES)}\n".encode()
    for capture, group in groups.items():
        labels = _labels(captures.animals(capture), settings)
        if labels is not None and (jpeg := captures.jpeg(capture)) is not None:
            name = f"{'val' if group in validation else 'train'}/{group}_{capture.id}"
            yield f"images/{name}.jpg", jpeg
            yield f"labels/{name}.txt", labels.encode()


def _labels(animals: Iterable[tuple[str | None, Box]], settings: Settings) -> str | None:
    """None if the window holds something that never became a visit, or has turned out to be a person."""
    lines = ""
    for kind, box in animals:
        if kind is None or (kind == Kind.PERSON and not settings.privacy.keep_people):
            return None
        if kind != NOTHING:
            numbers = " ".join(f"{part:.5f}" for part in (*box.centre, box.width, box.height))
            lines += f"{CLASSES.index(kind)} {numbers}\n"
    return lines
