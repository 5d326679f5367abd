import asyncio

import pytest
from homeassistant.components import media_source
from homeassistant.components.media_player import BrowseError
from homeassistant.setup import async_setup_component

from custom_components.ornimetrics import media_source as source
from tests.support.fake_station import TIT, WREN
from tests.support.process import eventually

ROOT = "media-source://ornimetrics"


async def test_an_events_urls_work_at_once_and_need_a_login(hass, station, entry, hass_client, hass_client_no_auth):
    web, visit = await hass_client(), station.do("see", kind="rodent", phases=["arrived"])
    await eventually(lambda: hass.states.get("event.ornimetrics_intruder_alert").state != "unknown")
    event = hass.states.get("event.ornimetrics_intruder_alert").attributes
    assert await (await web.get(event["picture"])).text() == f"picture of {visit}"
    assert (await (await hass_client_no_auth()).get(event["picture"])).status == 401

    waiting = asyncio.ensure_future(web.get(event["clip"]))
    assert not (await asyncio.wait([waiting], timeout=0.2))[0]
    station.do("clip", visit=visit)
    assert (await (await waiting).text()).endswith(visit)
    part = await web.get(event["clip"], headers={"Range": "bytes=0-3"})
    assert (part.status, part.content_type, await part.read()) == (206, "video/mp4", b"stsd")

    for old, new in ((visit, "none"), ("a1b2c3d4", "none"), ("picture.jpg", "confirm"), (visit, "..%2F..%2Fsettings")):
        assert (await web.get(event["picture"].replace(old, new))).status in {400, 404}
    station.stop()
    assert (await web.get(event["picture"])).status == 502


async def test_browsing(hass, station, entry, hass_client, monkeypatch):
    await async_setup_component(hass, "media_source", {})
    monkeypatch.setattr(source, "PAGE", 1)
    station.do("see", species=TIT, ago=60)
    visit = station.do("see", species=TIT)
    station.do("clip", visit=visit)
    station.do("hear", species=WREN)

    async def browse(*titles):
        folder = await media_source.async_browse_media(hass, ROOT)
        for title in titles:
            (child,) = [child for child in folder.children if child.title == title]
            folder = await media_source.async_browse_media(hass, child.media_content_id)
        return folder.children

    newest, _ = await browse("By species", "Eurasian Blue Tit")
    assert newest.title == "2027-01-15 12:00 Eurasian Blue Tit"
    played = await media_source.async_resolve_media(hass, newest.media_content_id, None)
    assert (await (await (await hass_client()).get(played.url)).text()).endswith(visit)
    assert [one.media_content_type for one in await browse("By species", "Eurasian Blue Tit", "Older")] == [
        "image/jpeg"
    ]
    assert [one.media_content_type for one in await browse("By species", "Eurasian Wren")] == ["audio/mpeg"]
    assert await browse("By kind", "Rodent") == []
    assert len(await browse("By day")) == source.DAYS
    assert (await media_source.async_browse_media(hass, f"{ROOT}/a1b2c3d4/day/2027-01-15")).children

    for wrong in ("none", "a1b2c3d4/day/soon"):
        with pytest.raises(BrowseError):
            await media_source.async_browse_media(hass, f"{ROOT}/{wrong}")
    with pytest.raises(media_source.Unresolvable):
        await media_source.async_resolve_media(hass, f"{ROOT}/a1b2c3d4", None)
    await hass.config_entries.async_unload(entry.entry_id)
    assert await browse() == []
