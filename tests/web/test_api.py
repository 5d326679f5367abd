import asyncio
import io
import re

import aiohttp
import av
import numpy as np
import pytest
from yarl import URL

from ornimetrics import supervisor
from ornimetrics.messages.sight import Clip, Phase
from ornimetrics.web import context
from ornimetrics.web.routes import ROUTES
from ornimetrics.web.routes.cameras import MAX_VIEWERS
from tests.support.process import eventually
from tests.support.scripted import TIT, sighting


def mp4(codec):
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as output:
        stream = output.add_stream(codec, 10)
        stream.width, stream.height, stream.pix_fmt = 128, 96, "yuvj420p" if codec == "mjpeg" else "yuv420p"
        for shade in range(10):
            output.mux(stream.encode(av.VideoFrame.from_ndarray(np.full((96, 128, 3), shade * 20, np.uint8))))
        output.mux(stream.encode())
    return file.getvalue()


async def test_every_route_needs_the_token(api):
    forged = {"X-Ingress-Path": "/x", "X-Forwarded-For": supervisor.INGRESS_ADDRESS, "Authorization": "Bearer wrong"}
    async with aiohttp.ClientSession(api.url, headers=forged) as stranger:
        for route in ROUTES:
            path = re.sub(r"\{.*?\}", "x", f"{route.prefix}/main.js" if hasattr(route, "prefix") else route.path)
            async with stranger.request(getattr(route, "method", "GET"), f"{path}?token=é") as reply:
                assert reply.status == 401, path


async def test_the_printed_link_lets_a_browser_in_but_not_other_pages(api):
    async with aiohttp.ClientSession(api.url, cookie_jar=aiohttp.CookieJar(unsafe=True)) as browser:
        async with browser.get(f"/?token={api.core.identity.token}") as reply:
            assert (reply.status, reply.url.query_string, reply.content_type) == (200, "", "text/html")
        for origin, status in ((api.url, 200), ("http://127.0.0.1:1", 401)):
            async with browser.patch("/api/v1/settings", json={}, headers={"Origin": origin}) as reply:
                assert reply.status == status


async def test_no_path_leaves_its_folder(api):
    await api.emit(sighting(id="../../escaped"))
    assert [path.parent.parent.name for path in api.core.data.rglob("*escaped*")] == ["media"] * 3
    for path in ("page/../app.py", "page/..%2Fapp.py", "page/%2e%2e/app.py", f"page/{api.core.data}/identity.json"):
        async with api.http.get(URL(f"{api.url}/{path}", encoded=True)) as reply:
            assert reply.status in {403, 404}, path


async def test_pages_hold_each_visit_once(api):
    visits = [sighting(species=TIT, at=1.8e9 + number // 3) for number in range(7)]
    await api.emit(*visits, sighting(at=1.8e9), sighting(species=TIT, at=1.7e9))
    query = "visits?limit=2&species=eurasian blue tit&day=2027-01-15"
    pages = [await api.get(query)]
    while pages[-1]["next"]:
        pages.append(await api.get(f"{query}&before={pages[-1]['next']}"))
    assert sorted(visit["visit"] for page in pages for visit in page["visits"]) == sorted(one.id for one in visits)
    for bad in ("limit=0", "day=soon", "before=x", "since=0", "colour=red", "kind=yeti"):
        assert bad.partition("=")[0] in (await api.get(f"visits?{bad}", 400))["error"]
    await api.get("visits/..%2F..%2Fidentity.json/picture", 404)
    confirmed = await api.api("POST", f"visits/{visits[0].id}/confirm")
    assert (confirmed["vouched"], api.events[-1].entity) == (True, "first_species")


@pytest.mark.parametrize("codec", ["libx264", "libx265", "mjpeg"])
async def test_a_clip_request_waits_and_gives_what_a_browser_plays(api, codec):
    visit, original = sighting(phase=Phase.ARRIVED), mp4(codec)
    await api.emit(visit)
    waiting = asyncio.create_task(api.get(f"visits/{visit.id}/clip"))
    assert await api.get(f"visits/{visit.id}/picture") == b"picture"
    await api.emit(Clip(visit.id, original))
    with av.open(io.BytesIO(await waiting)) as clip:
        assert clip.streams.video[0].codec_context.name == "h264"
        assert [round(frame.time * 10) for frame in clip.decode()] == list(range(10))
    assert (await waiting == original) == (codec == "libx264")
    assert await api.get(f"visits/{visit.id}/clip?original") == original


async def test_the_websocket_numbers_its_messages_and_a_test_visit_is_not_counted(api):
    async with api.http.ws_connect("ws") as socket:
        messages = [await socket.receive_json()]
        visit = await api.api("POST", "test-visit", {"kind": "rodent", "seconds": 0}, 201)
        while messages[-1].get("event_type") != "ended":
            messages.append(await socket.receive_json())
    assert [message["number"] - messages[0]["number"] for message in messages] == list(range(len(messages)))
    events = [message for message in messages if message["type"] == "event"]
    assert [event["event_type"] for event in events] == ["arrived", "rodent", "identified", "ended"]
    assert all(event["data"]["test"] for event in events)
    assert (await api.get(f"visits/{visit['visit']}/picture")).startswith(b"\xff\xd8")
    assert await api.value("station", "rodent_visits_tonight") == 0


async def test_adding_a_camera_tries_it_first_and_never_shows_its_password(api):
    refused = await api.api("POST", "cameras", {"source": "rtsp://me:s3cr@host/wrong"}, 400)
    assert refused == {"error": "rtsp://me:***@host/wrong: there is no stream at that path."}
    added = await api.api("POST", "cameras", {"name": "Feeder", "source": "rtsp://me:s3cr@host/right"}, 201)
    assert added == {"id": "feeder_2", "name": "Feeder", "source": "rtsp://me:***@host/right"}
    assert (await api.api("POST", "cameras/try", added))["width"] == 640
    await api.api("POST", "cameras", {"source": "rtsp://me:s3cr@host/right"}, 409)
    assert await api.value("feeder_2", "rodent") is None
    for path in ("settings", "status", "catalogue", "states", "info", "models"):
        assert "s3cr" not in str(await api.get(path))
    for source in ("/tmp/home.mp4", "file:///tmp/home.mp4", "/dev/../tmp/home.mp4"):
        assert "only in the settings file" in (await api.api("POST", "cameras/try", {"source": source}, 400))["error"]
        await api.api("PATCH", "settings", {"microphones": [{"source": source}]}, 400)
    await api.api("PATCH", "settings", {"name": "x" * 2_000_000}, 413)


async def test_home_assistants_place_holds_until_the_user_gives_one(api):
    await api.api("PUT", "home", {"place": {"latitude": 1, "longitude": 2}, "time_zone": "Asia/Tokyo"})
    effective = (await api.api("PATCH", "settings", {"time_zone": "Europe/Oslo"}))["effective"]
    assert (effective["place"]["longitude"], effective["time_zone"]) == (2, "Europe/Oslo")


async def test_viewers_that_stop_reading_lose_their_places_and_one_that_reads_keeps_its_own(api, monkeypatch):
    await api.core.sight.ask(("set", "jpeg", bytes(100_000) + b"still"))
    reading = await api.http.get("cameras/feeder/live")
    monkeypatch.setattr(context, "STALL_TIMEOUT", 1)
    stalled = [await api.http.get("cameras/feeder/live?rate=15") for _ in range(MAX_VIEWERS - 1)]
    monkeypatch.undo()
    newcomers = []

    async def all_are_replaced():
        assert await reading.content.readany()
        if (viewer := await api.http.get("cameras/feeder/live?rate=0.1")).ok:
            newcomers.append(viewer)
        return len(newcomers) == len(stalled)

    await eventually(all_are_replaced)
    for viewer in (reading, *stalled, *newcomers):
        viewer.close()


async def test_live_view_and_its_limit(api):
    assert await api.get("cameras/feeder/still?width=320") == b"still"
    await api.get("cameras/other/still", 404)
    viewers = [await api.http.get("cameras/feeder/live") for _ in range(MAX_VIEWERS)]
    for _ in range(2):
        assert (await viewers[0].content.readuntil(b"still\r\n")).startswith(b"--frame\r\n")
    await api.get("cameras/feeder/live", 429)
    for viewer in viewers:
        viewer.close()
