"""The settings, as the rest of the station reads them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from ornimetrics.geometry import Polygon
from ornimetrics.kinds import DEFAULT_INTRUDERS, Kind
from ornimetrics.settings.languages import ENGLISH

SAMPLE_SOURCE = "sample"
PUSH_SOURCE = "push"
"""A camera whose photos and clips are sent to the API. `push:LABEL` also says who sends them."""
FOLDER_PREFIX = "folder:"
SNAPSHOT_SECONDS = 1.0
STATION = "station"
"""The id of the station's own device, which no camera or microphone may take."""


def takes_files(source: str) -> bool:
    """Whether a camera's photos and clips are brought to the station, which then has no stream to keep open."""
    return source == PUSH_SOURCE or source.startswith((f"{PUSH_SOURCE}:", FOLDER_PREFIX))


def folder_of(source: str) -> Path | None:
    return Path(source.removeprefix(FOLDER_PREFIX)) if source.startswith(FOLDER_PREFIX) else None


class Power(StrEnum):
    NORMAL = "normal"
    SAVER = "saver"
    PAUSED = "paused"


@dataclass(frozen=True)
class Place:
    latitude: float
    longitude: float


@dataclass(frozen=True)
class Camera:
    id: str
    name: str
    source: str = field(repr=False)
    substream: str | None = field(default=None, repr=False)
    zones: tuple[Polygon, ...] = ()  # if there are any, only animals inside one count
    masks: tuple[Polygon, ...] = ()  # motion and animals inside are ignored
    listen: bool = False  # its audio track is a microphone with the camera's id
    intruders: frozenset[Kind] | None = None  # in place of the station's
    rotate: int = 0  # degrees clockwise that make its picture upright
    snapshot_seconds: float = SNAPSHOT_SECONDS  # between pictures, where its address gives one at a time

    @property
    def takes_files(self) -> bool:
        return takes_files(self.source)


@dataclass(frozen=True)
class Microphone:
    id: str
    name: str
    source: str = field(repr=False)
    channel: int | None = None  # from 1; None mixes them all


@dataclass(frozen=True)
class SpeciesRules:
    """Species are scientific names."""

    allow: frozenset[str] = frozenset()  # count as living here, whatever the range model says
    block: frozenset[str] = frozenset()  # never named
    use_range: bool = True
    min_confidence: float = 0.5  # under it, a species is a guess and no record
    min_confidence_for: Mapping[str, float] = field(default_factory=dict)

    def is_guess(self, species: str | None, confidence: float) -> bool:
        return species is not None and bool(confidence < self.min_confidence_for.get(species, self.min_confidence))


@dataclass(frozen=True)
class Privacy:
    keep_people: bool = False
    keep_speech: bool = False


@dataclass(frozen=True)
class Broker:
    url: str = field(repr=False)  # mqtt:// or, for TLS, mqtts://
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    ca_file: str | None = None  # trusted in place of the system's authorities
    discovery_prefix: str = "homeassistant"


@dataclass(frozen=True)
class Storage:
    max_gb: float = 5.0  # of pictures, clips and recordings
    keep_free_gb: float = 2.0  # left on the disk for Home Assistant


@dataclass(frozen=True)
class Settings:
    place: Place | None = None
    cameras: tuple[Camera, ...] = ()
    microphones: tuple[Microphone, ...] = ()
    intruders: frozenset[Kind] = DEFAULT_INTRUDERS
    species: SpeciesRules = field(default_factory=SpeciesRules)
    privacy: Privacy = field(default_factory=Privacy)
    power: Power = Power.NORMAL
    models: Mapping[str, str] = field(default_factory=dict)  # role to model id, where it is not the default
    capture_mode: bool = False
    name: str = "Ornimetrics"
    time_zone: str = "UTC"
    language: str = ENGLISH  # one of LANGUAGES
    mqtt: Broker | None = None
    storage: Storage = field(default_factory=Storage)
    removed_sources: Mapping[str, str] = field(default_factory=dict)  # names by id; remembered, not set

    def intruders_at(self, source: str) -> frozenset[Kind]:
        """A camera's own list replaces the station's, even when it is empty."""
        own = next((camera.intruders for camera in self.cameras if camera.id == source), None)
        return self.intruders if own is None else own

    def microphone_names(self) -> dict[str, str]:
        """By id. A camera that listens is a microphone too."""
        cameras = {one.id: one.name for one in self.cameras if one.listen}
        return {one.id: one.name for one in self.microphones} | cameras

    def source_name(self, source: str) -> str:
        names = {one.id: one.name for one in self.cameras} | {one.id: one.name for one in self.microphones}
        return names.get(source) or self.removed_sources.get(source, source)
