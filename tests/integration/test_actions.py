import pytest
from homeassistant.exceptions import ServiceValidationError
from pytest_homeassistant_custom_component.common import MockConfigEntry

from tests.integration.helpers import DOMAIN, act, becomes, login, set_up
from tests.support.fake_station import TIT, FakeStation


async def test_query_and_correct(hass, station, entry):
    station.do("see", kind="rodent", ago=7200)
    leaf = station.do("see", kind="rodent")
    await becomes(hass, "sensor.ornimetrics_rodent_visits_tonight", "1")
    (found,) = (await act(hass, "get_visits", kind="rodent", since="2027-01-15 11:00"))["visits"]
    assert found["picture"] == f"/api/ornimetrics/a1b2c3d4/visits/{leaf}/picture.jpg"
    first = await act(hass, "get_visits", day="2027-01-15", limit=1)
    assert len((await act(hass, "get_visits", before=first["next"]))["visits"]) == 1

    with pytest.raises(ServiceValidationError, match="Give one of"):
        await act(hass, "correct_visit", visit=leaf, not_an_animal=False)
    made = await act(hass, "correct_visit", visit=leaf, not_an_animal=True)
    await becomes(hass, "sensor.ornimetrics_rodent_visits_tonight", "0")
    assert [(one["label"], one["visits"]) for one in (await act(hass, "get_visitors"))["visitors"]] == [("Rodent", 1)]
    await act(hass, "undo_correction", correction=made["id"], visit=leaf)
    await becomes(hass, "sensor.ornimetrics_rodent_visits_tonight", "1")


async def test_dismiss_and_name(hass, station, entry):
    visit = station.do("see", species=TIT, phases=["arrived", "identified"])
    station.do("freeze", visit=visit)
    flag = await becomes(hass, "binary_sensor.ornimetrics_welfare", "on")
    assert flag.attributes["clip"].endswith(f"/{visit}/clip.mp4")
    await act(hass, "dismiss_welfare_flag", visit=visit)
    await becomes(hass, "binary_sensor.ornimetrics_welfare", "off")
    await act(hass, "reopen_welfare_flag", visit=visit)
    await becomes(hass, "binary_sensor.ornimetrics_welfare", "on")

    bird = station.do("enrol", visit=visit)
    await act(hass, "name_individual", individual=bird, name="Stumpy")
    assert station.get(f"individuals/{bird}")["name"] == "Stumpy"


async def test_a_test_visit_goes_to_the_chosen_station_and_is_not_counted(hass, entry, station_server, tmp_path):
    with FakeStation(tmp_path / "other", station_server, "ffffffff", name="Shed") as other:
        shed = await set_up(hass, MockConfigEntry(domain=DOMAIN, unique_id="ffffffff", data=login(other)))
        with pytest.raises(ServiceValidationError):
            await act(hass, "send_test_visit", kind="rodent")
        await act(hass, "send_test_visit", kind="rodent", seconds=300, config_entry_id=shed.entry_id)
        await becomes(hass, "binary_sensor.shed_intruder", "on")
        assert hass.states.get("event.shed_intruder_alert").attributes["test"] is True
        assert hass.states.get("sensor.shed_rodent_visits_tonight").state == "0"
        assert hass.states.get("event.ornimetrics_intruder_alert").state == "unknown"
