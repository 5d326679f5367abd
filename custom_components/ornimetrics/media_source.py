"""Visits in the media browser, by day, species and kind.

An identifier is `STATION`, `STATION/GROUP`, `STATION/GROUP/VALUE[/CURSOR]`, or `STATION/visit/ID/ROLE` for a file.
"""

import mimetypes
from datetime import datetime, timedelta
from typing import override
from urllib.parse import quote, unquote

from homeassistant.components.media_player import BrowseError, MediaClass
from homeassistant.components.media_source import (
    BrowseMediaSource,
    MediaSource,
    MediaSourceItem,
    PlayMedia,
    Unresolvable,
)
from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from .client import StationError
from .const import DOMAIN
from .models import Data
from .station import Station, loaded_stations
from .urls import FILES, media_url, with_urls
from .words import Words, load_words

PAGE, DAYS = 100, 31
GROUPS = ("day", "species", "kind")
_CLASSES = {"clip": MediaClass.VIDEO, "recording": MediaClass.MUSIC, "picture": MediaClass.IMAGE}  # the best first


async def async_get_media_source(hass: HomeAssistant) -> MediaSource:
    return VisitSource(hass)


class VisitSource(MediaSource):
    name = "Ornimetrics"

    def __init__(self, hass: HomeAssistant) -> None:
        super().__init__(DOMAIN)
        self._hass = hass

    @override
    async def async_resolve_media(self, item: MediaSourceItem) -> PlayMedia:
        match _parts(item):
            case [station, "visit", visit, role] if role in FILES and station in loaded_stations(self._hass):
                return PlayMedia(media_url(station, visit, role), _mime_type(role))
        raise Unresolvable(translation_domain=DOMAIN, translation_key="no_such_media")

    @override
    async def async_browse_media(self, item: MediaSourceItem) -> BrowseMediaSource:
        stations, parts = loaded_stations(self._hass), _parts(item)
        if not parts and len(stations) != 1:
            return _folder([], self.name, [_folder([key], one.entry.title) for key, one in stations.items()])
        key, *rest = parts or list(stations)
        words = await load_words(self._hass)
        try:
            match stations.get(key), rest:
                case Station() as station, []:
                    groups = [_folder([key, one], words(f"media_by_{one}")) for one in GROUPS]
                    return _folder([key], station.entry.title, groups)
                case Station() as station, [group] if group in GROUPS:
                    return _folder(parts, words(f"media_by_{group}"), await _choices(station, words, group))
                case Station() as station, [group, value, *cursor] if group in GROUPS:
                    return await _visits(station, words, group, value, cursor)
        except StationError as error:
            raise BrowseError(str(error)) from error
        raise BrowseError(translation_domain=DOMAIN, translation_key="no_such_media")


def _parts(item: MediaSourceItem) -> list[str]:
    return [unquote(part) for part in (item.identifier or "").split("/") if part]


def _identifier(parts: list[str]) -> str:
    return "/".join(quote(part, safe="") for part in parts)


def _mime_type(role: str) -> str:
    return mimetypes.types_map[f".{FILES[role].partition('.')[2]}"]


def _folder(
    parts: list[str], title: str, children: list[BrowseMediaSource] | None = None, thumbnail: str | None = None
) -> BrowseMediaSource:
    return BrowseMediaSource(
        domain=DOMAIN,
        identifier=_identifier(parts),
        media_class=MediaClass.DIRECTORY,
        media_content_type="",
        title=title,
        can_play=False,
        can_expand=True,
        children=children,
        thumbnail=thumbnail,
    )


async def _choices(station: Station, words: Words, group: str) -> list[BrowseMediaSource]:
    key = station.info.id
    if group == "day":
        days = (dt_util.now().date() - timedelta(back) for back in range(DAYS))
        return [_folder([key, group, day.isoformat()], day.isoformat()) for day in days]
    if group == "species":
        return [
            _folder([key, group, one.species], one.name, None, with_urls(key, {"picture": one.picture})["picture"])
            for one in sorted(await station.client.species(), key=lambda one: one.name)
        ]
    kinds = next(spec.event_types for spec in station.catalogue.entities if spec.key == "intruder_alert")
    return [_folder([key, group, kind], words.kind(kind)) for kind in kinds or ()]


async def _visits(station: Station, words: Words, group: str, value: str, cursor: list[str]) -> BrowseMediaSource:
    key, query = station.info.id, {group: value} | ({"before": cursor[0]} if cursor else {})
    page = await station.client.get("visits", **query, counted="true", limit=PAGE)
    when = "%H:%M" if group == "day" else "%Y-%m-%d %H:%M"
    children = [child for visit in page["visits"] if (child := _visit(key, with_urls(key, visit), when))]
    if page["next"]:
        children.append(_folder([key, group, value, page["next"]], words("media_older")))
    title = page["visits"][0]["label"] if group == "species" and page["visits"] else words.kind(value)
    folder = _folder([key, group, value, *cursor], title, children)
    folder.children_media_class = MediaClass.VIDEO  # a grid of pictures
    return folder


def _visit(station: str, visit: Data, when: str) -> BrowseMediaSource | None:
    media = visit["media"]
    if (role := next((role for role in _CLASSES if role in media), None)) is None:
        return None
    return BrowseMediaSource(
        domain=DOMAIN,
        identifier=_identifier([station, "visit", visit["visit"], role]),
        media_class=_CLASSES[role],
        media_content_type=_mime_type(role),
        title=f"{dt_util.as_local(datetime.fromisoformat(visit['started'])):{when}} {visit['label']}",
        can_play=True,
        can_expand=False,
        thumbnail=media.get("picture") or media.get("spectrogram"),
    )
