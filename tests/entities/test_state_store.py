from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from ornimetrics.core import core as core_module
from ornimetrics.entities import catalogue
from ornimetrics.entities.definitions import ENTITIES
from ornimetrics.entities.description import State
from ornimetrics.journal import census, counts
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import ModelStatus
from ornimetrics.messages.sight import CameraReport, Phase
from ornimetrics.taxonomy import names
from tests.support.broker import Subscriber
from tests.support.process import ROOT, eventually
from tests.support.scripted import FEEDER, TIT, scripted_station, sighting

NOON, HOUR = 1_800_014_400, 3600
UTC = FEEDER | {"time_zone": "UTC"}


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch):
    monkeypatch.setattr(core_module, "TICK", 0.02)


def wrap_states(monkeypatch, wrapper):
    """`wrapper(description, view)` computes each state in place of its own function."""
    wrapped = [replace(one, state=lambda view, one=one: wrapper(one, view)) if one.state else one for one in ENTITIES]
    monkeypatch.setattr(catalogue, "ENTITIES", wrapped)


async def ticks(station, count):
    seen = []
    stop = station.core.refreshed.listen(seen.append)
    await eventually(lambda: len(seen) >= count)
    stop()


async def internal_error(station):
    return (await station.get("status"))["problems"].get("internal_error")


def test_each_entity_is_defined_once_and_documented():
    keys, manual = [entity.key for entity in ENTITIES], (ROOT / "docs/reference/entities.md").read_text()
    assert len(set(keys)) == len(keys)
    assert [key for key in keys if f"`{key}`" not in manual] == []


async def test_nothing_is_computed_while_nothing_changes(tmp_path, monkeypatch):
    computed, now = [], NOON
    wrap_states(monkeypatch, lambda one, view: computed.append(view.source) or one.state(view))
    cameras = [{"id": name, "source": f"rtsp://127.0.0.1:9/{name}"} for name in ("feeder", "patio")]
    async with scripted_station(tmp_path, {"cameras": cameras}, lambda: now) as station:
        await station.emit(CameraReport("feeder", now, None), sighting(Kind.CAT, at=now))
        await ticks(station, 2)
        computed.clear()
        now += 3
        await station.emit(CameraReport("feeder", now, None))
        await ticks(station, 2 * core_module.MAINTAIN_EVERY)
        assert computed == []
        await station.emit(CameraReport("patio", now, None))
        assert set(computed) == {None, "patio"}


async def test_states_follow_the_clock_with_no_message(tmp_path):
    now = NOON + 11.9 * HOUR
    async with scripted_station(tmp_path, UTC, lambda: now) as station:
        late = sighting(species="Parus major", at=now + 200)
        await station.emit(sighting(species=TIT, at=now), sighting(Kind.RODENT, at=now), late)
        await station.emit(CameraReport("feeder", now, None))
        assert (await station.value("feeder", "cat"), await station.value("feeder", "camera_problem")) == (False, False)
        now += 61
        await station.shows("feeder", "camera_problem", value=True)
        assert await station.value("feeder", "cat") is None

        assert await station.value("station", "last_species") == "Eurasian Blue Tit"
        now += 100  # the late visit is no longer in the future
        await station.shows("station", "last_species", "Great Tit")
        now -= 100
        await station.shows("station", "last_species", "Eurasian Blue Tit")

        assert await station.value("station", "visits_today") == 2
        now = NOON + 12 * HOUR
        await station.shows("station", "visits_today", 0)
        assert await station.value("station", "rodent_visits_tonight") == 1
        now = NOON + 24 * HOUR
        await station.shows("station", "rodent_visits_tonight", 0)


async def test_a_write_that_nobody_announces_still_shows(tmp_path):
    async with scripted_station(tmp_path, UTC, lambda: NOON) as station:
        await station.emit(sighting(Kind.RODENT, at=NOON))
        assert await station.value("station", "rodent_visits_tonight") == 1
        with station.core.visit_store.journal.database as database:
            database.execute("UPDATE visits SET kind = 'cat'")
        await station.shows("station", "rodent_visits_tonight", 0)


async def test_names_follow_a_list_that_is_downloaded_later(tmp_path, monkeypatch):
    async with scripted_station(tmp_path) as station:
        with monkeypatch.context() as patch:
            patch.setattr(names, "birds", cache(dict))
            await station.emit(ModelStatus("species", "any", "downloading"), sighting(species=TIT, crops=()))
            assert await station.value("station", "last_species") == TIT
        await station.emit(ModelStatus("species", "any", "ready"))
        assert await station.value("station", "last_species") == "Eurasian Blue Tit"


async def test_a_read_that_the_disk_fails_is_tried_again(tmp_path, monkeypatch):
    def unreadable(*_):
        raise OSError(5, "Input/output error")

    async with scripted_station(tmp_path, UTC, lambda: NOON) as station:
        with monkeypatch.context() as patch:
            patch.setattr(counts, "tallies", unreadable)
            await station.emit(sighting(Kind.RODENT, at=NOON))
            assert await station.value("feeder", "visits_today") is None
            assert await internal_error(station) is None
        await station.shows("feeder", "visits_today", 0)


@pytest.mark.parametrize("fault", [lambda: 1 / 0, lambda: State(np.float32(1))], ids=["raises", "cannot be sent"])
async def test_a_failing_entity_is_unknown_and_reported_while_the_others_work(
    tmp_path, broker, monkeypatch, caplog, fault
):
    def state(description, view):
        return fault() if broken and description is ENTITIES[0] and view.source is None else description.state(view)

    broken = False
    wrap_states(monkeypatch, state)
    with Subscriber(broker) as heard:
        async with scripted_station(tmp_path, FEEDER | {"mqtt": {"url": broker.url}}) as station:
            await station.emit(sighting(species=TIT))
            broken = True
            await station.emit(sighting(Kind.RODENT, phase=Phase.ARRIVED))
            await eventually(lambda: heard.last("feeder/rodent/state") == b"ON")
            await eventually(lambda: b"internal_error" in heard.last("station/problem/attributes"))
            assert heard.last("station/last_species/state") == b"None"
            assert await station.value("station", "intruder") is True
            assert "in Ornimetrics's entity 'Last species'." in await internal_error(station)
            await ticks(station, 3)
            assert caplog.text.count("Traceback") == 1

            broken = False
            await station.shows("station", "last_species", "Eurasian Blue Tit")
            assert await internal_error(station) is None


async def test_a_mistake_in_an_entitys_query_names_the_entity(tmp_path, monkeypatch):
    monkeypatch.setattr(census, "most_at_once", lambda journal, *_: journal.database.execute("SELEC"))
    async with scripted_station(tmp_path) as station:
        assert "'Most birds at once today'" in await internal_error(station)
        assert "storage" not in station.core.problems()
        assert await station.value("station", "power") == "normal"


async def test_a_device_whose_view_fails_does_not_freeze_the_others(tmp_path, monkeypatch):
    async with scripted_station(tmp_path) as station:
        with monkeypatch.context() as patch:
            patch.setattr(station.core.health, "microphone", None)
            await station.emit(sighting(Kind.RODENT, phase=Phase.ARRIVED))
            assert (await station.value("feeder", "rodent"), await station.value("station", "intruder")) == (None, True)
            await station.shows("station", "problem", value=True)
        await station.shows("feeder", "rodent", value=True)
        assert await internal_error(station) is None
