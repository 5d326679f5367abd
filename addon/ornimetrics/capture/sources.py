"""Opens a camera, stream or file with PyAV, and puts failures into plain words."""

import errno
from pathlib import Path

import av
from av.container import InputContainer

from ornimetrics.errors import MediaError
from ornimetrics.redaction import encode_secrets, is_mistyped

OPEN_TIMEOUT, READ_TIMEOUT = 10.0, 10.0
STREAM_SCHEMES = ("rtsp", "rtsps", "http", "https")

# Playlists and concat scripts can name other files and addresses, so their demuxers are left out.
_FORMATS = (
    "rtsp,mpjpeg,mjpeg,jpeg_pipe,h264,hevc,mov,matroska,avi,mpegts,mpeg,flv,asf,gif,"
    "mp3,aac,flac,ogg,wav,w64,aiff,caf,amr,wv"
)
_NETWORK = "rtsp,rtsps,rtp,udp,tcp,tls,http,https"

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


def open_media(source: str) -> InputContainer:
    """Opens a URL, a video device or a file. Whatever a source contains, it cannot lead to a local file."""
    try:
        if is_stream(source):
            return _open_stream(source)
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


def _open_stream(url: str) -> InputContainer:
    scheme, _, rest = url.partition("://")
    if scheme.lower() not in STREAM_SCHEMES:
        raise source_error(url, f"an address must start with one of {', '.join(STREAM_SCHEMES)}")
    options = {
        "protocol_whitelist": _NETWORK,
        "format_whitelist": _FORMATS,
        "rtsp_transport": "tcp",
        "analyzeduration": "1000000",
    }
    return av.open(
        encode_secrets(f"{scheme.lower()}://{rest}"),
        container_options=options,
        timeout=(OPEN_TIMEOUT, READ_TIMEOUT),
        metadata_errors="ignore",
    )


def _open_camera_device(path: str) -> InputContainer:
    # Most USB cameras reach their full resolution only as MJPEG. The driver picks the nearest size it has.
    size = {"video_size": "1920x1080"}
    try:
        return av.open(path, format="v4l2", container_options=size | {"input_format": "mjpeg"}, timeout=READ_TIMEOUT)
    except av.error.ArgumentError:
        return av.open(path, format="v4l2", container_options=size, timeout=READ_TIMEOUT)
