import asyncio
import time

import pytest

from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import Motionless, Phase
from tests.station.test_power_cut import kill_and_check
from tests.station.test_serve import COUNT_ALERTS
from tests.support.process import eventually, until
from tests.support.scripted import FEEDER, TIT, scripted_station, sighting

SAMPLE = {"cameras": [{"name": "Sample", "source": "sample"}]}
COUNT_FLAGS = """
  - triggers:
      - trigger: event.received
        target: {entity_id: event.ornimetrics_welfare_alert}
        options: {event_type: [motionless]}
    actions: [{action: counter.increment, target: {entity_id: counter.flags}}]
"""


def visits(station, phase):
    return [event.data for event in station.events if (event.entity, event.type) == ("visit", phase)]


@pytest.mark.timeout(900)
def test_fifty_kills(station):
    kill_and_check(station, 50)


async def test_an_hour_without_the_broker_and_then_a_restart_of_home_assistant(tmp_path, broker, home_assistant):
    async def shows(entity, state):
        await asyncio.to_thread(until, lambda: home_assistant.state(entity) == state, 120)

    now, configuration = 1.8e9, COUNT_ALERTS.replace("{alerts: {}}", "{alerts: {}, flags: {}}") + COUNT_FLAGS
    async with scripted_station(tmp_path, FEEDER | {"mqtt": {"url": broker.url}}, lambda: now) as station:
        await asyncio.to_thread(home_assistant.start, configuration, broker=broker)
        await shows("sensor.ornimetrics_bird_visits_today", "0")
        broker.stop()
        await eventually(lambda: "broker" in station.core.problems())
        sick = sighting(species=TIT, at=now, phase=Phase.IDENTIFIED)
        await station.emit(sick, Motionless(sick.id, "feeder", now, 200))
        for _ in range(60):
            now += 60
            await station.emit(sighting(species=TIT, at=now), sighting(Kind.RODENT, at=now))
        broker.start()
        await shows("counter.flags", "1")
        await shows("sensor.ornimetrics_bird_visits_today", "61")
        await shows("sensor.ornimetrics_rodent_visits_tonight", "60")
        await shows("counter.alerts", "0")

        await station.emit(sighting(Kind.RODENT, at=now, phase=Phase.ARRIVED))
        await shows("counter.alerts", "1")
        await asyncio.to_thread(home_assistant.stop)
        await asyncio.to_thread(home_assistant.start)
        await shows("binary_sensor.feeder_rodent", "on")
        await station.emit(sighting(species=TIT, at=now))
        await shows("sensor.ornimetrics_bird_visits_today", "62")
        assert (home_assistant.state("counter.alerts"), home_assistant.state("counter.flags")) == ("1", "1")


async def test_visits_are_recorded_while_the_classifier_falls_behind(tmp_path):
    async with scripted_station(tmp_path, SAMPLE, sight="tests.soak.senses:SlowSight") as station:
        (visit, *_) = await eventually(lambda: visits(station, "ended"), 180)
        assert visit["kind"] == "bird"
        assert (await station.get(f"visits/{visit['visit']}/picture")).startswith(b"\xff\xd8")


async def test_the_clock_jumps_in_the_middle_of_visits(tmp_path):
    error, sight = 0, "tests.soak.senses:SightWithSettableClock"
    async with scripted_station(tmp_path, SAMPLE, lambda: time.time() + error, sight) as station:
        messages = []
        station.core.messages.listen(messages.append)
        for jump in (400 * 86400, 0, None):
            await eventually(lambda: station.core.visits.present, 120)
            (visit, *_) = station.core.visits.present.values()
            assert abs(visit.started - station.core.clock()) < 3600
            if jump is not None:
                await station.core.sight.ask(error := jump)
                await eventually(lambda visit=visit: visit.id not in station.core.visits.present)
        assert all(0 <= visit["duration"] < 3600 for visit in visits(station, "ended"))
        assert all(one.seconds < 3600 for one in messages if isinstance(one, Motionless))
        assert {visit["kind"] for visit in visits(station, "arrived")} <= {"bird", "animal"}
