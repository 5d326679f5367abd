"""Finds a model's files: in the user's folders, in an installed package, in the cache, or by download."""

import contextlib
import hashlib
import os
import time
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from ornimetrics.errors import ModelError
from ornimetrics.inference.own import own_folders
from ornimetrics.inference.spec import ModelFile, ModelSpec

Progress = Callable[[ModelSpec, float], None]
HUB = "https://huggingface.co"
CONNECT_SECONDS, SILENT_SECONDS = 8.0, 30.0
ABANDONED_SECONDS = 600.0


def cache_folder() -> Path:
    return platformdirs.user_cache_path("ornimetrics") / "models"


def locate(file: ModelFile) -> Path | None:
    """Where the file already is. One in the user's folder is checked by its contract on loading, not by checksum."""
    for folder in [file.folder] if file.folder else own_folders():
        if (folder / file.name).is_file():
            return folder / file.name
    if file.package:
        packages = metadata.distributions(name=file.package)
        return next((Path(str(package.locate_file(file.path or file.name))) for package in packages), None)
    cached = cache_folder() / file.name
    return cached if _address(file) and cached.is_file() and file.size in {0, cached.stat().st_size} else None


def is_intact(file: ModelFile, path: Path) -> bool | None:
    """By the published checksum, or else by the one noted at its download. None if there is neither."""
    try:
        noted = _note(path).read_text(encoding="latin-1") if _note(path).is_file() else None
        expected = file.sha256 or noted
        return expected == _checksum(path) if expected else None
    except OSError:
        return False


def fetch(spec: ModelSpec, progress: Progress | None = None) -> dict[str, Path]:
    """The model's files by purpose, downloaded if need be."""
    return {purpose: _usable(file) or download(spec, file, progress) for purpose, file in spec.files.items()}


def _usable(file: ModelFile) -> Path | None:
    """Damaged weights often load without complaint, so the cache is checked each time."""
    path = locate(file)
    return path if path and (path.parent != cache_folder() or is_intact(file, path)) else None


def download(spec: ModelSpec, file: ModelFile, progress: Progress | None = None) -> Path:
    """Puts a file with the right checksum in the cache. A cut-off or corrupt download leaves nothing there."""
    import pooch  # noqa: PLC0415 - slow to import, and rarely needed

    if (url := _address(file)) is None:
        remedy = f"Install {file.package}" if file.package else f"Put it in {file.folder or own_folders()[0]}"
        raise ModelError(f"{file.name} is not here. {remedy}.")
    pooch.get_logger().setLevel("ERROR")
    meter, path = _Meter(spec, file, progress), cache_folder() / file.name
    downloader = pooch.HTTPDownloader(progressbar=meter, timeout=(CONNECT_SECONDS, SILENT_SECONDS), chunk_size=1 << 18)
    try:
        _clear(path)
        pooch.retrieve(url, file.sha256, file.name, path.parent, downloader=downloader)
        if file.sha256 is None:
            _note(path).write_text(_checksum(path), encoding="ascii")
    except ValueError as error:
        raise ModelError(f"The download of {file.name} had the wrong checksum, and was discarded.") from error
    except OSError as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"the server answered {status}" if status else error.strerror or "the connection failed"
        raise ModelError(f"{file.name} could not be downloaded from {urlsplit(url).hostname}: {cause}.") from error
    return path


def _address(file: ModelFile) -> str | None:
    if file.hub:
        hub = os.environ.get("HF_ENDPOINT", HUB)
        return f"{hub}/{file.hub}/resolve/{file.revision or 'main'}/{file.path or file.name}"
    return file.url


def _clear(path: Path) -> None:
    """Removes a damaged copy, and what downloads that were killed have left."""
    path.unlink(missing_ok=True)
    for partial in path.parent.glob("tmp*"):
        with contextlib.suppress(FileNotFoundError):  # another download has just finished
            if time.time() - partial.stat().st_mtime > ABANDONED_SECONDS:
                partial.unlink()


def _note(path: Path) -> Path:
    return path.with_name(f"{path.name}.sha256")


def _checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class _Meter:
    """The part of tqdm's interface that pooch calls."""

    def __init__(self, spec: ModelSpec, file: ModelFile, progress: Progress | None) -> None:
        self.total = self._size = file.size
        self._spec, self._progress, self._done, self._percent = spec, progress, 0, -1

    def update(self, count: int) -> None:
        self._done += count
        share = min(self._done / max(self.total or self._size, 1), 1.0)
        if self._progress and int(share * 100) != self._percent:
            self._percent = int(share * 100)
            self._progress(self._spec, share)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        """Nothing is held open."""
