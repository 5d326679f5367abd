"""Whether a file is to be looked at, listened to, or both."""

from pathlib import Path
from typing import NamedTuple

import av

from ornimetrics.capture.files import is_photo, is_recording
from ornimetrics.capture.sources import open_media


class Tracks(NamedTuple):
    picture: bool
    sound: bool


def tracks_of(path: Path) -> Tracks:
    """A file with neither counts as a video, whose reader says what is wrong."""
    if is_photo(path) or is_recording(path):
        return Tracks(is_photo(path), is_recording(path))
    with open_media(str(path)) as container:
        cover, sound = av.stream.Disposition.attached_pic, bool(container.streams.audio)
        return Tracks(not sound or any(not each.disposition & cover for each in container.streams.video), sound)
