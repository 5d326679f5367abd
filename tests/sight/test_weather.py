"""Generated weather, with no animal in it."""

import pytest

from benchmarks.clips import empty_view
from benchmarks.footage.scenes import Encoding, Scene, film
from tests.sight.footage import SIZE, Replay

WEATHER = {
    "moths and webs in infrared": (("moths", "webs"), 0),
    "headlights in the rain": (("headlights", "rain"), 0),
    "the day-night switch": (("wind",), 20),
    "clouds, shadows and snow": (("clouds", "shadows", "snow"), None),
}


@pytest.mark.parametrize("name", WEATHER)
def test_it_gives_no_visit(models, shared_data, tmp_path, name):
    weathers, night_from = WEATHER[name]
    path = tmp_path / "weather.mp4"
    film(Scene(7, empty_view("ground-feeding"), SIZE, 40, weathers, [], night_from), 5, [Encoding(path, SIZE)])
    assert Replay(models, path).visits == []
