import sqlite3
import time
from dataclasses import replace

import numpy as np
import pytest

from ornimetrics.journal import welfare
from ornimetrics.journal.visit import Visit
from ornimetrics.kinds import Kind
from ornimetrics.learning import stillness
from ornimetrics.learning.appearance import MIN_BASELINE, WelfareScreen
from ornimetrics.learning.embeddings import VisitEmbedding
from ornimetrics.messages.answer import Answer, Candidate
from ornimetrics.messages.sight import CameraMoved, Motionless, Phase
from ornimetrics.mqtt import publisher
from ornimetrics.sight.species.blocking import without_blocked
from tests.learning.fixtures import CARDINAL, MODEL, SPARROW, features_of, scattered, visit_by
from tests.support.broker import Subscriber
from tests.support.process import eventually
from tests.support.scripted import FEEDER, TIT, scripted_station, sighting

DOVE = "Zenaida macroura"


def still(visit, seconds):
    return Motionless(visit.id, visit.camera, visit.started + seconds, seconds)


def alerts(station):
    return [event.data for event in station.events if event.entity == "welfare_alert"]


@pytest.fixture
def healthy(photos):
    rng = np.random.default_rng(0)
    return lambda index, **change: scattered(photos.features(SPARROW, index % 12), rng, **{"crops": 2} | change)


async def test_a_motionless_bird_is_flagged_once_and_until_dismissed_but_a_resting_dove_is_not(tmp_path):
    async with scripted_station(tmp_path) as station:
        tit, dove = (sighting(species=species, phase=Phase.IDENTIFIED) for species in (TIT, DOVE))
        await station.emit(tit, dove, still(tit, 175), still(dove, 1100))
        assert await station.value("station", "welfare") is False
        await station.emit(still(tit, 180), still(tit, 185), replace(tit, phase=Phase.ENDED))
        (alert,) = alerts(station)
        assert (alert["visit"], alert["reason"]) == (tit.id, "It has not moved for 3 minutes.")
        assert (alert["picture"], alert["clip"]) == tuple(f"api/v1/visits/{tit.id}/{n}" for n in ("picture", "clip"))
        await station.emit(well := sighting(species=TIT))
        await station.learns(well)
        assert await station.value("feeder", "welfare_baseline") == "learning, 1 of 200 visits"
    async with scripted_station(tmp_path) as station:
        # Sight stopped before the clip was made, and the bird was recognised after its visit.
        assert (await station.get("welfare"))["flags"] == [alert | {"clip": None, "individual": 1}]
        assert (await station.state("station", "welfare"))["attributes"]["reason"] == alert["reason"]
        await station.api("POST", "welfare/dismiss", {"visit": "none"}, 404)
        assert await station.api("POST", "welfare/dismiss") == {"dismissed": [tit.id]}
        assert await station.value("station", "welfare") is False
        assert (await station.get(f"visits/{tit.id}"))["review"] is None


async def test_a_species_that_rests_here_is_given_longer(tmp_path):
    async with scripted_station(tmp_path) as station:
        await station.emit(
            *(sighting(species=TIT, longest_still=100, picture=None, frame=None, crops=()) for _ in range(50))
        )
        tit = sighting(species=TIT, phase=Phase.IDENTIFIED)
        await station.emit(tit, still(tit, 290))
        assert not alerts(station)
        await station.emit(still(tit, 300))
        assert alerts(station)


@pytest.mark.parametrize("block", [frozenset(), frozenset({DOVE})])
def test_a_likely_dove_gets_a_doves_time(block):
    unsure = without_blocked(Answer(Kind.BIRD, 0.9, candidates=(Candidate(DOVE, 0.4),)), block)
    assert stillness.default_limit(Visit.from_message(replace(sighting(), answer=unsure))) == 1200
    assert stillness.default_limit(Visit.from_message(sighting())) == 180


async def test_a_flag_outlasts_a_full_disk_and_a_broker_outage(tmp_path, broker, monkeypatch):
    def full(*_):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    monkeypatch.setattr(publisher, "SETTLE", 0)
    broker.stop()
    async with scripted_station(tmp_path, FEEDER | {"mqtt": {"url": broker.url}}) as station:
        tit = sighting(species=TIT, phase=Phase.IDENTIFIED)
        with monkeypatch.context() as disk:
            disk.setattr(welfare, "raise_flag", full)
            await station.emit(tit, still(tit, 200))
            assert await station.value("station", "welfare") is True
        broker.start()
        with Subscriber(broker) as heard:
            (alert,) = await eventually(lambda: heard.objects("/welfare_alert/state"))
        assert alert["visit"] == tit.id
        await eventually(lambda: welfare.open_flags(station.core.visit_store.journal))


async def test_a_baseline_is_learned_kept_used_and_dropped_when_the_camera_moves(tmp_path, healthy):
    async def see(*visits, then):
        """A first visit of the species `then`, at another camera, shows when these have been screened."""
        await station.emit(*visits, last := visit_by(then, healthy(0), start, camera="other"))
        await station.learns(last)

    start = time.time() - 200_000
    async with scripted_station(tmp_path) as station:
        poor = [visit_by(None, healthy(0), start, quality=0.3), visit_by(None, healthy(0), start, infrared=True)]
        visits = [visit_by(None, healthy(n), start + 900 * n, picture=None, jpeg=b"") for n in range(MIN_BASELINE)]
        await see(*poor, *visits[:40], then=TIT)
        assert (await station.get("welfare"))["baselines"][0]["status"] == "learning, 40 of 200 visits"
        await station.emit(*visits[40:])
        await station.shows("feeder", "welfare_baseline", "ready")
    async with scripted_station(tmp_path) as station:
        assert await station.value("feeder", "welfare_baseline") == "ready"
        odd = [visit_by(None, healthy(1, posture=5), start + 190_000 + 900 * n) for n in range(5)]
        await see(odd[0], then=SPARROW)
        assert ((await station.get(f"visits/{odd[0].id}"))["review"], alerts(station)) == ("welfare", [])
        await see(*odd[1:], then=DOVE)
        assert [(alert["visit"], alert["cause"]) for alert in alerts(station)] == [(odd[2].id, "appearance")]
        assert welfare.baseline_sizes(station.core.visit_store.journal)["feeder"] == MIN_BASELINE
        await station.emit(CameraMoved("feeder", time.time()))
        await station.shows("feeder", "welfare_baseline", "learning, 0 of 200 visits")
        assert await station.value("station", "welfare") is True


@pytest.fixture
def screen(healthy):
    return WelfareScreen(
        MODEL, [VisitEmbedding(n, SPARROW, healthy(n), "", n * 900, n * 900 + 5) for n in range(MIN_BASELINE)]
    )


def examine(screen, visits, species=SPARROW):
    embeddings = (
        VisitEmbedding(1000 + n, species, rows, "", 2e5 + n * 900, 2e5 + n * 900) for n, rows in enumerate(visits)
    )
    return [result.flag for result in map(screen.examine, embeddings) if result.flag]


def test_one_visit_is_flagged_only_when_several_crops_are_extreme(screen, healthy):
    assert examine(screen, [healthy(0, posture=12, crops=1)]) == []
    assert examine(screen, [healthy(1, posture=12, crops=3)]) == ["extreme"]


def test_a_species_that_is_new_here_is_not_flagged(screen, healthy):
    assert examine(screen, [healthy(0, posture=6) for _ in range(3)], "Sitta europaea") == []


def test_healthy_strangers_of_a_held_out_species_pass(photos):
    """No cardinal was used to fit the postures or to set the limits."""
    rng = np.random.default_rng(0)
    regulars = [scattered(photos.features(CARDINAL, n % 12), rng, crops=2) for n in range(MIN_BASELINE)]
    baseline = [VisitEmbedding(n, CARDINAL, rows, "", n * 900, n * 900 + 5) for n, rows in enumerate(regulars)]
    strangers = [photos.features(CARDINAL, n)[None] for n in range(12, 16) for _ in range(3)]
    assert examine(WelfareScreen(MODEL, baseline), strangers, CARDINAL) == []


def test_a_species_that_the_limits_were_set_on_is_flagged_only_on_its_side(screen, photos):
    """This guards the limits against change. Most held-out birds that lie are missed, as the benchmark shows."""
    assert examine(screen, [photos.features(SPARROW, n)[None] for n in range(12, 16) for _ in range(3)]) == []
    fallen = [features_of(np.ascontiguousarray(np.rot90(photos.picture(SPARROW, n))))[None] for n in range(12, 18)]
    assert sum(bool(examine(WelfareScreen(MODEL, screen.healthy), [rows] * 3)) for rows in fallen) >= 3


def test_a_change_that_touches_every_bird_is_learned_again(screen, healthy, photos):
    smear = np.random.default_rng(1).normal(0, 0.06, 1280)
    assert len(examine(screen, [healthy(n) + smear for n in range(40)])) <= 1
    assert len(screen.healthy) < MIN_BASELINE
