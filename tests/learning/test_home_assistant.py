import asyncio
import time

import numpy as np

from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import Motionless, Phase
from tests.learning.fixtures import CARDINAL, scattered, visit_by
from tests.support.scripted import FEEDER, TIT, scripted_station, sighting


async def test_learning_shows_in_home_assistant(tmp_path, broker, home_assistant, photos):
    home = await asyncio.to_thread(home_assistant.start, broker=broker)

    async def shows(entity, state=None, **attributes):
        async with asyncio.timeout(90):
            while True:
                found = (await asyncio.to_thread(home.states)).get(entity, {"state": "", "attributes": {}})
                if state in {None, found["state"]} and attributes.items() <= found["attributes"].items():
                    return
                await asyncio.sleep(0.1)

    (tmp_path / "data").mkdir()
    async with scripted_station(tmp_path / "data", FEEDER | {"mqtt": {"url": broker.url}}) as station:
        rat, tit = sighting(Kind.RODENT), sighting(species=TIT, phase=Phase.IDENTIFIED)
        await station.emit(rat)
        await shows("sensor.ornimetrics_rodent_visits_tonight", "1")
        await station.api("POST", "corrections", {"visits": [rat.id], "not_an_animal": True}, 201)
        await shows("sensor.ornimetrics_rodent_visits_tonight", "0")

        await shows("event.ornimetrics_welfare_alert", "unknown")
        await station.emit(tit, Motionless(tit.id, "feeder", time.time(), 200))
        await shows("binary_sensor.ornimetrics_welfare", "on", visit=tit.id)
        await shows("event.ornimetrics_welfare_alert", event_type="motionless", visit=tit.id)
        await station.api("POST", "welfare/dismiss", {"visit": tit.id})
        await shows("binary_sensor.ornimetrics_welfare", "off")

        rows = scattered(photos.features(CARDINAL, 0), np.random.default_rng(0))
        await station.emit(first := visit_by(CARDINAL, rows, time.time() - 3600))
        await shows("sensor.feeder_welfare_baseline", "learning, 1 of 200 visits")
        await station.api("PATCH", f"individuals/{await station.learns(first)}", {"name": "Ruby"})
        await station.emit(visit_by(CARDINAL, rows, time.time()))
        await shows("event.ornimetrics_named_bird", name="Ruby")
        await shows("sensor.ornimetrics_known_individuals", "2", estimate=True)  # the tit is certainly another bird
