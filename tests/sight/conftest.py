import pytest

from ornimetrics.settings.model import Place, Settings
from ornimetrics.sight.loading import SightModelLoader


@pytest.fixture(scope="session")
def models():
    loaded = SightModelLoader(lambda _: None).refresh(Settings(place=Place(42.44, -76.5)))
    if not (loaded and loaded.detectors.general and loaded.detectors.animals and loaded.classifier.second_opinion):
        pytest.skip("needs the sight models")
    return loaded
