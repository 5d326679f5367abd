from datetime import UTC, datetime

import pytest
from homeassistant.components import camera, image
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import issue_registry as ir
from homeassistant.setup import async_setup_component

from tests.integration.helpers import DOMAIN, NOON, act, login
from tests.support.process import eventually

MOTION = "binary_sensor.motion"


class BatteryCamera(camera.Camera):
    _attr_name, picture = "Blink", b"rodent 1"

    async def async_camera_image(self, width=None, height=None):
        return self.picture


class Postcard(image.ImageEntity):
    _attr_name, picture = "Buddy", b"bird 1"

    async def async_image(self):
        return self.picture

    def show(self, picture, at):
        self.picture, self._attr_image_last_updated = picture, datetime.fromtimestamp(at, UTC)
        self.async_write_ha_state()


@pytest.fixture
async def blink(hass, new_entry):
    await async_setup_component(hass, "camera", {})
    await hass.data[camera.DATA_COMPONENT].async_add_entities([entity := BatteryCamera()])
    hass.states.async_set(MOTION, "off")
    return entity


async def choose(hass, entry, **choice):
    flow = await hass.config_entries.options.async_init(entry.entry_id)
    result = await hass.config_entries.options.async_configure(flow["flow_id"], choice)
    await hass.async_block_till_done()
    return result


async def change(hass, *states):
    for state in states:
        hass.states.async_set(MOTION, state)
        await hass.async_block_till_done()


def kinds(station, source):
    return sorted(visit["kind"] for visit in station.get(f"visits?source={source}")["visits"])


async def test_a_camera_with_no_stream_is_sent_when_its_sensor_fires(hass, station, entry, blink):
    assert (await choose(hass, entry, camera="camera.blink"))["errors"] == {"base": "no_stream"}
    assert (await choose(hass, entry, camera="camera.blink", motion=[MOTION]))["type"] == "create_entry"
    blink.picture = b"fox of yesterday"
    await change(hass, "unavailable", "on", "off")
    blink.picture = None
    await change(hass, "on", "off")

    def repairs():
        return [one for one in ir.async_get(hass).issues.values() if one.translation_key == "unsent"]

    await eventually(repairs)
    blink.picture = b"rodent 1"
    await change(hass, "on")
    await eventually(lambda: not repairs())
    assert kinds(station, "blink") == ["rodent"]
    await eventually(lambda: hass.states.get("event.ornimetrics_intruder_alert").attributes.get("source") == "blink")


async def test_each_new_picture_of_an_image_is_sent_with_its_time(hass, station, entry):
    await hass.data[image.DATA_COMPONENT].async_add_entities([buddy := Postcard(hass)])
    await choose(hass, entry, camera="image.buddy")
    buddy.show(b"bird 2", NOON - 7200)
    (visit,) = await eventually(lambda: station.get("visits?source=buddy")["visits"])
    assert datetime.fromisoformat(visit["started"]).timestamp() == NOON - 7200


async def test_such_a_camera_can_be_the_first(hass, station, blink):
    station.api("PATCH", "settings", {"cameras": []})
    flow = await hass.config_entries.flow.async_init(DOMAIN, context={"source": "user"}, data=login(station))
    await hass.config_entries.flow.async_configure(flow["flow_id"], {"camera": "camera.blink", "motion": [MOTION]})
    await hass.async_block_till_done()
    await change(hass, "on")
    assert await eventually(lambda: kinds(station, "blink")) == ["rodent"]


async def test_the_action_sends_an_entity_or_a_file(hass, station, entry, blink, tmp_path):
    (visit,) = (await act(hass, "send_media", entity_id="camera.blink"))["visits"]
    assert visit["picture"].startswith("/api/ornimetrics/")
    assert (await act(hass, "send_media", entity_id="camera.blink"))["duplicate"]

    (media := tmp_path / "media").mkdir()
    (media / "a.jpg").write_bytes(b"fox 1")
    (media / "b.jpg").write_bytes(b"cat 1")
    hass.config.media_dirs, hass.config.allowlist_external_dirs = {"local": str(media)}, {str(media)}
    await async_setup_component(hass, "media_source", {})
    assert (await act(hass, "send_media", file=str(media / "a.jpg"), camera="blink"))["announced"]
    old = {"file": "media-source://media_source/local/b.jpg", "time": "2026-05-01 08:00"}
    assert not (await act(hass, "send_media", camera="blink", **old))["announced"]
    assert kinds(station, "blink") == ["cat", "fox", "rodent"]

    for key, data in {
        "file_not_allowed": {"file": str(station.data / "identity.json"), "camera": "blink"},
        "file_unreadable": {"file": str(media / "missing.jpg"), "camera": "blink"},
        "entity_or_file": {"file": str(media / "a.jpg")},
        "no_such_entity": {"entity_id": "camera.other"},
        "refused": {"entity_id": "camera.blink", "camera": "feeder"},
    }.items():
        with pytest.raises(ServiceValidationError) as refusal:
            await act(hass, "send_media", **data)
        assert refusal.value.translation_key == key
