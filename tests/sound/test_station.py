import numpy as np

from tests.sound.fixtures import RATE, write
from tests.support.process import until


def test_a_running_station_hears_a_bird_and_reports_a_dead_microphone(station, wren, tmp_path):
    path = write(tmp_path / "yard.flac", np.concatenate([wren[: 6 * RATE], np.zeros(30 * RATE)]))
    microphones = [{"name": "Yard", "source": str(path)}, {"name": "Shed", "source": str(tmp_path / "gone.wav")}]
    station.start("--lat", 52.2, "--lon", 0.12, settings={"microphones": microphones})

    until(lambda: station.state("station", "last_heard")["value"] == "Eurasian Wren")
    assert station.state("station", "species_heard_today")["value"] == 1
    assert station.state("yard", "microphone_problem")["value"] is False
    assert "no such file" in station.state("shed", "microphone_problem")["attributes"]["reason"]
