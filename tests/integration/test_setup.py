import json
from dataclasses import replace

import pytest
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers import issue_registry as ir
from pytest_homeassistant_custom_component.components.diagnostics import get_diagnostics_for_config_entry

from custom_components.ornimetrics.client import StationClient
from tests.integration.helpers import DOMAIN, becomes, set_up
from tests.support.process import eventually


def repairs(hass):
    return {one.translation_key: one for (domain, _), one in ir.async_get(hass).issues.items() if domain == DOMAIN}


async def test_the_station_gets_the_place_and_time_zone(hass, station, entry):
    assert station.get("settings")["effective"]["place"]["latitude"] == hass.config.latitude
    await hass.config.async_update(time_zone="Europe/Paris")
    await eventually(lambda: station.get("info")["time_zone"] == "Europe/Paris")


async def test_a_new_station_gets_the_language_and_country(hass, station, new_entry):
    station.restart(takes_language=True)
    await hass.config.async_update(language="en", country="GB")
    await set_up(hass, new_entry)
    assert station.get("info")["language"] == "en_uk"


async def test_a_station_that_is_away_is_tried_again(hass, station, new_entry):
    station.stop()
    assert (await set_up(hass, new_entry)).state is ConfigEntryState.SETUP_RETRY


async def test_another_station_at_the_address_is_not_taken(hass, station, entry):
    station.restart(id="ffffffff", owner="mqtt")
    await eventually(lambda: entry.state is ConfigEntryState.SETUP_RETRY)
    assert (entry.error_reason_translation_key, station.get("info")["owner"]) == ("other_station", "mqtt")


async def test_a_new_token_is_asked_for(hass, station, entry):
    station.restart(token="new")
    (flow,) = await eventually(hass.config_entries.flow.async_progress)
    result = await hass.config_entries.flow.async_configure(flow["flow_id"], {"url": station.url, "token": "new"})
    assert result["reason"] == "reauth_successful"
    await becomes(hass, "select.ornimetrics_power", "normal")


@pytest.mark.parametrize(
    ("changes", "state"), [({"version": "9.0.0"}, ConfigEntryState.LOADED), ({"api": 2}, ConfigEntryState.SETUP_ERROR)]
)
async def test_versions_that_differ_are_a_repair(hass, new_entry, monkeypatch, changes, state):
    async def other_version(client, real=StationClient.info):
        return replace(await real(client), **changes)

    with monkeypatch.context() as patch:
        patch.setattr(StationClient, "info", other_version)
        assert (await set_up(hass, new_entry)).state is state
    assert "version_mismatch" in repairs(hass)
    await hass.config_entries.async_reload(new_entry.entry_id)
    assert repairs(hass) == {}


async def test_repairs_follow_cameras_and_models(hass, station, entry):
    station.do("report", problem="The connection was refused.")
    station.do("model", role="second_opinion", model="any", state="missing", problem="It failed.", cost="It costs.")
    await eventually(lambda: repairs(hass).keys() == {"camera_blind", "model_missing"})
    assert "refused" in repairs(hass)["camera_blind"].translation_placeholders["reason"]
    missing = repairs(hass)["model_missing"].translation_placeholders["reason"]
    assert missing == "The second opinion model is missing. It failed. It costs."

    station.api("PATCH", "settings", {"cameras": []})
    station.api("PATCH", "settings", {"cameras": [{"source": "rtsp://127.0.0.1:9/other"}]})
    station.do("model", role="second_opinion", model="any", state="ready", problem="The chip is busy.")
    await eventually(lambda: repairs(hass).keys() == {"model_fallback"})
    assert "chip is busy" in repairs(hass)["model_fallback"].translation_placeholders["reason"]

    await hass.config_entries.async_remove(entry.entry_id)
    assert repairs(hass) == {}


async def test_diagnostics_hold_no_secret(hass, station, entry, hass_client):
    station.do("report", problem="rtsps://127.0.0.1:7441/s3cret: it did not answer.")  # as the first release put it
    await eventually(lambda: "did not answer" in str(entry.runtime_data.states))
    found = await get_diagnostics_for_config_entry(hass, hass_client, entry)
    assert "did not answer" in json.dumps(found["states"])
    assert found["settings"]["cameras"][0]["name"] == "Feeder"
    secrets = (station.token, "s3cret", "admin", "127.0.0.1", str(hass.config.latitude))
    assert [secret for secret in secrets if secret in json.dumps(found)] == []
    station.stop()
    assert "error" in await get_diagnostics_for_config_entry(hass, hass_client, entry)
