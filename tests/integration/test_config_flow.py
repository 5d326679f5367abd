import json
from ipaddress import IPv4Address

import pytest
from homeassistant.components.camera import DATA_COMPONENT, Camera
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers.service_info.hassio import HassioServiceInfo
from homeassistant.helpers.service_info.mqtt import MqttServiceInfo
from homeassistant.setup import async_setup_component

from custom_components.ornimetrics import camera_setup, config_flow
from custom_components.ornimetrics.client import StationClient
from tests.integration.helpers import DOMAIN, becomes, login
from tests.support.fake_station import FakeStation
from tests.support.process import eventually, free_port

pytestmark = pytest.mark.usefixtures("new_entry")


class OtherCamera(Camera):
    def __init__(self, name, source):
        super().__init__()
        self._attr_name, self._source = name, source

    async def stream_source(self):
        return self._source


async def add_cameras(hass):
    await async_setup_component(hass, "camera", {})
    sources = {"Yard": "rtsp://me:pw@127.0.0.1:9/yard", "Stills": None, "Bad": "rtsp://me:pw@127.0.0.1:9/wrong"}
    await hass.data[DATA_COMPONENT].async_add_entities([OtherCamera(*one) for one in sources.items()])


async def begin(hass, source="user", data=None):
    return await hass.config_entries.flow.async_init(DOMAIN, context={"source": source}, data=data)


async def answer(hass, flow, **given):
    return await hass.config_entries.flow.async_configure(flow["flow_id"], given)


def announcement(station, **changes):
    discovered = {
        "id": station.identity["id"],
        "name": "Ornimetrics",
        "host": "127.0.0.1",
        "port": station.port,
    } | changes
    return MqttServiceInfo("ornimetrics/x/info", json.dumps(discovered), 0, True, "ornimetrics/+/info", 0)


def add_on(station):
    config = {"host": "127.0.0.1", "port": station.port, "token": station.token, "id": station.identity["id"]}
    return HassioServiceInfo(config, "Ornimetrics", "ornimetrics", "uuid")


async def test_by_address_after_each_mistake(hass, station, station_server):
    flow = await begin(hass)
    for given, error in (
        ({"url": "ftp://127.0.0.1"}, "invalid_url"),
        ({"url": f"127.0.0.1:{free_port()}"}, "cannot_connect"),
        ({"url": f"127.0.0.1:{station_server.port}"}, "not_a_station"),
        ({"url": station.url, "token": "wrong"}, "invalid_auth"),
    ):
        assert (await answer(hass, flow, **given))["errors"] == {"base": error}
    result = await answer(hass, flow, url=f" {station.url}/?token={station.token}")
    assert (result["title"], result["data"]) == ("Ornimetrics", login(station))
    assert (await answer(hass, await begin(hass), **login(station)))["reason"] == "already_configured"


def test_a_bare_host_gets_the_stations_port():
    assert config_flow._read_login({"url": "feeder.local"}, "old") == {
        "url": "http://feeder.local:8099",
        "token": "old",
    }


async def test_another_api_is_refused(hass, station, monkeypatch):
    monkeypatch.setattr(config_flow, "API_VERSION", 2)
    assert (await answer(hass, await begin(hass), **login(station)))["reason"] == "incompatible"


async def test_found_through_mqtt_and_followed_to_a_new_address(hass, station):
    assert (await begin(hass, "mqtt", announcement(station, host=None)))["reason"] == "invalid_discovery"
    entry = (await answer(hass, await begin(hass, "mqtt", announcement(station)), **login(station)))["result"]
    assert (await begin(hass, "mqtt", announcement(station, port=9)))["reason"] == "already_configured"
    assert entry.data == login(station)

    station.stop()
    await becomes(hass, "camera.feeder", "unavailable")
    station.port = free_port()
    station.start()
    await begin(hass, "mqtt", announcement(station))
    await becomes(hass, "camera.feeder", "idle")


async def test_the_add_on_needs_no_token(hass, station):
    await begin(hass, "mqtt", announcement(station))
    flow = await begin(hass, "hassio", add_on(station))
    assert [one["step_id"] for one in hass.config_entries.flow.async_progress()] == ["hassio_confirm"]
    entry = (await answer(hass, flow))["result"]
    station.restart(token="new")
    await begin(hass, "hassio", add_on(station))
    await eventually(lambda: entry.state is ConfigEntryState.LOADED and entry.runtime_data.connected)
    assert entry.data["token"] == "new"


async def test_reconfigure_keeps_the_token_and_the_station(hass, station, entry, station_server, tmp_path):
    with FakeStation(tmp_path / "other", station_server, "ffffffff") as other:
        result = await answer(hass, await entry.start_reconfigure_flow(hass), **login(other))
    assert result["reason"] == "other_station"
    result = await answer(hass, await entry.start_reconfigure_flow(hass), url=station.url)
    await hass.async_block_till_done()
    assert (result["reason"], entry.data) == ("reconfigure_successful", login(station))


async def test_a_station_with_no_camera_is_offered_one(hass, station):
    station.api("PATCH", "settings", {"cameras": []})
    await add_cameras(hass)
    flow = await answer(hass, await begin(hass), **login(station))
    assert (await answer(hass, flow, camera="camera.stills"))["errors"] == {"base": "no_stream"}
    assert (await answer(hass, flow, camera="camera.yard"))["type"] == "create_entry"
    assert [camera["name"] for camera in station.get("status")["cameras"].values()] == ["Yard"]


async def test_a_camera_is_added_later(hass, station, entry):
    options = hass.config_entries.options
    assert (await options.async_init(entry.entry_id))["reason"] == "no_cameras"
    await add_cameras(hass)
    flow = (await options.async_init(entry.entry_id))["flow_id"]
    reason = (await options.async_configure(flow, {"camera": "camera.bad"}))["description_placeholders"]["reason"]
    assert "no stream at that path" in reason
    assert ":pw" not in reason
    assert (await options.async_configure(flow, {"camera": "camera.yard"}))["reason"] == "watching"
    await becomes(hass, "sensor.yard_bird_visits_today", "0")
    await hass.config_entries.async_unload(entry.entry_id)
    assert (await options.async_init(entry.entry_id))["reason"] == "not_loaded"


async def test_a_stream_on_home_assistants_own_machine_gets_an_address_that_the_station_can_use(
    hass, station, entry, monkeypatch
):
    client = entry.runtime_data.client
    assert await client.own_address() == "127.0.0.1"

    async def elsewhere(_):
        return "192.0.2.1"  # reserved for documentation, and only ever text here

    monkeypatch.setattr(StationClient, "own_address", elsewhere)
    for given, wanted in {
        "rtsp://127.0.0.1:8554/127.0.0.1": "rtsp://192.0.2.1:8554/127.0.0.1",
        "rtsp://me:p@#w@LocalHost/a": "rtsp://me:p@#w@192.0.2.1/a",
        "http://[::1]:1984?src=a": "http://192.0.2.1:1984?src=a",
        "rtsp://localhost:1234@camera.example/a": None,
        "rtsp://127.0.0.1.example/a": None,
        "rtsp://camera.example/a@localhost": None,
    }.items():
        assert await camera_setup._as_station_sees(client, given) == (wanted or given)

    async def next_door(_):
        return "127.0.0.2"

    # The station is given only addresses on loopback, so here another of those stands for Home Assistant's.
    monkeypatch.setattr(StationClient, "own_address", next_door)
    monkeypatch.setattr(IPv4Address, "is_loopback", property(lambda address: str(address) == "127.0.0.1"))
    await add_cameras(hass)
    options = hass.config_entries.options
    flow = (await options.async_init(entry.entry_id))["flow_id"]
    assert (await options.async_configure(flow, {"camera": "camera.bad"}))["errors"] == {"base": "local_stream_refused"}
    await options.async_configure(flow, {"camera": "camera.yard"})
    assert "rtsp://me:pw@127.0.0.2:9/yard" in (station.data / "settings.yaml").read_text()
