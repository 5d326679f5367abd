import asyncio
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal.backup import back_up
from ornimetrics.journal.journal import Journal
from ornimetrics.messages.sight import Clip
from tests.support.scripted import TIT, near_miss, scripted_station, sighting

FORMAT_1 = Path(__file__).with_name("format-1")
"""Written by release 0.1.0, with drawn pictures. Never write it again: every later release must read it."""


async def test_a_backup_of_a_busy_station_can_be_served(tmp_path):
    live, copy, first = tmp_path / "live", tmp_path / "copy", sighting(species=TIT)
    live.mkdir()
    async with scripted_station(live) as station:
        await station.emit(first, Clip(first.id, b"clip"), miss := near_miss())
        command = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "ornimetrics", "backup", copy, "--data", live
        )
        copying = asyncio.create_task(command.wait())
        while not copying.done():
            await station.emit(sighting())
        assert await copying == 0
        for folder, cause in ((copy, "there already"), (live / "copy", "inside the data folder")):
            with pytest.raises(OrnimetricsError, match=cause):
                back_up(live, folder)
    assert copy.stat().st_mode & 0o077 == 0
    async with scripted_station(copy, None) as restored:
        assert (restored.core.identity, restored.core.settings) == (station.core.identity, station.core.settings)
        assert await restored.get(f"visits/{first.id}/clip?original") == b"clip"
        assert await restored.get(f"near-misses/{miss.sighting.id}/picture") == b"picture"
        for visit in (await restored.get("visits"))["visits"]:
            assert await restored.get(f"visits/{visit['visit']}/picture") == b"picture"
        assert "journal_damaged" not in restored.core.problems()


async def test_a_data_folder_of_format_1_is_read(tmp_path):
    # By way of a backup, which must not need a station to have migrated the journal first.
    back_up(shutil.copytree(FORMAT_1, tmp_path / "old"), tmp_path / "data")
    async with scripted_station(tmp_path / "data", None) as station:
        visits = (await station.get("visits"))["visits"]
        assert [(one["sense"], one["label"], one["favourite"]) for one in visits] == [
            ("sound", "Eurasian Blackbird", False),
            ("sight", "Rodent", False),
            ("sight", "Eurasian Blue Tit", True),
        ]
        assert (await station.get(f"visits/{visits[2]['visit']}/picture")).startswith(b"\xff\xd8")
        assert [flag["cause"] for flag in (await station.get("welfare"))["flags"]] == ["motionless"]
        assert [one["species"] for one in (await station.get("species"))["species"]] == [TIT, "Turdus merula"]
        assert (station.core.identity.id, station.core.settings.cameras[0].name) == ("f1f1f1f1", "Feeder")
        await station.api("DELETE", "corrections/1")
        assert (await station.get(f"visits/{visits[1]['visit']}"))["kind"] == "animal"
        await station.emit(miss := near_miss())
        await station.api("POST", f"near-misses/{miss.sighting.id}/visit", {"kind": "badger"}, 201)


def test_the_migration_moves_a_misplaced_first_record_and_keeps_its_files_protected(tmp_path):
    data = shutil.copytree(FORMAT_1, tmp_path / "old")
    with closing(sqlite3.connect(data / "journal.db")) as old, old:
        old.execute(
            "INSERT INTO visits (id, sense, source, started, last_seen, open, kind, species) "
            "VALUES ('older', 'sight', 'feeder', 1, 2, 0, 'bird', ?)",
            (TIT,),
        )
    with closing(Journal(data)) as journal:
        rows = journal.database.execute(
            "SELECT first_record, was_first FROM visits WHERE species = ? ORDER BY started", (TIT,)
        )
        assert list(map(tuple, rows)) == [(1, 1), (0, 1)]
