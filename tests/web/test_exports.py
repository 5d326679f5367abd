import csv
import io
import json
import subprocess
import sys
import zipfile
from datetime import datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.journal import read_only
from ornimetrics.journal.exports.common import line
from ornimetrics.kinds import Kind
from tests.support.scripted import TIT, bout, sighting

MORNING = datetime.fromisoformat("2027-01-15T08:00+11:00").timestamp()
FORMULA = '=SUM(1,2) "Café"'
HOME = {
    "name": 'Back "garden", north',
    "time_zone": "Australia/Sydney",
    "place": {"latitude": -33.86785, "longitude": 151.20732},
    "cameras": [{"id": "feeder", "name": FORMULA, "source": "rtsp://127.0.0.1:9"}],
}


def table(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


async def two_days(api):
    await api.api("PATCH", "settings", HOME)
    leaf = sighting(at=MORNING + 5)
    await api.emit(
        sighting(species=TIT, at=MORNING, strong=True),
        leaf,
        sighting(species="Parus major", at=MORNING + 10),
        bout("Turdus merula", MORNING + 600),
        sighting(Kind.PERSON, at=MORNING + 700),
        sighting(Kind.RODENT, at=MORNING + 800),
        last := sighting(species=TIT, at=MORNING + 86400, strong=True),
    )
    await api.api("POST", "corrections", {"visits": [leaf.id], "not_an_animal": True}, 201)
    await api.api("POST", "test-visit", {"seconds": 0}, 201)
    await api.learns(last)  # or two exports could differ in their individuals


async def test_csv_has_each_real_visit_once_in_the_homes_time(api, monkeypatch):
    monkeypatch.setattr(read_only, "PAGE", 2)
    await two_days(api)
    assert len(table(await api.get("exports/csv"))) == 6
    rows = table(await api.get("exports/csv?day=2027-01-15"))
    assert [row["kind"] for row in rows] == ["rodent", "person", "bird", "bird", "bird"]
    first = rows[-1]
    assert (first["started"], first["common_name"]) == ("2027-01-15T08:00:00+11:00", "Eurasian Blue Tit")
    assert first["source"] == f"'{FORMULA}"
    await api.get("exports/pdf", 404)


@settings(derandomize=True, deadline=None)
@given(st.text("=+-@\t\r\n \"',a1"))
def test_text_stays_one_cell_that_is_no_formula(text):
    ((cell, number),) = csv.reader(io.StringIO(line([text, -1.5]).decode(), newline=""))
    assert cell in {text, f"'{text}"}
    assert not cell.lstrip().startswith(tuple("=+-@"))
    assert number == "-1.5"


async def test_ebird_has_one_checklist_a_day_of_the_sure_species(api):
    assert "latitude and longitude" in (await api.get("exports/ebird", 400))["error"]
    await two_days(api)
    text = (await api.get("exports/ebird")).decode()
    rows = [row.split(",") for row in text.splitlines()]
    assert '"' not in text
    assert {len(row) for row in rows} == {19}
    assert [(row[0], row[8], row[9]) for row in rows] == [
        ("Eurasian Blue Tit", "01/16/2027", "08:00"),
        ("Eurasian Blue Tit", "01/15/2027", "08:00"),
        ("Eurasian Blackbird", "01/15/2027", "08:00"),
    ]
    assert rows[0][1:4] + rows[0][5:8] == ["Cyanistes", "caeruleus", "X", "Back garden north", "-33.86785", "151.20732"]
    assert rows[0][12:16] == ["Incidental", "1", "", "N"]
    await api.get("exports/ebird?day=2020-01-01", 400)


async def test_a_camtrap_package_hangs_together_and_shows_no_person_or_address(api):
    await two_days(api)
    archive = zipfile.ZipFile(io.BytesIO(await api.get("exports/camtrap-dp")))
    package = json.loads(archive.read("datapackage.json"))
    (deployment,), media, observations = (table(archive.read(part["path"])) for part in package["resources"])
    assert [len(row) for row in (deployment, media[0], observations[0])] == [24, 11, 28]
    assert (deployment["latitude"], deployment["longitude"]) == ("-33.87", "151.21")
    assert package["temporal"] == {"start": "2027-01-15", "end": "2027-01-16"}
    taxa = {taxon["scientificName"] for taxon in package["taxonomic"]}
    assert taxa == {row["scientificName"] for row in observations} == {TIT, "Parus major", "Rodentia", "Homo sapiens"}
    for row in observations:
        assert row["deploymentID"] == deployment["deploymentID"]
        assert deployment["deploymentStart"] <= row["eventStart"] <= row["eventEnd"] <= deployment["deploymentEnd"]
    animals = {row["observationID"] for row in observations if row["observationType"] == "animal"}
    assert {row["mediaID"] for row in media} == animals
    assert [archive.read(row["filePath"]) for row in media] == [b"frame"] * 4
    await api.get("exports/camtrap-dp?day=2020-01-01", 400)


async def test_the_command_reads_a_running_stations_journal_and_a_failure_spoils_nothing(api, tmp_path):
    def export(*arguments, data=api.core.data):
        command = [sys.executable, "-m", "ornimetrics", "export", "--data", data, *arguments]
        return subprocess.run(command, capture_output=True, check=False)

    await two_days(api)
    assert export("--from", "2027-01-15", "--to", "2027-01-15").stdout == await api.get("exports/csv?day=2027-01-15")
    kept = tmp_path / "kept.csv"
    kept.write_text("earlier")
    failed = export("ebird", "--to", "2020-01-01", "-o", kept)
    assert (failed.returncode, failed.stderr.count(b"\n"), kept.read_text()) == (1, 1, "earlier")
    assert b"There is no journal in" in export(data=tmp_path / "nowhere").stderr
    assert not (tmp_path / "nowhere").exists()


async def test_every_kind_has_a_taxon_and_only_the_wild_bird_goes_to_ebird(api):
    await api.api("PATCH", "settings", HOME)
    species = {Kind.BIRD: TIT, Kind.POULTRY: "Gallus gallus"}
    await api.emit(*(sighting(kind, species.get(kind), at=MORNING, strong=True) for kind in Kind))
    archive = zipfile.ZipFile(io.BytesIO(await api.get("exports/camtrap-dp")))
    taxa = {row["observationTags"]: row["scientificName"] for row in table(archive.read("observations.csv"))}
    assert taxa.keys() == {f"kind:{kind}" for kind in Kind}
    assert (taxa["kind:poultry"], taxa["kind:rabbit"]) == ("Aves", "Leporidae")
    assert [row[:17] for row in (await api.get("exports/ebird")).splitlines()] == [b"Eurasian Blue Tit"]
