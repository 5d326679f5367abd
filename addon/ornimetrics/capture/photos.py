"""Photos, as phones and trail cameras save them."""

import io
import warnings
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from math import ceil
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from ornimetrics.capture.frames import PhotoFrame
from ornimetrics.capture.sources import explain
from ornimetrics.errors import MediaError

MAX_PIXELS = 210_000_000  # above a 200-megapixel phone
MIN_SIDE = 8
MAX_MISSING = 0.1  # of a JPEG that is cut short; with more gone, "no animal" would mean little
_JPEG_START, _JPEG_END, _FILL = b"\xff\xd8", b"\xff\xd9", 128
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "BMP", "TIFF", "GIF")
_WORKING_SIDE, _BAND_ROWS = 4000, 64

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.filterwarnings("error", category=Image.DecompressionBombWarning)


@dataclass(frozen=True)
class Photo:
    path: Path
    frame: PhotoFrame
    taken: datetime | None  # by the camera's own clock, whatever its zone


def read_photo(path: Path) -> Photo:
    try:
        if path.stat().st_size == 0:
            raise MediaError(f"{path}: the file is empty.")
        try:
            return _decoded(path, path)
        except OSError as error:
            if "truncated" not in str(error) or (photo := _without_its_end(path)) is None:
                raise
            return photo
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise MediaError(f"{path}: it has more than {MAX_PIXELS // 10**6} megapixels.") from None
    except UnidentifiedImageError:
        raise MediaError(f"{path}: it is damaged, or is not a photo.") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        if getattr(error, "errno", None):
            raise explain(str(path), error) from None
        raise MediaError(f"{path}: the photo is damaged or cut short.") from None


def _decoded(path: Path, content: Path | io.BytesIO) -> Photo:
    with Image.open(content, formats=_FORMATS) as image:
        if min(image.size) < MIN_SIDE:
            raise MediaError(f"{path}: {image.width} x {image.height} pixels is too small to show an animal.")
        taken = _taken(image)
        scale = min(_WORKING_SIDE / max(image.size), 1)
        image.draft(None, (round(image.width * scale), round(image.height * scale)))
        rgb = _reduced(image) if image.width * image.height > _WORKING_SIDE**2 else image
        ImageOps.exif_transpose(rgb, in_place=True)
        return Photo(path, PhotoFrame(np.asarray(_in_rgb(rgb))), taken)


def _without_its_end(path: Path) -> Photo | None:
    """Cameras drop the last bytes of a JPEG. Given its end mark, the decoder paints what is missing plain grey."""
    with path.open("rb") as file:
        if (start := file.read(2)) != _JPEG_START:
            return None
        photo = _decoded(path, io.BytesIO(start + file.read() + _JPEG_END))
    luma = photo.frame.luma
    # Whole lines of it, which are columns if the photo is turned.
    missing = max(float((luma == _FILL).all(axis=axis).mean()) for axis in (0, 1))
    return photo if missing <= MAX_MISSING else None


def photo_size(path: Path) -> tuple[int, int] | None:
    """By its content, without decoding it. None for what is no photo; a GIF counts as a video."""
    try:
        with Image.open(path, formats=_FORMATS) as image:
            return None if image.format == "GIF" else image.size
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise MediaError(f"{path}: it has more than {MAX_PIXELS // 10**6} megapixels.") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        return None


def photo_time(path: Path) -> datetime | None:
    """It has a zone only if the camera wrote one."""
    try:
        with Image.open(path, formats=_FORMATS) as image:
            taken, zone = (
                _taken(image),
                image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.OffsetTimeOriginal),
            )
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError, Image.DecompressionBombWarning):
        return None
    try:
        return taken and taken.replace(tzinfo=datetime.strptime(str(zone), "%z").tzinfo)
    except ValueError:
        return taken and taken.replace(tzinfo=None)


def _reduced(image: Image.Image) -> Image.Image:
    """Only a JPEG can be decoded small. The rest shrink a band at a time, so that no second copy is full size."""
    image.load()
    factor = max(image.size) // _WORKING_SIDE
    small = Image.new("RGB", (ceil(image.width / factor), ceil(image.height / factor)))
    for top in range(0, small.height, _BAND_ROWS):
        band = image.crop((0, top * factor, image.width, min((top + _BAND_ROWS) * factor, image.height)))
        small.paste(_in_rgb(band).reduce(factor), (0, top))
    small.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    image.close()
    return small


def _in_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16 bits, not scale them
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        with suppress(ImageCms.PyCMSError):  # without its profile, the colours are only near
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _taken(image: Image.Image) -> datetime | None:
    stamp = image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
    try:
        return datetime.strptime(str(stamp), "%Y:%m:%d %H:%M:%S").replace(tzinfo=UTC)
    except ValueError:
        return None
