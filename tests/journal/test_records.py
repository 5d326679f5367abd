"""Whatever is done to the visits, every count, mark and counter equals a recount."""

from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from unittest.mock import patch
from zoneinfo import ZoneInfo

from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.core.days import today
from ornimetrics.journal import census, corrections, counts, imports, reading, trash, writing
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.life_list import life_list
from ornimetrics.messages.sight import Phase
from tests.support.scripted import FEEDER, TIT, bout, scripted_station, sighting

ZONE, DAY, WREN = "Pacific/Auckland", 86400, "Troglodytes troglodytes"
NOW = datetime(2027, 1, 1, 9, tzinfo=ZoneInfo(ZONE)).timestamp()  # still 2026 in UTC
TODAY = today(NOW, ZONE)
SPECIES = st.sampled_from([TIT, WREN, None])
TIMES = st.sampled_from([NOW - ago for ago in (0, 1, 600, DAY, 30 * DAY, 31 * DAY, 400 * DAY)])
ANY = st.integers(0, 20)
STEPS = st.one_of(
    st.tuples(st.sampled_from(["see", "test"]), SPECIES, TIMES, st.booleans()),
    st.tuples(st.just("see"), SPECIES, TIMES, st.booleans()),
    st.tuples(st.just("import"), st.lists(st.tuples(SPECIES, TIMES, st.booleans(), st.booleans()), max_size=3)),
    st.tuples(st.just("undo import"), ANY),
    st.tuples(st.just("revise"), ANY, SPECIES),
    st.tuples(st.just("correct"), ANY, SPECIES, st.booleans()),
    st.tuples(st.sampled_from(["undo", "confirm", "delete", "restore"]), ANY),
)


def seen(species, at, **fields):
    return sighting(species=species, at=at, picture=None, frame=None, crops=(), **fields)


def act(journal, number, step):  # noqa: C901
    visits = reading.find(journal, reading.VisitFilter(), 500)
    match step:
        case ("see" | "test" as how, species, at, strong):
            writing.save(journal, seen(species, at, strong=strong, id=str(number)), test=how == "test")
        case ("import", rows):
            records = [
                imports.Record(at, at + 2, "sound" if heard else "sight", "old", "bird", species, 0.9, vouched)
                for species, at, heard, vouched in rows
            ]
            imports.add(journal, "old", "CSV", records)
            assert imports.add(journal, "old", "CSV", records) == (None, 0, len(records))
        case ("undo import", index):
            if made := imports.listed(journal):
                imports.undo(journal, made[index % len(made)].id)
        case ("restore", index):
            if deleted := trash.page(journal, (NOW + 1, ""), 500):
                trash.restore(journal, deleted[index % len(deleted)].visit.id)
        case ("undo", batch):
            with suppress(corrections.SupersededError):
                corrections.visits_in(journal, batch)
                corrections.undo(journal, batch)
        case (how, index, *answer) if visits:
            visit = visits[index % len(visits)]
            if how == "revise":
                writing.save(journal, seen(answer[0], visit.started, id=visit.id), test=visit.test)
            elif how == "correct":
                kind = "bird" if any(answer) else "nothing"
                corrections.correct(journal, corrections.new_batch(journal), [visit.id], kind, answer[0], NOW)
            elif how == "confirm":
                corrections.confirm(journal, corrections.new_batch(journal), [visit.id], NOW)
            else:
                writing.delete(journal, visit.id, NOW)


def year(visit):
    return datetime.fromtimestamp(visit.started, ZoneInfo(ZONE)).year


def at_once(visits):
    crowds = ([two for two in visits if two.started <= one.started < two.last_seen] for one in visits)
    return max((max(Counter(two.source for two in crowd).values(), default=1) for crowd in crowds), default=0)


def recount(journal):
    visits = reading.find(journal, reading.VisitFilter(), 500)[::-1]
    real = [one for one in visits if not one.test and one.kind != "nothing"]
    listed = {one.species for one in real if one.vouched}
    for visit in visits:
        marks = (False, False, None)
        if visit in real and visit.species in listed:
            before = [one for one in real[: real.index(visit)] if one.species == visit.species]
            away = (visit.started - before[-1].started) // DAY if before else 0
            marks = (not before, all(year(one) < year(visit) for one in before), away if away >= 30 else None)
        assert (visit.first_record, visit.is_first_of_year(ZONE), visit.back_after_days) == marks
        waits = visit in real and visit.species not in {None, *listed} and not visit.corrected
        assert (visit.review == "first_record") == waits
    totals = Counter(one.species for one in real if one.species)
    assert counts.by_species(journal) == totals
    assert {one.name: one.seen.total + one.heard.total for one in life_list(journal, TODAY)} == {
        name: totals[name] for name in listed
    }
    birds = [one for one in real if one.sense == "sight" and one.started >= TODAY[0]]
    tallied = Counter()
    for tally in counts.tallies(journal, *TODAY):
        tallied[tally.species] += tally.visits * (tally.sense == "sight")
    assert +tallied == Counter(one.species for one in birds)
    certain = sum(at_once([one for one in birds if one.species == name]) for name in (TIT, WREN))
    found = census.census(journal, TODAY)
    assert census.most_at_once(journal, *TODAY) == at_once(birds)
    assert found.today == max(certain, at_once(birds))
    assert found.known >= max(found.today, len({one.species for one in real if one.sense == "sight"} - {None}))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(STEPS, min_size=6, max_size=20))
def test_everything_equals_a_recount(steps):
    with patch.object(imports, "PAUSE", 0), closing(Journal(Path("/nonexistent"))) as journal:  # in memory
        for number, step in enumerate(steps):
            act(journal, number, step)
            recount(journal)


async def test_confirming_the_newest_makes_the_oldest_the_first_record(tmp_path):
    async with scripted_station(tmp_path) as station:
        visits, updated = [seen(TIT, NOW + 60 * n) for n in range(3)], []
        await station.emit(*visits)
        station.core.visits.updated.listen(updated.append)
        await station.api("POST", f"visits/{visits[2].id}/confirm")
        assert {one.id: one.first_record for one in updated} == {visits[0].id: True, visits[2].id: False}
        assert [one.data["visit"] for one in station.events if one.entity == "first_species"] == [visits[2].id]


async def test_a_return_is_announced_once_and_not_for_a_doubtful_bird_out_of_range(tmp_path):
    async with scripted_station(tmp_path, FEEDER | {"time_zone": ZONE}, clock=lambda: NOW) as station:
        await station.emit(seen(TIT, NOW - 45 * DAY, strong=True), bout(WREN, NOW - DAY), bout("Pica pica", 1e9))
        back, magpie = seen(TIT, NOW, phase=Phase.IDENTIFIED), seen("Pica pica", NOW)
        await station.emit(back, seen(TIT, NOW - 1), replace(back, phase=Phase.ENDED), bout(WREN, NOW))
        await station.emit(replace(magpie, answer=replace(magpie.answer, unusual=True)))
        returns = [one for one in station.events if one.entity == "species_return"]
        assert [(one.type, one.data["species"], one.data["back_after_days"]) for one in returns] == [
            ("first_this_year", TIT, 45),
            ("back", TIT, 45),
            ("first_this_year", WREN, None),
        ]
