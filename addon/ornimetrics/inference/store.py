"""Finds a model's files: in the user's folders, in an installed package, in the cache, or by download."""

import contextlib
import fcntl
import hashlib
import os
from collections.abc import Callable, Iterator
from http import HTTPStatus
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from ornimetrics.errors import ModelError
from ornimetrics.files import PARTIAL
from ornimetrics.inference.custom_models import custom_folders
from ornimetrics.inference.spec import ModelFile, ModelSpec

Progress = Callable[[ModelSpec, float], None]
HUB = "https://huggingface.co"
CONNECT_SECONDS, SILENT_SECONDS = 8.0, 30.0
CHUNK_BYTES = 1 << 18


def cache_folder() -> Path:
    return platformdirs.user_cache_path("ornimetrics") / "models"


def locate(file: ModelFile) -> Path | None:
    """Where the file already is. One in the user's folder is checked by its contract on loading, not by checksum."""
    for folder in [file.folder] if file.folder else custom_folders():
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
    """Puts a file with the right checksum in the cache. One that is cut off goes on from there at the next try."""
    if (url := _address(file)) is None:
        remedy = f"Install {file.package}" if file.package else f"Put it in {file.folder or custom_folders()[0]}"
        raise ModelError(f"{file.name} is not here. {remedy}.")
    path = cache_folder() / file.name
    partial = path.with_name(f"{path.name}{PARTIAL}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _only_downloader(path):
            if _usable(file):  # another process has just fetched it
                return path
            path.unlink(missing_ok=True)
            for share in _receive(url, file, partial):
                if progress:
                    progress(spec, share)
            checksum = _checksum(partial)
            if file.sha256 is None:
                _note(path).write_text(checksum, encoding="ascii")
            elif checksum != file.sha256:
                partial.unlink()
                raise ModelError(f"The download of {file.name} had the wrong checksum, and was discarded.")
            return partial.replace(path)
    except OSError as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"the server answered {status}" if status else error.strerror or "the connection failed"
        raise ModelError(f"{file.name} could not be downloaded from {urlsplit(url).hostname}: {cause}.") from error


@contextlib.contextmanager
def _only_downloader(path: Path) -> Iterator[None]:
    """A station and a command may want the same file at once."""
    with path.with_name(f".{path.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _receive(url: str, file: ModelFile, partial: Path) -> Iterator[float]:
    """Completes the partial file, and gives the share that is done at each percent."""
    import requests  # noqa: PLC0415 - slow to import, and rarely needed

    # Only a checksum can show that an earlier part and this one belong together.
    done = partial.stat().st_size if file.sha256 and partial.exists() else 0
    if done >= file.size > 0:
        return
    start, headers = (file.offset or 0) + done, {"Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-{(file.offset or 0) + file.size - 1}"
    with requests.get(url, headers=headers, stream=True, timeout=(CONNECT_SECONDS, SILENT_SECONDS)) as response:
        response.raise_for_status()
        if start and response.status_code != HTTPStatus.PARTIAL_CONTENT:
            if file.offset:
                raise OSError(0, "the server cannot send a part of a file")
            done = 0
        size, percent = file.size or int(response.headers.get("Content-Length", 0)), -1
        with partial.open("ab" if done else "wb") as output:
            for chunk in response.iter_content(CHUNK_BYTES):
                done += output.write(chunk)
                if size and percent != (percent := min(100 * done // size, 100)):
                    yield percent / 100


def _address(file: ModelFile) -> str | None:
    if file.hub:
        hub = os.environ.get("HF_ENDPOINT", HUB)
        return f"{hub}/{file.hub}/resolve/{file.revision or 'main'}/{file.path or file.name}"
    return file.url


def _note(path: Path) -> Path:
    return path.with_name(f"{path.name}.sha256")


def _checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
