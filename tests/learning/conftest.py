import pytest

from tests.learning.fixtures import Photos


@pytest.fixture(scope="session")
def photos(shared_data):
    return Photos(shared_data)
