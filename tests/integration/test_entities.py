import pytest
from homeassistant.components import camera, image
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import async_capture_events
from syrupy.filters import props

from tests.integration.helpers import act, becomes, row, set_up
from tests.support.fake_station import CAMERA, ROBIN, TIT, WREN
from tests.support.process import eventually

TIT_SENSOR, WREN_SENSOR = "sensor.ornimetrics_eurasian_blue_tit", "sensor.ornimetrics_eurasian_wren"


async def test_all_entities(hass, station, new_entry, snapshot):
    station.api("PUT", "home", {"time_zone": "UTC"})
    station.do("report")
    station.do("see", species=TIT, id="tit", ago=600, crops=[])
    station.do("see", kind="rodent", id="rat", ago=60, phases=["arrived"])
    await set_up(hass, new_entry)
    await becomes(hass, TIT_SENSOR, "1")
    rows = er.async_entries_for_config_entry(er.async_get(hass), new_entry.entry_id)
    assert {one["unique_id"] for one in station.get("catalogue")["entities"]} < {one.unique_id for one in rows}
    shown = {}
    for one in rows:
        state = hass.states.get(one.entity_id)
        # The station's own problems depend on the machine's disk and temperature.
        steady = state and one.translation_key != "problem"
        shown[one.entity_id] = {"unique_id": one.unique_id, "category": one.entity_category} | (
            {"state": state.state, **state.attributes} if steady else {}
        )
    assert shown == snapshot(exclude=props("access_token", "entity_picture"))


async def test_species_come_and_their_sensors_stay(hass, station, entry, hass_client_no_auth):
    station.do("see", species=ROBIN, strong=False)
    station.do("hear", species=WREN)
    visit = station.do("see", species=TIT)
    tit = await becomes(hass, TIT_SENSOR, "1")
    picture = await (await hass_client_no_auth()).get(tit.attributes["entity_picture"])
    assert await picture.text() == f"picture of {visit}"
    assert row(hass, WREN_SENSOR).disabled_by is er.RegistryEntryDisabler.INTEGRATION
    assert row(hass, "sensor.ornimetrics_european_robin") is None

    second = station.do("see", species=TIT)
    await becomes(hass, TIT_SENSOR, "2")
    await act(hass, "correct_visit", visit=[visit, second], species="Eurasian Wren")
    await eventually(lambda: not row(hass, WREN_SENSOR).disabled)
    await becomes(hass, TIT_SENSOR, "0")
    await hass.config_entries.async_reload(entry.entry_id)
    assert (await becomes(hass, TIT_SENSOR, "0")).name == tit.name
    visit = station.do("see", species=TIT)
    await becomes(hass, TIT_SENSOR, "1")
    er.async_get(hass).async_update_entity(TIT_SENSOR, disabled_by=er.RegistryEntryDisabler.USER)
    await act(hass, "correct_visit", visit=[visit], not_an_animal=True)
    await eventually(lambda: row(hass, TIT_SENSOR) is None)


async def test_an_outage_makes_entities_unavailable_and_replays_nothing(hass, station, entry, caplog):
    visit = station.do("see", kind="rodent")
    alert = "event.ornimetrics_intruder_alert"
    await eventually(lambda: hass.states.get(alert).attributes.get("visit") == visit)
    changes = async_capture_events(hass, "state_changed")
    station.stop()
    await becomes(hass, "select.ornimetrics_power", "unavailable")
    assert {state.state for state in hass.states.async_all() if state.domain != "event"} == {"unavailable"}
    with pytest.raises(HomeAssistantError, match="cannot answer"):
        await act(hass, "get_visits")

    station.start()
    await becomes(hass, "sensor.ornimetrics_rodent_visits_tonight", "1")
    await hass.async_block_till_done()
    assert caplog.text.count("Ornimetrics is unavailable") == 1
    # Activity shows each change to a time as an event. The only changes are those of the reload.
    await hass.config_entries.async_reload(entry.entry_id)
    states = [change.data["new_state"].state for change in changes if change.data["entity_id"] == alert]
    assert states == ["unavailable", "unknown"]


async def test_cameras_are_added_and_removed_without_a_reload(hass, station, entry):
    before, gate = entry.runtime_data, {"name": "Gate", "source": "rtsp://127.0.0.1:9/gate"}
    for _ in range(2):
        station.api("PATCH", "settings", {"cameras": [CAMERA, gate]})
        await becomes(hass, "camera.gate", "idle")
        await becomes(hass, "sensor.gate_bird_visits_today", "0")
        station.api("PATCH", "settings", {"cameras": [CAMERA]})
        await eventually(lambda: not [state for state in hass.states.async_all() if "gate" in state.entity_id])
    devices = dr.async_entries_for_config_entry(dr.async_get(hass), entry.entry_id)
    assert [device.name for device in devices] == ["Ornimetrics", "Feeder"]
    assert entry.runtime_data is before


async def test_pictures_live_view_and_power(hass, station, entry, hass_client):
    assert (await camera.async_get_image(hass, "camera.feeder")).content == b"still"
    live = await (await hass_client()).get("/api/camera_proxy_stream/camera.feeder")
    assert live.content_type == "multipart/x-mixed-replace"
    assert (await live.content.readuntil(b"still")).startswith(b"--frame")
    live.close()

    with pytest.raises(HomeAssistantError):
        await image.async_get_image(hass, "image.feeder_last_visit")
    visit = station.do("see")
    await becomes(hass, "image.feeder_last_visit", "2027-01-15T12:00:02+00:00")
    assert (await image.async_get_image(hass, "image.feeder_last_visit")).content == f"picture of {visit}".encode()

    power = {"entity_id": "select.ornimetrics_power", "option": "saver"}
    await hass.services.async_call("select", "select_option", power, blocking=True)
    await becomes(hass, "select.ornimetrics_power", "saver")


async def test_names_follow_the_language_and_ids_do_not(hass, station, new_entry):
    await hass.config.async_update(language="de", country="DE")
    station.api("PATCH", "settings", {"language": "de"})
    station.do("see", species=TIT)
    await set_up(hass, new_entry)
    await eventually(lambda: "Ornimetrics Blaumeise" in str(hass.states.get(TIT_SENSOR)))
    visits = hass.states.get("sensor.ornimetrics_bird_visits_today")
    assert (visits.name, visits.attributes["unit_of_measurement"]) == ("Ornimetrics Vogelbesuche heute", "visits")
    assert hass.states.get("event.ornimetrics_intruder_alert").name == "Ornimetrics Eindringlingsalarm"

    station.api("PATCH", "settings", {"language": "nl"})
    await eventually(lambda: hass.states.get(TIT_SENSOR).name == "Ornimetrics Pimpelmees")


async def test_a_test_visit_does_not_stay_as_the_last_picture(hass, station, entry):
    real = station.do("see", ago=60)
    test = (await act(hass, "send_test_visit", kind="rodent", seconds=1))["visit"]
    for visit in (test, real):
        await eventually(lambda visit=visit: visit in str(hass.states.get("image.feeder_last_visit").attributes))
