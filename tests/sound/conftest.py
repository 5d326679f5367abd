import pytest

from benchmarks.sound_data import read_samples
from ornimetrics.evaluation.labels import read_labels
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.settings.model import Settings
from ornimetrics.sound.files import RecordingAnalyzer
from ornimetrics.sound.loading import SoundModelLoader
from tests.sound.fixtures import CUCKOO, WREN


@pytest.fixture(scope="session")
def loader():
    return SoundModelLoader(lambda _: None)


@pytest.fixture(scope="session")
def recordings(shared_data):
    return {label.species: label.path for label in read_labels(shared_data / "sounds")}


@pytest.fixture(scope="session")
def cuckoo(recordings):
    return read_samples(recordings[CUCKOO])


@pytest.fixture(scope="session")
def wren(recordings):
    return read_samples(recordings[WREN])


@pytest.fixture(scope="session")
def speech(shared_data):
    return read_samples(shared_data / "sounds/other/speech-0.mp3")


@pytest.fixture
def analyze(loader):
    def run(path, day=None, lessons=None, **settings):
        config = WorkerConfig(Settings(**settings), lessons=lessons)
        return list(RecordingAnalyzer(config, lambda _: None, loader).analyze(path, day))

    return run
