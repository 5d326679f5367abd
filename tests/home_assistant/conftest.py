import pytest

from tests.support.fake_station import FakeStationServer


@pytest.fixture(scope="package")
def station_server(tmp_path_factory):
    with FakeStationServer(tmp_path_factory.mktemp("station_server")) as server:
        yield server
