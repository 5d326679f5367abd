from functools import partial

import requests
from homeassistant.components.recorder.history import get_significant_states
from homeassistant.components.recorder.statistics import statistics_during_period
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done

from tests.history.files import bird_db
from tests.integration.helpers import NOON, act, becomes, set_up
from tests.support.fake_station import TIT
from tests.support.process import eventually

RODENTS, TITS = "ornimetrics:a1b2c3d4_rodent", "ornimetrics:a1b2c3d4_cyanistes_caeruleus"


async def test_statistics_follow_the_journal_and_its_corrections(recorder_mock, hass, station, new_entry):
    async def recorded(wanted):
        def read():
            found = statistics_during_period(
                hass, dt_util.utc_from_timestamp(0), None, {RODENTS, TITS}, "hour", None, {"sum"}
            )
            return {key: {(row["start"] - NOON) // 3600: row["sum"] for row in found[key]} for key in found}

        return await recorder_mock.async_add_executor_job(read) == wanted

    leaf, _ = (station.do("see", kind="rodent", ago=ago) for ago in (7200, 60))
    tit = station.do("see", species=TIT)
    await set_up(hass, new_entry)
    await eventually(lambda: recorded({RODENTS: {-3: 0, -2: 1, -1: 2}, TITS: {-1: 0, 0: 1}}))
    await act(hass, "correct_visit", visit=[leaf, tit], not_an_animal=True)
    await eventually(lambda: recorded({RODENTS: {-3: 0, -2: 0, -1: 1}}))


async def test_changing_attributes_are_not_recorded(recorder_mock, hass, station, entry):
    sensor, began = "sensor.ornimetrics_eurasian_blue_tit", dt_util.utcnow()
    station.do("see", species=TIT)
    assert "last_seen" in (await becomes(hass, sensor, "1")).attributes
    await async_wait_recording_done(hass)
    history = await recorder_mock.async_add_executor_job(get_significant_states, hass, began, None, [sensor])
    assert history[sensor][-1].attributes.keys() == {"friendly_name", "unit_of_measurement"}


async def test_imported_bouts_reach_the_statistics(recorder_mock, hass, station, entry):
    def read():
        start, wanted = dt_util.utc_from_timestamp(0), {f"{TITS}_heard"}
        found = statistics_during_period(hass, start, None, wanted, "hour", None, {"sum"})
        return [row["sum"] for rows in found.values() for row in rows]

    async def recorded():
        return await recorder_mock.async_add_executor_job(read) == [0, 1, 2]

    files = {"file": ("BirdDB.txt", bird_db([("2023-05-01 06:00:00", TIT), ("2024-05-01 06:00:00", TIT)]))}
    login = {"Authorization": f"Bearer {station.token}"}
    post = partial(requests.post, f"{station.url}/api/v1/imports", files=files, headers=login, timeout=60)
    assert (await hass.async_add_executor_job(post)).ok
    await eventually(recorded)
