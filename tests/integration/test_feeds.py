"""What the card and an open visit are told."""

import pytest

from tests.integration.helpers import NOON, act
from tests.support.fake_station import TIT


@pytest.fixture
async def subscribe(hass, entry, hass_ws_client):
    async def start(command, **fields):
        socket = await hass_ws_client(hass)
        await socket.send_json({"id": 1, "type": f"ornimetrics/{command}", **fields})
        assert (await socket.receive_json())["success"]

        async def until_it_shows(check):
            while True:
                message = (await socket.receive_json(timeout=60))["event"]
                if check(shown := message.get("stations", [message])[0]):
                    return shown

        return until_it_shows

    return start


def alerts(*wanted):
    return lambda now: tuple(one["type"] for one in now["alerts"] if one["type"] != "problem") == wanted


async def test_the_card_is_told_of_changes(hass, station, subscribe):
    shown = await subscribe("subscribe")
    assert (await shown(alerts()))["visitors"] == []
    await act(hass, "send_test_visit", kind="rodent", seconds=300)
    assert (await shown(alerts("intruder")))["alerts"][0]["visit"]["test"]
    station.do("freeze", visit=station.do("see", species=TIT, ago=9, phases=["arrived", "identified"]))
    rat = station.do("see", kind="rodent", ago=0, phases=["arrived"])
    station.api("PATCH", "settings", {"power": "paused"})
    now = await shown(alerts("intruder", "welfare", "rodents", "paused"))
    assert now["alerts"][0]["visit"]["visit"] == now["alerts"][2]["visit"]["visit"] == rat
    assert [visitor["label"] for visitor in now["visitors"]] == ["Rodent", "Eurasian Blue Tit"]
    station.stop()
    assert (await shown(alerts("offline")))["visitors"] is None


async def test_midnight_clears_the_card_though_it_changes_no_state(station, subscribe):
    station.do("see", kind="cat")
    shown = await subscribe("subscribe")
    await shown(lambda now: now["visitors"])
    station.do("set_clock", now=NOON + 12 * 3600 + 1)
    assert (await shown(lambda now: not now["visitors"]))["visitors"] == []


async def test_an_open_visit_follows_the_journal(hass, station, subscribe, hass_ws_client):
    visit = station.do("see", species=TIT)
    shown = await subscribe("visit", station="a1b2c3d4", visit=visit)
    assert "clip" not in (await shown(bool))["visit"]["media"]
    station.do("clip", visit=visit)
    await shown(lambda now: "clip" in now["visit"]["media"])
    station.api("POST", "visits/delete", {"visits": [visit]})
    await shown(lambda now: now.get("missing") == "gone")

    socket = await hass_ws_client(hass)
    await socket.send_json({"id": 1, "type": "ornimetrics/names", "station": "a1b2c3d4", "text": "eurasian blue t"})
    assert (await socket.receive_json())["result"]["names"][0]["species"] == TIT
    station.stop()
    await shown(lambda now: now.get("missing") == "offline")
