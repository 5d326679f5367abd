"""A mistake in the station's own SQL stops no alert, and is not blamed on the disk."""

import sqlite3

import pytest

from ornimetrics.core import core as core_module
from ornimetrics.core import internal_errors
from ornimetrics.journal import database, features, reading, writing
from ornimetrics.kinds import Kind
from tests.support.process import eventually
from tests.support.scripted import TIT, scripted_station, sighting


async def problems(station):
    found = (await station.get("status"))["problems"]
    return {code: found[code] for code in ("storage", "internal_error") if code in found}


@pytest.mark.parametrize(
    ("statement", "storage"),
    [
        ("SELEC 1", False),
        ("SELECT missing FROM visits", False),
        ("SELECT :unbound", False),
        ("INSERT INTO media_total VALUES (NULL)", False),
        ("PRAGMA query_only = ON; DELETE FROM media_total", True),
        ("PRAGMA max_page_count = 1; INSERT INTO media_total VALUES (zeroblob(99999))", True),
    ],
)
def test_the_disks_faults_are_told_from_a_statements(tmp_path, statement, storage):
    connection = database.connect(tmp_path / "journal.db")
    with pytest.raises(sqlite3.Error) as caught:
        list(map(connection.execute, statement.split(";")))
    connection.close()
    assert database.is_storage_fault(caught.value) is storage


async def test_a_visit_that_meets_one_still_alerts_and_holds_back_no_other(tmp_path, monkeypatch, caplog):
    def save(journal, message, real=writing.save, **how):
        if message.id == rat.id:
            journal.database.execute("SELECT missing FROM visits")
        return real(journal, message, **how)

    monkeypatch.setattr(core_module, "MAINTAIN_EVERY", 1)
    rat, cat = sighting(Kind.RODENT), sighting(Kind.CAT)
    async with scripted_station(tmp_path) as station:
        store = station.core.visit_store
        with monkeypatch.context() as patch:
            patch.setattr(writing, "save", save)
            await station.emit(rat)
            assert station.events[-1].entity == "intruder_alert"
            assert await problems(station) == {
                "internal_error": "The station met an error of its own, in the journal. Its log has the details."
            }
            store.journal.database.execute("PRAGMA query_only = ON")
            await station.emit(cat)
            store.journal.database.execute("PRAGMA query_only = OFF")
            await eventually(lambda: reading.get(store.journal, cat.id))
        await eventually(lambda: reading.get(store.journal, rat.id))
        assert caplog.text.count("no such column: missing") == 1
        assert (await problems(station)).keys() == {"internal_error"}
        monkeypatch.setattr(internal_errors, "SHOWN_FOR", 0)
        assert await problems(station) == {}


async def test_a_request_that_meets_one_says_so(tmp_path, monkeypatch):
    async with scripted_station(tmp_path) as station:
        monkeypatch.setitem(reading._CONDITIONS, "species", "missing = :species")
        assert "error of its own" in (await station.get(f"visits?species={TIT}", 500))["error"]
        assert (await problems(station)).keys() == {"internal_error"}


async def test_learning_that_fails_is_reported_and_goes_on(tmp_path, monkeypatch):
    async with scripted_station(tmp_path) as station:
        with monkeypatch.context() as patch:
            patch.setattr(features, "from_blobs", None)
            await station.emit(sighting(species=TIT))
            assert "in learning" in (await eventually(lambda: problems(station)))["internal_error"]
        await station.emit(tit := sighting(species=TIT))
        await station.learns(tit)


async def test_a_migration_that_fails_leaves_the_station_alerting(tmp_path):
    connection = database.connect(tmp_path / "journal.db")
    connection.execute("PRAGMA user_version = 1")  # so that the next format's tables are made twice
    connection.close()
    async with scripted_station(tmp_path) as station:
        await station.emit(sighting(Kind.RODENT))
        assert station.events[-1].entity == "intruder_alert"
        assert (await problems(station)).keys() == {"internal_error"}
        assert await station.value("station", "rodent_visits_tonight") is None
