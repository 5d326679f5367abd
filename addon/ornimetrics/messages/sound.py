"""What sound reports, and what it can be asked."""

from dataclasses import dataclass, field

from ornimetrics.arrays import Floats
from ornimetrics.messages.answer import Answer


@dataclass(frozen=True, eq=False)
class Bout:
    """One species heard for a while. Sent once."""

    id: str
    microphone: str
    started: float
    ended: float
    answer: Answer
    recording: bytes | None = field(repr=False)  # MP3; None when it holds speech
    spectrogram: bytes | None = field(repr=False)  # JPEG; None likewise
    features: Floats = field(repr=False)
    model: str  # what made the features
    speech: bool = False  # the recording holds some, which the settings allow


@dataclass(frozen=True)
class MicrophoneReport:
    """Sent for each microphone every few seconds, and when it connects or fails."""

    microphone: str
    at: float
    problem: str | None  # why no sound comes, without secrets; None while it does
    level: float = -120.0  # RMS since the last report, dBFS
    clipped: float = 0.0  # share of samples at full scale
    dropped: float = 0.0  # seconds skipped under overload since the last report


@dataclass(frozen=True)
class TryMicrophone:
    """Answered with a `MicrophoneReport` of a second or two, or a `MediaError` that says why not."""

    source: str = field(repr=False)
    channel: int | None = None
