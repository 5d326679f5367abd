import asyncio
import csv
import io
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime

import aiohttp
import pytest

from ornimetrics.history.importer import import_path
from ornimetrics.journal import imports, reading, trimming, writing
from ornimetrics.kinds import Kind
from ornimetrics.settings.model import Settings
from tests.history.files import bird_db
from tests.support.process import eventually
from tests.support.scripted import FEEDER, TIT, bout, scripted_station, sighting

NOON = 1_800_014_400
WREN = "Troglodytes troglodytes"
SETTINGS = FEEDER | {"time_zone": "UTC"}


async def command(*arguments):
    line = [sys.executable, "-m", "ornimetrics", "import", *map(str, arguments)]
    return await asyncio.to_thread(subprocess.run, line, capture_output=True, text=True, check=False)


async def test_the_command_imports_beside_a_station_which_raises_no_alert_and_loses_no_picture(tmp_path):
    now = datetime.now(UTC).replace(microsecond=0, tzinfo=None)
    (path := tmp_path / "BirdDB.txt").write_text(bird_db([("2023-05-01 06:00:00", TIT), (str(now), WREN)]))
    async with scripted_station(tmp_path, SETTINGS, clock=now.replace(tzinfo=UTC).timestamp) as station:
        await station.emit(own := sighting(species=TIT, strong=True))
        journal, events = station.core.visit_store.journal, len(station.events)
        protected = trimming.protected_bytes(journal)
        done = await command(path, tmp_path / "missing.db", "--data", tmp_path)
        assert (done.returncode, done.stderr) == (1, "missing.db: no such file or directory.\n")
        assert "2 visits added" in done.stdout
        await station.shows("station", "species_heard_today", 1)
        assert (len(station.events), trimming.protected_bytes(journal)) == (events, protected)
        assert not (await station.get(f"visits/{own.id}"))["first_record"]
        assert [one["imported"] for one in (await station.get("visits?day=2023-05-01"))["visits"]] == [1]
        assert sum(week["sound"] for week in (await station.get("activity?year=2023"))["weeks"]) == 1
        assert (await station.get(f"years?species={TIT}"))["years"][0]["months"][4]["sound"] == 1
        assert (await station.get(f"statistics/{TIT} heard"))["hours"] == [[1682920800, 1]]

        await station.api("DELETE", "imports/1", status=202)
        await station.shows("station", "species_heard_today", 0)
        assert (await station.get(f"visits/{own.id}"))["first_record"]
        await station.api("DELETE", "imports/1", status=404)


async def test_a_stations_csv_comes_whole_into_another_and_adds_nothing_to_its_own(tmp_path):
    async def export(station):
        text = (await station.get("exports/csv")).decode("utf-8-sig")
        changed = {"source", "individual", "imported"}
        return text, [{key: row[key] for key in row.keys() - changed} for row in csv.DictReader(io.StringIO(text))]

    (one := tmp_path / "one").mkdir()
    (other := tmp_path / "other").mkdir()
    start = NOON - 400 * 86400
    async with scripted_station(one, SETTINGS) as station:
        tit, weak = (sighting(species=name, at=start, strong=name == TIT) for name in (TIT, "Pica pica"))
        await station.emit(tit, weak, sighting(Kind.RODENT, at=start + 60), bout(WREN, start + 120))
        await station.api("PATCH", f"individuals/{await station.learns(tit)}", {"name": "=Zoë, the bold"})
        await station.api("POST", "visits/favourite", {"visits": [weak.id]})
        text, rows = await export(station)
        (tmp_path / "visits.csv").write_text(text)
        with closing(imports.SharedJournal(one)) as journal:
            assert import_path(journal, tmp_path / "visits.csv", Settings(), print).repeated == 4
    async with scripted_station(other, SETTINGS) as station:
        await station.api("POST", "imports", {}, 400)
        form = aiohttp.FormData()
        form.add_field("file", text.replace("true", "WAHR").encode("cp1252"), filename="../visits.csv")
        async with station.http.post("imports", data=form) as reply:
            assert reply.status == 202

        async def finished():
            return (await station.get("imports"))["reports"]

        assert [(one["added"], one["problems"]) for one in await eventually(finished)] == [(4, [])]
        assert ((await export(station))[1], station.events) == (rows, [])


def test_a_deleted_mistake_stays_out_until_its_import_is_undone(tmp_path):
    records = [imports.Record(NOON, NOON + 3, "sound", "old", "bird", name, 0.9, True) for name in (TIT, WREN)]
    with closing(imports.SharedJournal(tmp_path)) as journal:
        number, _, _ = imports.add(journal, "old", "BirdNET-Pi", records)
        writing.delete(journal, reading.find(journal, reading.VisitFilter(species=WREN), 1)[0].id)
        assert imports.add(journal, "old", "BirdNET-Pi", records) == (None, 0, 2)
        imports.undo(journal, number)
        assert imports.add(journal, "old", "BirdNET-Pi", records)[1:] == (2, 0)


@pytest.mark.parametrize(("ended", "announced"), [(60, []), (0, ["first_this_year", "back"])])
async def test_the_time_since_imported_records_ended_is_no_absence(tmp_path, ended, announced):
    days = [(60, TIT), *((ago, WREN) for ago in range(60, ended, -1))]
    records = [imports.Record(at := NOON - ago * 86400, at, "sight", "old", "bird", one, 1, True) for ago, one in days]
    async with scripted_station(tmp_path, SETTINGS, clock=lambda: NOON) as station:
        imports.add(station.core.visit_store.journal, "old", "CSV", records)
        await station.emit(sighting(species=TIT, at=NOON, strong=True))
        assert [one.type for one in station.events if one.entity == "species_return"] == announced
