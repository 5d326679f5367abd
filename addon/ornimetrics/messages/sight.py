"""What sight reports, and what it can be asked."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.geometry import Box, Point
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer


class Phase(StrEnum):
    ARRIVED = "arrived"
    IDENTIFIED = "identified"
    REVISED = "revised"  # a better view has changed the answer that was identified
    ENDED = "ended"


@dataclass(frozen=True, eq=False)
class Crop:
    jpeg: bytes = field(repr=False)  # exactly the pixels that the backbone was given
    at: float
    box: Box  # the animal
    pixels: int  # its longer side on the sensor
    quality: float  # 0 to 1; under 0.5 it is dark, blurred, tiny or cut off
    infrared: bool
    features: Floats = field(repr=False)
    model: str  # what made the features


@dataclass(frozen=True)
class PathPoint:
    at: float
    x: float
    y: float


@dataclass(frozen=True)
class Sighting:
    """All that is known of a visit so far. The phases come in order: REVISED any number of times, the others once.

    A sure kind never goes back to ANIMAL. ENDED repeats the kind and species of the message before it.
    """

    id: str
    camera: str
    phase: Phase
    started: float
    last_seen: float
    answer: Answer
    picture: bytes | None = field(repr=False)  # JPEG to show; None for a person, unless people are kept
    frame: bytes | None = field(repr=False)  # the whole frame, at ENDED; None when a person may be in it
    crops: tuple[Crop, ...]  # up to five, best first
    path: tuple[PathPoint, ...]
    longest_still: float = 0.0  # seconds
    sample: bool = False


@dataclass(frozen=True)
class NearMiss:
    """Something that may have been an animal, and became no visit. Its pictures have passed the check for people."""

    sighting: Sighting  # ENDED and of kind ANIMAL, with a picture and crops, and no frame
    p_animal: float
    best_guess: Kind
    why: str  # it became no visit, in a sentence


@dataclass(frozen=True)
class Motionless:
    """Sent every few seconds while a bird has not moved."""

    visit: str
    camera: str
    at: float
    seconds: float


@dataclass(frozen=True)
class Clip:
    """Sent once for each visit, at the latest just after it ends."""

    visit: str
    mp4: bytes | None = field(repr=False)  # silent, in the camera's own codec
    withheld: str | None = None  # why there is none


@dataclass(frozen=True)
class CapturedWindow:
    """In capture mode: a window as the detector saw it. Boxes are fractions of the window."""

    camera: str
    at: float
    jpeg: bytes = field(repr=False)
    animals: tuple[tuple[str, Box], ...]  # visit id and box; empty for an empty window


@dataclass(frozen=True)
class CameraMoved:
    """The camera has settled on another view."""

    camera: str
    at: float


@dataclass(frozen=True, eq=False)
class CameraReport:
    """Sent for each camera every few seconds, and when it connects or fails."""

    camera: str
    at: float
    problem: str | None  # why no frames come, without secrets; None while they do
    width: int = 0
    height: int = 0
    codec: str = ""
    frame_rate: float = 0.0  # as the camera sends
    analysed_rate: float = 0.0
    dropped: int = 0  # frames skipped under overload since the last report
    luma: Pixels | None = field(default=None, repr=False)  # the newest frame, at most 640 wide, point-sampled
    infrared: bool = False
    decode_errors: int = 0  # packets that could not be decoded since the last report
    key_frame: Pixels | None = field(default=None, repr=False)  # as `luma`, about twice a minute
    main_key_frame: Pixels | None = field(default=None, repr=False)  # likewise, while the substream is watched
    main_problem: str | None = None  # while the substream works
    substream_problem: str | None = None  # while the main stream works
    file_problem: str | None = None  # why the last photo or clip that it delivered could not be read


@dataclass(frozen=True, eq=False)
class CameraAudio:
    """About half a second of a listening camera's track. The core passes it on to sound: a stream is opened once."""

    camera: str
    at: float
    rate: int
    samples: Floats = field(repr=False)  # mono, -1 to 1


@dataclass(frozen=True)
class TrackedBox:
    box: Box
    answer: Answer


@dataclass(frozen=True)
class Still:
    jpeg: bytes = field(repr=False)
    width: int  # of the camera's frame
    height: int
    boxes: tuple[TrackedBox, ...] = ()
    sharpness: float = 0.0  # 0 to 1
    advice: tuple[str, ...] = ()  # on the settings of a camera that is tried


@dataclass(frozen=True)
class TakeStill:
    """Answered with a `Still` of a running camera. Nothing is spent on a live view between these."""

    camera: str
    max_width: int = 1280
    focus: Point | None = None  # instead, a 1:1 crop of sensor pixels around this point


@dataclass(frozen=True)
class TryCamera:
    """Answered with a `Still`, or a `MediaError` that says why not."""

    source: str = field(repr=False)
    rotate: int = 0
    listen: bool = False  # so it must have sound
    advise: bool = False  # it is watched for a few seconds more
    has_substream: bool = False


@dataclass(frozen=True)
class Encode:
    """Answered with `Encoded`: features for stored crops, by the model that now has the role."""

    jpegs: tuple[bytes, ...] = field(repr=False)
    role: Literal["backbone", "welfare", "reid", "second_opinion"] = "backbone"


@dataclass(frozen=True, eq=False)
class Encoded:
    features: Floats = field(repr=False)  # one row a crop
    model: str
