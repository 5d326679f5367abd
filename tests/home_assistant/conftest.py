import pytest

from tests.support.puppet import Puppeteer


@pytest.fixture(scope="package")
def puppeteer(tmp_path_factory):
    with Puppeteer(tmp_path_factory.mktemp("puppeteer")) as server:
        yield server
