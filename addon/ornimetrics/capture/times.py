"""When a file says that it was captured."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ornimetrics.capture.photos import photo_time
from ornimetrics.capture.sources import open_media

FIRST_YEAR = 2001  # a clock that was never set says 1904, 1970 or 2000


def capture_time(path: Path, *, is_photo: bool) -> datetime | None:
    """With no zone, it is the local time wherever the camera was."""
    taken = photo_time(path) if is_photo else _recording_time(path)
    return taken if taken and taken.year >= FIRST_YEAR else None


def _recording_time(path: Path) -> datetime | None:
    with open_media(str(path)) as container:
        tags = {key.lower(): value for key, value in container.metadata.items()}
    created = tags.get("creation_time", "")
    # A phone's own tag outlasts editing. A broadcast WAV file has the day and the time apart.
    for text in (tags.get("com.apple.quicktime.creationdate", ""), created, f"{tags.get('date')} {created}"):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    return None
