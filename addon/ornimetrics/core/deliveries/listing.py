"""Lists the photos and videos in a camera's folder. It only reads."""

import hashlib
import os
import stat
from dataclasses import dataclass
from pathlib import Path

from ornimetrics.capture.files import PHOTO_ENDINGS, VIDEO_ENDINGS
from ornimetrics.errors import MediaError

_ENDINGS = PHOTO_ENDINGS | VIDEO_ENDINGS


@dataclass(frozen=True, slots=True)
class Entry:
    """A file as it stands. One that is still being written is another entry each time."""

    name: str  # its path in the folder
    size: int
    modified: float

    @property
    def digest(self) -> bytes:
        return hashlib.sha256(os.fsencode(f"{self.name} {self.size} {self.modified}")).digest()[:16]


def list_media(folder: Path, data: Path) -> set[Entry]:
    """Leaves out links, what is hidden or empty, a NAS's thumbnails, and the station's own `data`."""

    def refuse(error: OSError) -> None:
        at_top = Path(error.filename) == top
        # A camera may clear out its old days meanwhile.
        if at_top or not isinstance(error, FileNotFoundError):
            raise MediaError(f"{error.filename} cannot be read: {str(error.strerror).lower()}.")

    top, own, found = Path(os.path.realpath(folder)), data.resolve(), set()
    if top.is_relative_to(own / "media") or top == own:
        raise MediaError(f"The folder {folder} is the station's own.")
    for parent, folders, files in os.walk(top, onerror=refuse):
        folders[:] = [name for name in folders if not _is_private(name) and Path(parent, name) != own]
        for path in (Path(parent, name) for name in files if not _is_private(name)):
            try:
                if path.suffix.lower() in _ENDINGS and stat.S_ISREG((facts := path.lstat()).st_mode) and facts.st_size:
                    found.add(Entry(str(path.relative_to(top)), facts.st_size, facts.st_mtime))
            except OSError as error:
                refuse(error)
    return found


def _is_private(name: str) -> bool:
    return name.startswith((".", "@", "#", "$")) or name in {"lost+found", "System Volume Information"}
