import pytest
import pytest_socket
from pytest_homeassistant_custom_component.common import MockConfigEntry
from pytest_homeassistant_custom_component.syrupy import HomeAssistantSnapshotExtension

from custom_components.ornimetrics import automations, feeds, handover, issues, refresher, species, statistics
from custom_components.ornimetrics import station as station_module
from custom_components.ornimetrics.notifications import clips, notifier
from tests.integration.helpers import DOMAIN, NOON, login, set_up
from tests.support.fake_station import FakeStation, FakeStationServer


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    for module in (automations, feeds, issues, notifier, species, statistics):
        monkeypatch.setattr(module, "MIN_INTERVAL", 0.02)
    monkeypatch.setattr(station_module, "RECONNECT_AFTER", 0.05)
    monkeypatch.setattr(clips, "PAUSE", 0.02)
    monkeypatch.setattr(refresher, "RETRY", 0.05)
    monkeypatch.setattr(handover, "UNLOAD_TIMEOUT", 0.2)


@pytest.fixture
def snapshot(snapshot):
    return snapshot.use_extension(HomeAssistantSnapshotExtension)


@pytest.fixture
def expected_lingering_timers():
    return True


@pytest.fixture(scope="session")
def station_server(tmp_path_factory):
    pytest_socket.enable_socket()
    with FakeStationServer(tmp_path_factory.mktemp("station_server")) as server:
        yield server


@pytest.fixture
def station(socket_enabled, station_server, tmp_path):
    with FakeStation(tmp_path / "station", station_server, now=NOON) as fake:
        yield fake


@pytest.fixture
async def new_entry(station, hass, enable_custom_integrations):
    await hass.config.async_set_time_zone("UTC")
    yield MockConfigEntry(domain=DOMAIN, title="Ornimetrics", unique_id=station.identity["id"], data=login(station))
    for entry in hass.config_entries.async_loaded_entries(DOMAIN):
        await hass.config_entries.async_unload(entry.entry_id)


@pytest.fixture
async def entry(hass, new_entry):
    return await set_up(hass, new_entry)
