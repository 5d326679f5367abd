"""Gets the protected clips into Home Assistant's backups, which leave out every file that ends in `.mp4`.

Each has a second name without that ending. It is a hard link, and so takes no room.
"""

import contextlib
from pathlib import Path

from ornimetrics.journal import hold, trimming
from ornimetrics.journal.journal import Journal

FOLDER = "kept-clips"


def follow(journal: Journal) -> None:
    """Makes the links those of the clips that are protected now. It only reads the journal."""
    wanted = {_link_of(journal, clip): clip for clip in trimming.protected_clips(journal)}
    for link in _links(journal):
        with contextlib.suppress(FileNotFoundError):
            if link not in wanted or not link.samefile(wanted[link]):
                hold.discard(journal.folder, link)
    for link, clip in wanted.items():
        with contextlib.suppress(OSError):  # it is there, or the media are on another disk and in no backup anyway
            link.parent.mkdir(exist_ok=True)
            link.hardlink_to(clip)


def put_back(journal: Journal) -> None:
    """After a restore, the second name is the only one."""
    if journal.failure or not (alone := {link for link in _links(journal) if link.stat().st_nlink == 1}):
        return
    for clip in journal.media.clips():
        if (link := _link_of(journal, clip)) in alone and not clip.exists():
            clip.parent.mkdir(parents=True, exist_ok=True)
            link.rename(clip)
    for link in alone:
        hold.discard(journal.folder, link)


def _links(journal: Journal) -> list[Path]:
    return list((journal.folder / FOLDER).glob("*"))


def _link_of(journal: Journal, clip: Path) -> Path:
    return journal.folder / FOLDER / clip.stem
