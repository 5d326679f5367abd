import contextlib
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.core import core as core_module
from ornimetrics.core.media_limits import MediaLimits
from ornimetrics.journal import reading, trimming, writing
from ornimetrics.journal.journal import Journal
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import Clip
from ornimetrics.settings.model import Settings, Storage
from tests.journal.feeder import days_kept, favourites_are_whole, live
from tests.support.process import eventually
from tests.support.scripted import FEEDER, TIT, scripted_station, sighting


@pytest.fixture
def journal(tmp_path):
    with contextlib.closing(Journal(tmp_path)) as opened:
        yield opened


def add(journal, kind=Kind.BIRD, species=None, size=1000):
    writing.save(journal, visit := sighting(kind, species, strong=True))
    writing.save_clip(journal, Clip(visit.id, bytes(size)))
    return visit.id


def has_clip(journal, visit):
    return "clip" in reading.get(journal, visit).media


def test_a_store_that_pictures_would_fill_still_keeps_new_clips_and_the_rodents():
    with contextlib.closing(Journal(Path("/nonexistent"))) as journal:  # in memory
        for day in live(journal, 150, Settings(storage=Storage(max_gb=0.2)), scale=30):
            assert days_kept(journal, "bird", "clip") >= 1, day
        assert favourites_are_whole(journal)
        assert days_kept(journal, "rodent", "clip") > 3 * days_kept(journal, "bird", "clip")
        assert days_kept(journal, "bird", "picture") > 10 * days_kept(journal, "bird", "frame")


@settings(derandomize=True, max_examples=50)
@given(
    st.lists(st.tuples(st.sampled_from(["bird", "rodent"]), st.booleans(), st.integers(1, 99)), max_size=12),
    st.integers(0, 600),
    st.integers(-100, 600),
)
def test_the_cap_holds_and_only_the_cap_costs_a_favourite(clips, cap, room):
    with contextlib.closing(Journal(Path("/nonexistent"))) as journal, pytest.MonkeyPatch.context() as patch:
        patch.setattr(trimming, "ALWAYS_KEPT", 0)
        for number, (kind, favourite, size) in enumerate(clips, 1):
            writing.save(journal, sighting(Kind(kind), id=str(number), picture=None, frame=None, crops=()))
            writing.set_favourite(journal, str(number), favourite=favourite)
            journal.database.execute("INSERT INTO media VALUES (?, 'clip', 1, 'none', ?)", (number, size))
        favourites = trimming.protected_bytes(journal)
        trimming.remove(journal, trimming.surplus(journal, Settings(), journal.media.total_bytes, cap, room))
        assert journal.media.total_bytes <= min(cap, max(room, favourites))
        assert trimming.protected_bytes(journal) == favourites or favourites > cap


def test_a_visit_that_is_starred_while_the_files_are_chosen_keeps_them(journal):
    starred, other = add(journal), add(journal)
    stray = journal.media.path(other, "clip").with_name("stray.txt")
    stray.write_text("mine")
    chosen = trimming.surplus(journal, Settings(), journal.media.total_bytes, 0)
    writing.set_favourite(journal, starred, favourite=True)
    trimming.remove(journal, chosen)
    assert (has_clip(journal, starred), has_clip(journal, other), stray.exists()) == (True, False, True)


class Disk:
    """The free space of the disk that `folder` is on. Any other is full."""

    def __init__(self, monkeypatch, folder, free):
        self.folder, self.free = folder, free
        monkeypatch.setattr(shutil, "disk_usage", self.usage)
        monkeypatch.setattr(trimming, "ALWAYS_KEPT", 1500)

    def usage(self, path):
        own = sum(file.stat().st_size for file in self.folder.glob("*/*"))
        return shutil._ntuple_diskusage(0, 0, self.free - own if path.resolve() == self.folder else 0)


async def test_what_others_put_on_the_disk_deletes_nothing_and_stops_the_media_growing(journal, monkeypatch):
    disk, limits = Disk(monkeypatch, journal.media.folder, 4e9), MediaLimits(journal, Settings)
    first_record, old = add(journal, species=TIT), [add(journal) for _ in range(10)]
    await limits.enforce()
    before, disk.free = journal.media.total_bytes, 1e8
    await limits.enforce()
    assert (journal.media.total_bytes, list(limits.problems)) == (before, ["disk_low"])
    for _ in range(30):
        new = add(journal)
        await limits.enforce()
        assert before - 2000 < journal.media.total_bytes <= before
        assert has_clip(journal, new)
    assert (has_clip(journal, first_record), has_clip(journal, old[0])) == (True, False)
    disk.free = 4e9
    await limits.enforce()
    assert limits.problems == {}


async def test_media_on_another_disk_grow_until_that_one_is_short(journal, tmp_path, monkeypatch):
    (roomy := tmp_path / "usb").mkdir()
    journal.media.folder.symlink_to(roomy)
    Disk(monkeypatch, roomy, 2e9 + 8000)
    limits = MediaLimits(journal, Settings)
    for _ in range(12):
        add(journal)
        await limits.enforce()
    assert 6000 < journal.media.total_bytes <= 8000
    assert "not kept for long" in limits.problems["disk_low"]


async def test_a_station_keeps_to_its_cap_and_says_first_what_a_lower_one_costs(tmp_path, monkeypatch):
    monkeypatch.setattr(core_module, "TICK", 0.02)
    first, old, new = sighting(species=TIT, strong=True), sighting(), sighting()
    async with scripted_station(tmp_path, FEEDER) as station:
        await station.emit(first, old, new, *(Clip(one.id, bytes(1000)) for one in (first, old, new)))
        lost = await station.get("storage/preview?max_gb=0.0000025")
        assert lost == {"bytes": 1000, "clips": 1, "recordings": 0, "pictures": 0, "protected_visits": 0}
        assert (await station.get("storage/preview?max_gb=0"))["protected_visits"] == 1
        await station.api("PATCH", "settings", {"storage": {"max_gb": 2500e-9}})
        await eventually(lambda: station.core.visit_store.journal.media.total_bytes <= 2500)
        assert [len((await station.get(f"visits/{one.id}"))["media"]) for one in (first, old, new)] == [4, 3, 4]
        assert "media_full" not in station.core.problems()
        await station.api("PATCH", "settings", {"storage": {"max_gb": 1100e-9}})
        await eventually(lambda: "media_full" in station.core.problems())
        assert len((await station.get(f"visits/{first.id}"))["media"]) == 4
