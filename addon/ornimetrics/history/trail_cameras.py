"""The animals in photos and videos, each dated by its file's own time."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import ExifTags, Image

from ornimetrics.capture.files import is_photo
from ornimetrics.capture.sources import open_media
from ornimetrics.errors import MediaError
from ornimetrics.evaluation.batch import Batch
from ornimetrics.history.cells import Clock
from ornimetrics.history.report import Report
from ornimetrics.journal.imports import Record
from ornimetrics.kinds import Kind

MAX_GAP, MAX_DURATION = 60.0, 3600.0  # seconds; a trail camera rests between its bursts
_IN_NAME = re.compile(r"(?<!\d)(20\d\d)\D?(\d\d)\D?(\d\d)\D?(\d\d)\D?(\d\d)\D?(\d\d)")


def records(paths: Sequence[Path], batch: Batch, report: Report) -> Iterator[Record]:
    times = {}
    for path in paths:
        try:
            times[path] = Clock(batch.config.settings.time_zone).read(_time_of(path))
        except ValueError as error:
            report.refuse(path.name, error)
    for outcome in batch.run(times):
        if outcome.error:
            report.refuse(outcome.path.name, str(outcome.error).removeprefix(f"{outcome.path}: "))
        elif not outcome.findings:
            report.left_out += 1
        for found in outcome.findings:
            answer, began = found.answer, times[outcome.path]
            yield Record(
                started=began + float(found.start),
                ended=began + float(found.end),
                sense=found.sense,
                source="Trail camera",  # not its folder, whose name may differ when the same card is read again
                kind=answer.kind.value,
                species=answer.species if answer.kind is Kind.BIRD else None,
                confidence=float(answer.confidence),
                vouched=bool(answer.strong),
            )


def _time_of(path: Path) -> str:
    """Never the time of the file on its disk, which is when it was last copied."""
    try:
        stamp = _of_photo(path) if is_photo(path) else _of_video(path)
    except (MediaError, OSError, Image.DecompressionBombError, Image.DecompressionBombWarning, SyntaxError):
        raise ValueError("it is damaged, or is not a photo or video.") from None
    if stamp and not stamp.startswith(("0000", "1904", "1970")):
        return stamp
    if named := _IN_NAME.search(path.stem):
        return "{}-{}-{} {}:{}:{}".format(*named.groups())
    raise ValueError("neither it nor its name says when it was taken.")


def _of_photo(path: Path) -> str | None:
    with Image.open(path) as image:
        exif = image.getexif()
        own = exif.get_ifd(ExifTags.IFD.Exif)
    stamp = str(own.get(ExifTags.Base.DateTimeOriginal) or exif.get(ExifTags.Base.DateTime) or "").strip("\0 :")
    offset = str(own.get(ExifTags.Base.OffsetTimeOriginal) or "").strip("\0 :")
    return stamp and stamp.replace(":", "-", 2) + offset


def _of_video(path: Path) -> str | None:
    with open_media(str(path)) as container:
        tags = container.metadata
    with contextlib.suppress(KeyError):
        return tags["com.apple.quicktime.creationdate"]
    # A trail camera knows no time zone, and writes its own clock where the format asks for UTC.
    stamp = tags.get("creation_time", "")
    return stamp if "com.android.version" in tags else stamp.removesuffix("Z")
