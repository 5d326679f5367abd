import contextlib

import pytest

from ornimetrics.journal.journal import Journal
from ornimetrics.settings.model import Settings
from tests.journal.feeder import KINDS, days_kept, favourites_are_whole, live


@pytest.mark.timeout(1200)
def test_a_year_of_300_visits_a_day_in_the_default_5_gb(tmp_path):
    with contextlib.closing(Journal(tmp_path)) as journal:
        for day in live(journal, 365, Settings()):
            assert days_kept(journal, "bird", "clip") >= 1, day
        roles = ("clip", "frame", "crop-0", "picture")
        kept = {kind: {role: days_kept(journal, kind, role) for role in roles} for kind in KINDS}
        print(kept)  # noqa: T201 - the manual's figures
        assert favourites_are_whole(journal)
        assert kept["bird"]["picture"] >= 100
        assert kept["rodent"]["clip"] >= 90
        assert kept["rodent"]["picture"] == 365
