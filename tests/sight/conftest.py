import pytest

from ornimetrics.settings.model import Place, Settings
from ornimetrics.sight.models import Models


@pytest.fixture(scope="session")
def eyes():
    loaded = Models(lambda _: None).refresh(Settings(place=Place(42.44, -76.5)))
    if loaded is None or loaded.detector is None:
        pytest.skip("needs the sight models")
    return loaded
