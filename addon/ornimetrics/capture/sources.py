"""Opens a camera, stream or file with PyAV, and puts failures into plain words."""

import errno
import re
from pathlib import Path

import av
from av.container import InputContainer

from ornimetrics.errors import MediaError
from ornimetrics.redaction import encode_secrets, is_ambiguous, is_mistyped

OPEN_TIMEOUT, READ_TIMEOUT = 10.0, 10.0
STREAM_SCHEMES = ("rtsp", "rtsps", "http", "https", "rtmp", "rtmps")
MAX_PORT = 65535

# Playlists and concat scripts can name other files and addresses, so a file may not be one. A stream's playlist
# can name only what `_NETWORK` allows.
_FORMATS = (
    "rtsp,mpjpeg,mjpeg,jpeg_pipe,h264,hevc,mov,matroska,avi,mpegts,mpeg,flv,asf,gif,"
    "mp3,aac,flac,ogg,wav,w64,aiff,caf,amr,wv"
)
_STREAM_FORMATS = "hls,live_flv,png_pipe"
_NETWORK = "rtsp,rtsps,rtp,udp,tcp,tls,http,https,rtmp,rtmps,crypto"
# Addresses that worked at the second reading of their password. Cameras lock out who keeps giving a wrong one.
_accepted: set[str] = set()

_CAUSES: dict[type[Exception], str] = {
    av.error.HTTPUnauthorizedError: "the user name or password was refused",
    av.error.HTTPForbiddenError: "access was refused",
    av.error.HTTPNotFoundError: "there is no stream at that path",
    av.error.HTTPBadRequestError: "the request was rejected; check the path",
    av.error.ExitError: "it did not answer in time",
    TimeoutError: "it did not answer in time",
    ConnectionRefusedError: "the connection was refused; check the address and port",
    FileNotFoundError: "there is no such file",
    IsADirectoryError: "it is a folder",
    PermissionError: "permission was denied",
    av.error.InvalidDataError: "it is damaged, or is not video or sound",
    av.error.ArgumentError: "it is damaged, or is not a supported kind of video or sound",
    EOFError: "it ends too soon",
}


def is_stream(source: str) -> bool:
    return "://" in source


def is_device(source: str) -> bool:
    return source.startswith("/dev/") and not Path(source).is_file()


def open_media(source: str, *, sound_only: bool = False, demuxer: str | None = None) -> InputContainer:
    """Opens a URL, a video device or a file. Whatever a source contains, it cannot lead to a local file.

    With `sound_only`, an RTSP camera is not asked for its video. `demuxer` saves finding out what a URL gives.
    """
    try:
        if is_stream(source):
            return _open_stream(source, sound_only=sound_only, demuxer=demuxer)
        if is_device(source):
            return _open_camera_device(source)
        if Path(source).stat().st_size == 0:
            raise MediaError(f"{source}: the file is empty.")
        options = {"protocol_whitelist": "file", "format_whitelist": _FORMATS}
        return av.open(f"file:{source}", container_options=options, metadata_errors="ignore")
    except (av.FFmpegError, OSError) as error:
        raise explain(source, error) from None


def explain(source: str, error: Exception) -> MediaError:
    cause = next((text for kind, text in _CAUSES.items() if isinstance(error, kind)), None)
    if is_stream(source) and isinstance(error, av.error.InvalidDataError):
        cause = "it did not answer in time, or not with a stream"
    if cause is None and is_stream(source) and getattr(error, "errno", None) == errno.EIO:
        cause = "the host was not found, or it closed the connection"
    return source_error(source, cause or str(getattr(error, "strerror", "it cannot be read")).lower())


def source_error(source: str, cause: str) -> MediaError:
    """A file or a device is named. An address may hold a secret anywhere, so the caller names the camera instead."""
    if is_mistyped(source):
        return MediaError("Its address must start with rtsp:// or http://.")
    return MediaError(f"{cause[:1].upper()}{cause[1:]}." if is_stream(source) else f"{source}: {cause}.")


def _open_stream(url: str, *, sound_only: bool, demuxer: str | None) -> InputContainer:
    scheme, _, rest = url.partition("://")
    if scheme.lower() not in STREAM_SCHEMES:
        raise source_error(url, f"an address must start with one of {', '.join(STREAM_SCHEMES)}")
    if is_ambiguous(url):
        raise source_error(url, "it is not clear which @ comes before the host; write the others as %40")
    url = f"{scheme.lower()}://{rest}"
    options = {
        "protocol_whitelist": _NETWORK,
        "format_whitelist": f"{_FORMATS},{_STREAM_FORMATS}",
        "rtsp_flags": "prefer_tcp",
        "analyzeduration": "1000000",
    } | ({"allowed_media_types": "audio"} if sound_only else {})
    first, second = (encode_secrets(url, as_typed=as_typed) for as_typed in (False, True))
    _check_port(first)
    if second in _accepted:
        first, second = second, first
    try:
        return _connect(first, options, demuxer)
    except (av.error.HTTPUnauthorizedError, av.error.HTTPForbiddenError):
        if second == first:
            raise
    container = _connect(second, options, demuxer)
    _accepted.discard(first)
    _accepted.add(second)
    return container


def _check_port(url: str) -> None:
    port = re.match(r"\w+://(?:[^/@]*@)?+(?:\[[^]]*]|[^/?:]*):([^/?]+)", url)
    if port and not (re.fullmatch(r"[0-9]{1,5}", port[1]) and 0 < int(port[1]) <= MAX_PORT):
        if "@" not in url and not port[1].isdigit():
            raise source_error(url, "its port is not a number, or the @ after the password is missing")
        raise source_error(url, f"the port must be a number from 1 to {MAX_PORT}")


def _connect(url: str, options: dict[str, str], demuxer: str | None) -> InputContainer:
    timeout = OPEN_TIMEOUT, READ_TIMEOUT
    try:
        return av.open(url, format=demuxer, container_options=options, timeout=timeout, metadata_errors="ignore")
    except (av.error.HTTPServerError, av.error.HTTPBadRequestError, av.error.HTTPOtherClientError):
        if not (url.startswith("rtsp") and options.get("allowed_media_types") == "audio"):
            raise
        # It has no sound, or gives it only with its video.
        return _connect(url, options | {"allowed_media_types": "video+audio"}, demuxer)
    except av.error.ArgumentError:
        if demuxer or not url.startswith("http"):
            raise
    # An address that ends in .jpg is taken for a numbered series of files, whose demuxer is not allowed.
    return _connect(url, options, "jpeg_pipe")


def _open_camera_device(path: str) -> InputContainer:
    # Most USB cameras reach their full resolution only as MJPEG. The driver picks the nearest size it has.
    size = {"video_size": "1920x1080"}
    try:
        return av.open(path, format="v4l2", container_options=size | {"input_format": "mjpeg"}, timeout=READ_TIMEOUT)
    except av.error.ArgumentError:
        return av.open(path, format="v4l2", container_options=size, timeout=READ_TIMEOUT)
