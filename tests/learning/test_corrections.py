import io
import time
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.geometry import Box
from ornimetrics.journal import corrections, writing
from ornimetrics.journal.journal import Journal
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import CapturedWindow, Phase
from tests.support.scripted import FEEDER, TIT, scripted_station, sighting

GREAT_TIT = "Parus major"


async def correct(station, *visits, status=201, **answer):
    return await station.api("POST", "corrections", {"visits": [one.id for one in visits]} | answer, status)


async def test_counts_and_the_life_list_follow_a_correction_and_its_undo(tmp_path):
    async with scripted_station(tmp_path) as station:
        first, second, rat = sighting(species=TIT, strong=True), sighting(species=TIT), sighting(Kind.RODENT)
        await station.emit(first, second, rat)
        renamed = await correct(station, first, second, species="great tit")
        assert (await station.state("station", "species_today"))["attributes"]["species"] == ["Great Tit"]
        assert [one.data["species"] for one in station.events if one.entity == "first_species"] == [TIT, GREAT_TIT]
        visit = await station.get(f"visits/{first.id}")
        assert (visit["species"], visit["answer"]["species"], visit["first_record"]) == (GREAT_TIT, TIT, True)

        nothing = await correct(station, rat, first, not_an_animal=True)
        assert await station.value("station", "rodent_visits_tonight") == 0
        assert await station.value("station", "visits_today") == 1
        assert (await station.get(f"visits/{second.id}"))["first_record"]
        await station.api("DELETE", f"corrections/{renamed['id']}", status=409)
    async with scripted_station(tmp_path) as station:
        for batch in (nothing, renamed):
            await station.api("DELETE", f"corrections/{batch['id']}")
        await station.api("DELETE", f"corrections/{renamed['id']}", status=404)
        assert await station.value("station", "rodent_visits_tonight") == 1
        assert (await station.state("station", "species_today"))["attributes"]["species"] == ["Eurasian Blue Tit"]
        assert (await station.get(f"visits/{first.id}"))["first_record"]


async def test_a_visit_can_be_corrected_while_it_goes_on(tmp_path):
    async with scripted_station(tmp_path) as station:
        pot = sighting(Kind.RODENT, phase=Phase.ARRIVED)
        await station.emit(pot)
        batch = await correct(station, pot, not_an_animal=True)
        await station.emit(sighting(Kind.RODENT, phase=Phase.IDENTIFIED, id=pot.id))
        assert not await station.value("feeder", "intruder")
        await station.api("DELETE", f"corrections/{batch['id']}")
        assert await station.value("feeder", "intruder")


async def test_bad_corrections_change_nothing_and_samples_teach_nothing(tmp_path):
    async with scripted_station(tmp_path) as station:
        visit, sample = sighting(species=TIT), sighting(sample=True)
        await station.emit(visit, sample)
        for answer in ({}, {"species": "no such"}, {"kind": "dragon"}, {"kind": "cat", "species": TIT}):
            await correct(station, visit, status=400, **answer)
        await correct(station, visit, sighting(), status=404, kind="cat")
        assert not (await station.get(f"visits/{visit.id}"))["corrected"]
        await correct(station, sample, kind="cat")
        assert (await station.get(f"visits/{sample.id}"))["kind"] == "cat"
        await correct(station, visit, kind="dog")
        assert (await station.lessons()).heads["test"].kinds.keys() == {"dog"}


ANSWERS = st.sampled_from([("bird", TIT), ("bird", GREAT_TIT), ("bird", None), ("cat", None), ("nothing", None)])


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sets(st.sampled_from("0123"), min_size=1), ANSWERS), max_size=5))
def test_undoing_everything_restores_the_journal(tmp_path_factory, acts):
    journal = Journal(tmp_path_factory.mktemp("journal"))
    for at, (kind, species) in enumerate([(Kind.BIRD, TIT), (Kind.BIRD, TIT), (Kind.BIRD, None), (Kind.CAT, None)]):
        writing.save(
            journal, sighting(kind, species, at=at, strong=at == 0, id=str(at), picture=None, frame=None, crops=())
        )

    def table(query):
        return [tuple(row) for row in journal.database.execute(f"SELECT {query}")]

    tables = ("id, kind, species, vouched, corrected, review FROM visits", "* FROM tallies", "* FROM totals")
    before = list(map(table, tables))
    for batch, (visits, answer) in enumerate(acts):
        corrections.correct(journal, batch, list(visits), *answer, 0)
        assert sorted(table("species FROM visits WHERE first_record")) == table("species FROM totals WHERE vouched")
    for batch in reversed(range(len(acts))):
        corrections.undo(journal, batch)
    assert list(map(table, tables)) == before
    assert table("species FROM visits WHERE first_record") == [(TIT,)]
    journal.close()


async def test_captures_are_capped_and_exported_with_corrections(tmp_path):
    async with scripted_station(tmp_path, FEEDER | {"storage": {"max_gb": 0.1, "keep_free_gb": 0}}) as station:
        await station.get("captures/dataset", 404)
        rat, pot, box, now = sighting(Kind.SQUIRREL), sighting(Kind.RODENT), Box(0.2, 0.2, 0.6, 0.4), time.time()
        await station.emit(rat, pot)
        await correct(station, rat, kind="rodent")
        await correct(station, pot, not_an_animal=True)
        contents = [(), ((rat.id, box), (pot.id, box)), (("never a visit", box),)]
        windows = [CapturedWindow("feeder", now, b"jpeg", animals) for animals in contents]
        windows.append(CapturedWindow("feeder", now - 86400, b"jpeg", ()))
        await station.emit(*windows)
        assert await station.get("captures") == {"count": 4, "bytes": 16}
        archive = zipfile.ZipFile(io.BytesIO(await station.get("captures/dataset")))
        labels = {name: archive.read(name).decode() for name in archive.namelist() if name.startswith("labels/")}
        assert list(labels.values()) == ["", "1 0.40000 0.30000 0.40000 0.20000\n", ""]
        first, second, yesterday = (name.split("/")[1] for name in labels)
        assert first == second != yesterday
        assert all(archive.read(f"images{name[6:-3]}jpg") == b"jpeg" for name in labels)

        await station.emit(*(CapturedWindow("feeder", now, bytes(6_000_000), ()) for _ in range(5)))
        on_disk = sum(path.stat().st_size for path in (tmp_path / "captures").iterdir())
        assert (await station.get("captures"))["bytes"] == on_disk == pytest.approx(18e6)
        assert await station.api("DELETE", "captures") == {"count": 0, "bytes": 0}
        assert not (tmp_path / "captures").exists()
