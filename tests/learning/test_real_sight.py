from contextlib import closing

import pytest

from ornimetrics.journal import welfare
from ornimetrics.journal.read_only import ReadOnlyJournal
from tests.support.process import until

pytestmark = pytest.mark.usefixtures("default_models")

UNKNOWN = "Malurus cyaneus"


def test_real_sight_repeats_a_correction_on_the_footage_that_it_was_taught_on(station, shared_data):
    """This shows that the lesson reaches a restarted camera. `test_lessons.py` tries one on other photos."""
    camera = {"name": "Feeder", "source": str(shared_data / "clips/tube-feeder.mp4")}

    def birds():
        return [one for one in station.get("visits?kind=bird")["visits"] if not one["open"] and one["species"]]

    station.start(settings={"cameras": [camera], "capture_mode": True, "storage": {"keep_free_gb": 0}})
    seen = until(birds, 120)
    station.api("POST", "corrections", {"visits": [one["visit"] for one in seen], "species": UNKNOWN})
    assert station.get("captures")["count"] > 0
    with closing(ReadOnlyJournal(station.data)) as journal:  # the real second opinion has looked at a bird
        until(lambda: welfare.usual_scores(journal, "feeder"), 120)
    assert station.get("welfare")["flags"] == []
    station.stop()
    station.start()
    until(lambda: any(one["answer"]["species"] == UNKNOWN for one in birds()), 120)
