"""What a settings document may hold, and the `Settings` that it stands for."""

import difflib
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

import voluptuous as vol

from ornimetrics.errors import ModelError
from ornimetrics.inference.manifest import all_models, choose, known_models
from ornimetrics.kinds import Kind
from ornimetrics.redaction import encode_secrets
from ornimetrics.settings.languages import LANGUAGES, code_of
from ornimetrics.settings.model import (
    STATION,
    Broker,
    Camera,
    Microphone,
    Place,
    Power,
    Privacy,
    Settings,
    SpeciesRules,
    Storage,
    folder_of,
    takes_files,
)
from ornimetrics.taxonomy.resolver import MAX_NAME

Document: TypeAlias = dict[str, Any]
"""Settings as plain data, as in the file and the API."""

SOURCE_GROUPS = ("cameras", "microphones")
MAX_SOURCES = 16


def _section(fields: Mapping[Any, Any]) -> vol.All:
    known = [str(key) for key in fields]

    def known_keys_only(section: object) -> object:
        if not isinstance(section, dict):
            raise vol.Invalid(f"expected settings such as '{known[0]}: ...'")
        for key in section:
            if key not in known:
                raise vol.Invalid(f"there is no such setting{_suggest(str(key), known)}", [key])
        return {key: value for key, value in section.items() if value is not None}

    return vol.All(known_keys_only, dict(fields))


def _suggest(word: str, known: Iterable[str]) -> str:
    return next((f"; did you mean '{near}'?" for near in difflib.get_close_matches(word, list(known), 1)), "")


def _text(max_length: int) -> vol.All:
    one_line = vol.Match(r"[^\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+\Z", "expected one line of text")
    return vol.All(one_line, vol.Length(max=max_length, msg=f"expected at most {max_length} characters"))


def _number(low: float, high: float, kind: type = float) -> vol.All:
    return vol.All(vol.Coerce(kind), vol.Range(low, high), msg=f"expected a number from {low} to {high}")


def _one_of(choices: Collection[str]) -> vol.All:
    return vol.All(vol.Lower, vol.In(choices), msg=f"expected one of {', '.join(choices)}")


def _list(item: object, max_length: int) -> vol.All:
    is_list = vol.All(list, msg="expected a list")
    return vol.All(is_list, vol.Length(max=max_length, msg=f"expected at most {max_length} entries"), [item])


def find_time_zone(name: str) -> str | None:
    """However it is typed, such as "america/new york"."""
    typed = name.strip().replace(" ", "_").casefold()
    return next((zone for zone in available_timezones() if zone.casefold() == typed), None)


def time_zone_named(name: str) -> str:
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(name).key
    if zone := find_time_zone(name):
        return zone
    raise vol.Invalid("expected a time zone such as Europe/London")


def _language(tag: object) -> str:
    if code := code_of(str(tag)):
        return code
    raise vol.Invalid(f"expected one of {', '.join(LANGUAGES)}")


def _broker_url(url: str) -> str:
    try:
        parts = urlsplit(encode_secrets(url))
        if parts.scheme in {"mqtt", "mqtts"} and parts.hostname and parts.hostname.encode("idna") and parts.port != 0:
            return url
    except ValueError:
        pass
    raise vol.Invalid("expected an address such as mqtt://homeassistant.local:1883, or mqtts:// for TLS")


def _off_or_id(choice: object) -> object:
    """YAML has several words for off, and a tool that rewrites the file may swap one for another."""
    says_off = isinstance(choice, str | bool) and str(choice).lower() in {"off", "false", "no"}
    return "off" if says_off and choice not in all_models() else choice


def _models(section: object) -> Document:
    roles = _section({spec.role: vol.All(_off_or_id, _text(100)) for spec in known_models().values()})
    choices: Document = vol.Schema(roles)(section)
    for role in choices:
        try:
            choose(role, choices)
        except ModelError as error:
            raise vol.Invalid(str(error), [role]) from None
    return choices


def _fits_its_source(camera: Document) -> Document:
    if (folder := folder_of(camera["source"])) and not folder.is_absolute():
        raise vol.Invalid("expected a whole path, such as folder:/media/feeder", ["source"])
    for key in ("substream", "listen"):
        if camera.get(key) and takes_files(camera["source"]):
            raise vol.Invalid("only a camera with a stream can have this", [key])
    if takes_files(camera.get("substream", "")):
        raise vol.Invalid("expected the address of a stream", ["substream"])
    return camera


def _distinct_ids(document: Document) -> Document:
    used = {STATION}
    for key in SOURCE_GROUPS:
        for index, entry in enumerate(document.get(key, ())):
            if entry.get("id") in used:
                raise vol.Invalid(f"'{entry['id']}' is taken", [key, index, "id"])
            if "id" in entry:
                used.add(entry["id"])
    return document


_SWITCH = vol.Boolean("expected true or false")
_POINT = vol.All(_list(_number(0, 1), 2), vol.Length(min=2, msg="expected a point such as [0.1, 0.9]"))
_POLYGONS = _list(vol.All(_list(_POINT, 200), vol.Length(min=3, msg="expected at least three points")), 50)
_SOURCE = {
    "id": vol.Match(r"[a-z0-9_]{1,40}\Z", "expected up to 40 lower-case letters, digits and _"),
    "name": _text(80),
    vol.Required("source", "this is required"): _text(2000),
}
_ROTATION = vol.All(vol.Coerce(int), vol.In((0, 90, 180, 270)), msg="expected 0, 90, 180 or 270")
_SPECIES = _list(_text(MAX_NAME), 7000)
_CONFIDENCES = vol.All(
    vol.All(dict, msg="expected entries such as 'Wild Turkey: 0.9'"),
    {_text(MAX_NAME): vol.Maybe(_number(0, 1), msg="expected a number from 0 to 1")},
)
_KINDS = _list(_one_of([kind.value for kind in Kind]), 100)

CAMERA = _section(
    _SOURCE
    | {"substream": _text(2000), "zones": _POLYGONS, "masks": _POLYGONS, "listen": _SWITCH, "intruders": _KINDS}
    | {"rotate": _ROTATION, "snapshot_seconds": _number(0.2, 10)}
)
_SECTIONS = {
    "name": _text(80),
    "place": _section(
        {
            vol.Required("latitude", "this is required"): _number(-90, 90),
            vol.Required("longitude", "this is required"): _number(-180, 180),
        }
    ),
    "time_zone": vol.All(_text(80), time_zone_named),
    "language": _language,
    "cameras": _list(vol.All(CAMERA, _fits_its_source), MAX_SOURCES),
    "microphones": _list(_section(_SOURCE | {"channel": _number(1, 64, int)}), MAX_SOURCES),
    "intruders": _KINDS,
    "species": _section(
        {"allow": _SPECIES, "block": _SPECIES, "use_range": _SWITCH}
        | {"min_confidence": _number(0, 1), "min_confidence_for": _CONFIDENCES}
    ),
    "privacy": _section({"keep_people": _SWITCH, "keep_speech": _SWITCH}),
    "power": _one_of([power.value for power in Power]),
    "models": _models,
    "capture_mode": _SWITCH,
    "mqtt": _section(
        {
            vol.Required("url", "this is required"): vol.All(_text(2000), _broker_url),
            "username": _text(200),
            "password": _text(500),
            "ca_file": _text(500),
            "discovery_prefix": vol.Match(r"[\w-]+(/[\w-]+)*\Z", "expected a topic such as homeassistant"),
        }
    ),
    "storage": _section({"max_gb": _number(0, 100_000), "keep_free_gb": _number(0, 100_000)}),
}
check: Callable[[object], Document] = vol.Schema(vol.All(_section(_SECTIONS), _distinct_ids))


def _frozen(value: object) -> object:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _fields(section: Document, freeze: Callable[[Any], Any] = _frozen) -> Document:
    return {key: freeze(value) if isinstance(value, list) else value for key, value in section.items()}


def _kinds(kinds: Iterable[str]) -> frozenset[Kind]:
    return frozenset(map(Kind, kinds))


def _camera(section: Document) -> Camera:
    fields = _fields(section)
    if "intruders" in fields:
        fields["intruders"] = _kinds(fields["intruders"])
    return Camera(**fields)


_BUILDERS: dict[str, Callable[[Any], Any]] = {
    "place": lambda place: Place(**place),
    "cameras": lambda cameras: tuple(map(_camera, cameras)),
    "microphones": lambda microphones: tuple(Microphone(**microphone) for microphone in microphones),
    "intruders": _kinds,
    "species": lambda rules: SpeciesRules(**_fields(rules, frozenset)),
    "privacy": lambda privacy: Privacy(**privacy),
    "power": Power,
    "mqtt": lambda broker: Broker(**broker),
    "storage": lambda storage: Storage(**storage),
}


def build(document: Document) -> Settings:
    """The settings that a checked document stands for."""
    return Settings(**{key: _BUILDERS[key](value) if key in _BUILDERS else value for key, value in document.items()})
