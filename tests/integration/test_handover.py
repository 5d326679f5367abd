"""The corners of the handover. Its main path, with a real broker, is in tests/home_assistant."""

import json

import pytest
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import async_fire_mqtt_message

from tests.integration.helpers import becomes, row, set_up
from tests.support.process import eventually

COUNT, UNIQUE = "sensor.ornimetrics_bird_visits_today", "a1b2c3d4_station_visits_today"
pytestmark = pytest.mark.usefixtures("mqtt_mock")


async def discover(hass):
    sensor = {"platform": "sensor", "name": "Bird visits today", "unique_id": UNIQUE, "state_topic": "count"}
    config = {
        "device": {"identifiers": ["ornimetrics_a1b2c3d4_station"], "name": "Ornimetrics"},
        "origin": {"name": "Ornimetrics"},
        "components": {"visits_today": sensor},
    }
    async_fire_mqtt_message(hass, "homeassistant/device/ornimetrics_a1b2c3d4_station/config", json.dumps(config))
    await hass.async_block_till_done()


def owners(hass):
    return [(one.platform, one.entity_id) for one in er.async_get(hass).entities.values() if one.unique_id == UNIQUE]


@pytest.mark.parametrize("owner", ["mqtt", "migrating", "integration"])
async def test_a_claim_finishes_from_any_step_though_the_station_has_no_broker(hass, station, new_entry, owner):
    station.api("PUT", "handover", {"owner": owner})
    await discover(hass)
    before = row(hass, COUNT)
    await set_up(hass, new_entry)
    await becomes(hass, COUNT, "0")
    assert owners(hass) == [("ornimetrics", COUNT)]
    assert (row(hass, COUNT).id, row(hass, COUNT).device_id) == (before.id, before.device_id)
    assert station.get("info")["owner"] == "integration"


async def test_duplicates_that_come_late_are_removed(hass, entry):
    before, devices = row(hass, COUNT), len(dr.async_get(hass).devices)
    await discover(hass)
    await eventually(lambda: owners(hass) == [("ornimetrics", COUNT)])
    await becomes(hass, COUNT, "0")
    assert (row(hass, COUNT).id, len(dr.async_get(hass).devices)) == (before.id, devices)


async def test_a_station_that_went_back_to_mqtt_is_claimed_again(hass, station, entry):
    station.restart(owner="mqtt")
    await eventually(lambda: station.get("info")["owner"] == "integration")


async def test_removal_leaves_nothing_when_the_station_has_no_broker(hass, station, entry):
    await hass.config_entries.async_remove(entry.entry_id)
    assert (owners(hass), station.get("info")["owner"]) == ([], "mqtt")


async def test_removal_keeps_the_entities_for_a_station_that_is_away(hass, station, entry):
    station.stop()
    await hass.config_entries.async_remove(entry.entry_id)
    assert owners(hass) == [("mqtt", COUNT)]
    assert row(hass, "camera.feeder") is None
