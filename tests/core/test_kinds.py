import time
from dataclasses import replace

from ornimetrics.evidence.sight import CameraReport, Motionless, Phase
from ornimetrics.kinds import Kind
from tests.support.scripted import FEEDER, scripted_station, sighting


def alerts(station):
    return [(event.data["source"], event.type) for event in station.events if event.entity == "intruder_alert"]


async def test_a_hen_is_no_bird_visit_no_intruder_and_no_worry(tmp_path):
    async with scripted_station(tmp_path) as station:
        hen = sighting(Kind.POULTRY, "Gallus gallus", phase=Phase.IDENTIFIED, strong=True)
        await station.emit(CameraReport("feeder", time.time(), None), hen, Motionless(hen.id, "feeder", 0, 3600))
        assert (await station.value("feeder", "bird"), await station.value("feeder", "intruder")) == (False, False)
        await station.emit(replace(hen, phase=Phase.ENDED))
        await station.core.studies.caught_up()
        visit = await station.get(f"visits/{hen.id}")
        assert [visit[key] for key in ("label", "species", "review", "individual")] == ["Poultry", None, None, None]
        for key in ("visits_today", "species_today", "most_at_once", "welfare"):
            assert not await station.value("station", key)
        assert {event.entity for event in station.events} == {"visit"}


async def test_new_kinds_are_intruders_by_default_but_not_added_to_a_saved_list(tmp_path):
    new = (Kind.BADGER, Kind.MARTEN, Kind.SKUNK, Kind.POSSUM, Kind.COYOTE)
    async with scripted_station(tmp_path, FEEDER | {"intruders": ["rodent", "fox"]}) as station:
        await station.emit(*map(sighting, new))
        assert alerts(station) == []
        await station.api("PATCH", "settings", {"intruders": None})
        await station.emit(*map(sighting, (*new, Kind.RABBIT, Kind.POULTRY)))
        assert alerts(station) == [("feeder", kind) for kind in new]
