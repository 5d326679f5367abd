"""Finds media files, and tells photos, videos and recordings apart."""

import re
from collections.abc import Iterable
from pathlib import Path

PHOTO_ENDINGS = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".tif", ".tiff"}
)
SOUND_ENDINGS = frozenset(
    {".wav", ".mp3", ".m4a", ".aac", ".flac", ".ogg", ".oga", ".opus", ".aif", ".aiff", ".caf", ".wma", ".amr", ".wv"}
)
VIDEO_ENDINGS = frozenset(
    {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".ts", ".mts", ".m2ts", ".mpg", ".mpeg", ".flv", ".wmv", ".3gp"}
    | {".asf", ".gif", ".h264", ".h265", ".hevc", ".mjpeg", ".mjpg"}
)
MEDIA_ENDINGS = PHOTO_ENDINGS | SOUND_ENDINGS | VIDEO_ENDINGS


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_ENDINGS


def is_recording(path: Path) -> bool:
    return path.suffix.lower() in SOUND_ENDINGS


def media_files(folder: Path) -> list[Path]:
    """All media below a folder. Hidden files, such as macOS's `._` twins, are left out."""
    return in_order(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in MEDIA_ENDINGS
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.is_file()
    )


def in_order(paths: Iterable[Path]) -> list[Path]:
    """With IMG_9 before IMG_10."""
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda number: number[0].zfill(20), str(path)))
