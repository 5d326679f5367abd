"""Answers that sight betters while the animal stays."""

import asyncio
import time
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.kinds import DEFAULT_INTRUDERS, Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.sight import CameraReport, Motionless, Phase
from tests.support.scripted import TIT, scripted_station, sighting

GREAT_TIT = "Parus major"


def revised(seen, kind=Kind.BIRD, species=None, phase=Phase.REVISED, **answer):
    return replace(seen, phase=phase, answer=Answer(kind, 0.9, species, **answer))


def announced(station, entity, field="kind"):
    return [event.data[field] for event in station.events if event.entity == entity]


async def life_list(station):
    return [one["species"] for one in (await station.get("species"))["species"]]


async def facts(station, seen, *keys):
    visit = await station.get(f"visits/{seen.id}")
    return tuple(visit[key] for key in keys)


async def test_a_bird_that_proves_to_be_a_rat_leaves_nothing_of_the_bird(tmp_path):
    async with scripted_station(tmp_path) as station:
        seen = sighting(species=TIT, phase=Phase.IDENTIFIED, strong=True)
        await station.emit(CameraReport("feeder", time.time(), None), seen, Motionless(seen.id, "feeder", 0, 3600))
        assert await station.value("station", "welfare")
        await station.emit(revised(seen, Kind.RODENT))
        keys = ("kind", "species", "vouched", "first_record", "review")
        assert await facts(station, seen, *keys) == ("rodent", None, False, False, None)
        assert await life_list(station) == []
        shown = {"visits_today": 0, "rodent_visits_tonight": 1, "last_species": None, "welfare": False}
        assert {key: await station.value("station", key) for key in shown} == shown
        assert [await station.value("feeder", key) for key in ("bird", "rodent", "intruder")] == [False, True, True]
        assert [(event.entity, event.type) for event in station.events[-2:]] == [
            ("visit", "revised"),
            ("intruder_alert", "rodent"),
        ]
        await station.emit(revised(seen))
        assert await facts(station, seen, "review") == ("welfare",)


async def test_a_first_record_that_is_revised_away_passes_on_or_waits_for_the_user_again(tmp_path):
    async with scripted_station(tmp_path) as station:
        weak, seen = sighting(species=TIT), sighting(species=TIT, phase=Phase.IDENTIFIED, strong=True)
        await station.emit(weak, seen)
        assert await facts(station, weak, "review") == (None,)
        updated = []
        station.core.visits.updated.listen(lambda visit: updated.append((visit.id, visit.review)))
        await station.emit(revised(seen, species=GREAT_TIT))
        assert await life_list(station) == []
        assert {(weak.id, "first_record"), (seen.id, "first_record")} <= set(updated)

        strong = sighting(species=TIT, strong=True)
        await station.emit(revised(seen, species=TIT, strong=True), strong, revised(seen, group="tit"))
        await station.emit(revised(seen, phase=Phase.ENDED, group="tit"))
        assert await facts(station, seen, "label", "first_record", "review") == ("Tit", False, "unsure")
        assert await facts(station, weak, "first_record", "review") == (True, None)
        assert announced(station, "first_species", "species") == [TIT]
        assert announced(station, "visit", "newly_named") == [True, True, True, False, True, False, False]


async def test_a_correction_stands_and_its_undo_gives_the_revised_answer(tmp_path):
    async with scripted_station(tmp_path) as station:
        seen = sighting(species=TIT, phase=Phase.IDENTIFIED, strong=True)
        await station.emit(seen, Motionless(seen.id, "feeder", 0, 3600))
        correction = await station.api("POST", "corrections", {"visits": [seen.id], "species": GREAT_TIT}, 201)
        station.events.clear()
        await station.emit(revised(seen, Kind.RODENT))
        assert (station.events, await life_list(station)) == ([], [GREAT_TIT])
        await station.api("DELETE", f"corrections/{correction['id']}")
        assert await facts(station, seen, "kind", "species", "vouched", "review") == ("rodent", None, False, None)
        assert (announced(station, "intruder_alert"), await life_list(station)) == (["rodent"], [])


async def test_an_animal_in_view_alerts_when_the_settings_make_it_an_intruder(tmp_path):
    async with scripted_station(tmp_path) as station:
        await station.emit(rabbit := sighting(Kind.RABBIT, phase=Phase.IDENTIFIED))
        await station.api("PATCH", "settings", {"intruders": ["rabbit"]})
        assert announced(station, "intruder_alert") == ["rabbit"]
        await station.emit(replace(rabbit, phase=Phase.ENDED))
        assert announced(station, "intruder_alert") == ["rabbit"]


async def test_revisions_alert_and_end_a_flag_while_the_disk_fails(tmp_path):
    async with scripted_station(tmp_path) as station:
        station.core.visit_store.journal.database.execute("PRAGMA query_only = ON")
        seen = sighting(species=TIT, phase=Phase.IDENTIFIED)
        await station.emit(seen, Motionless(seen.id, "feeder", 0, 3600))
        await station.emit(*(revised(seen, kind) for kind in (Kind.SQUIRREL, Kind.CAT, Kind.RODENT, Kind.RODENT)))
        assert announced(station, "intruder_alert") == ["squirrel", "rodent"]
        assert await station.value("station", "welfare") is False


ANSWERS = st.sampled_from(
    [(kind, None) for kind in (Kind.RODENT, Kind.SQUIRREL, Kind.CAT, Kind.RABBIT, Kind.BIRD)]
    + [(Kind.BIRD, TIT), (Kind.BIRD, GREAT_TIT)]
)
STEPS = st.tuples(st.sampled_from(["sight", "sight", "correct", "undo"]), ANSWERS, st.booleans())


async def play(station, arrival, steps):
    """Checks one visit against a plain model of it, after each step."""
    station.events.clear()
    seen = sighting(arrival, phase=Phase.ARRIVED, at=station.core.clock(), picture=None, frame=None, crops=())
    sensed, corrections, alerts = (arrival, None), [], []

    async def check():
        kind, species = corrections[-1][1] if corrections else sensed
        proved_rodent = kind is Kind.RODENT and kind not in alerts and not corrections
        if kind in DEFAULT_INTRUDERS and (not alerts or proved_rodent):
            alerts.append(kind)
        assert announced(station, "intruder_alert") == alerts
        assert alerts[1:] in ([], [Kind.RODENT])
        visit = await station.get(f"visits/{seen.id}")
        assert (visit["kind"], visit["species"]) == (kind, species)
        assert await life_list(station) == ([species] if visit["vouched"] else [])
        assert visit["first_record"] == visit["vouched"]
        assert (visit["review"] == "first_record") == (species is not None and not visit["vouched"])
        assert await station.value("station", "rodent_visits_tonight") == (kind is Kind.RODENT)
        assert bool(await station.value("feeder", "intruder")) == (visit["open"] and kind in DEFAULT_INTRUDERS)
        firsts = announced(station, "first_species", "species")
        assert len(firsts) == len(set(firsts))

    try:
        await station.emit(seen)
        await check()
        for step, (kind, species), strong in steps:
            if step == "sight":
                phase = Phase.IDENTIFIED if seen.phase is Phase.ARRIVED else Phase.REVISED
                seen, sensed = revised(seen, kind, species, phase, strong=strong), (kind, species)
                await station.emit(seen)
            elif step == "correct":
                answer = {"species": species} if species else {"kind": kind}
                reply = await station.api("POST", "corrections", {"visits": [seen.id]} | answer, 201)
                corrections.append((reply["id"], (kind, species)))
            elif corrections:
                await station.api("DELETE", f"corrections/{corrections.pop()[0]}")
            await check()
        await station.emit(replace(seen, phase=Phase.ENDED))
        await check()
        while corrections:
            await station.api("DELETE", f"corrections/{corrections.pop()[0]}")
        assert announced(station, "intruder_alert") == alerts  # an animal that has left raises none
        assert await facts(station, seen, "kind", "species") == sensed
    finally:
        await station.emit(replace(seen, phase=Phase.ENDED))
        await station.api("POST", "visits/delete", {"visits": [seen.id]})


async def test_any_sequence_of_answers_and_corrections_alerts_once_and_counts_once(tmp_path):
    async with scripted_station(tmp_path, clock=lambda: 1.8e9) as station:
        loop = asyncio.get_running_loop()

        @settings(derandomize=True, deadline=None, max_examples=80, database=None)
        @given(st.sampled_from([Kind.ANIMAL, Kind.BIRD, Kind.CAT, Kind.RODENT]), st.lists(STEPS, max_size=8))
        def search(arrival, steps):
            asyncio.run_coroutine_threadsafe(play(station, arrival, steps), loop).result()

        await asyncio.to_thread(search)
