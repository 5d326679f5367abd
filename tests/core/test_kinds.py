import csv
import time
from dataclasses import replace

from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import CameraReport, Motionless, Phase
from tests.support.scripted import FEEDER, TIT, scripted_station, sighting


def alerts(station):
    return [(event.data["source"], event.type) for event in station.events if event.entity == "intruder_alert"]


async def test_a_hen_is_no_bird_visit_no_intruder_and_no_worry(tmp_path):
    async with scripted_station(tmp_path) as station:
        hen = sighting(Kind.POULTRY, "Gallus gallus", phase=Phase.IDENTIFIED, strong=True)
        await station.emit(CameraReport("feeder", time.time(), None), hen, Motionless(hen.id, "feeder", 0, 3600))
        assert (await station.value("feeder", "bird"), await station.value("feeder", "intruder")) == (False, False)
        await station.emit(replace(hen, phase=Phase.ENDED))
        for key in ("visits_today", "species_today", "most_at_once", "welfare"):
            assert not await station.value("station", key)
        assert {event.entity for event in station.events} == {"visit"}
        await station.emit(tit := sighting(species=TIT))
        await station.learns(tit)
        visit = await station.get(f"visits/{hen.id}")
        assert [visit[key] for key in ("label", "species", "review", "individual")] == ["Poultry", None, None, None]


async def test_new_kinds_are_intruders_by_default_but_not_added_to_a_saved_list(tmp_path):
    new = (Kind.BADGER, Kind.MARTEN, Kind.SKUNK, Kind.POSSUM, Kind.COYOTE)
    async with scripted_station(tmp_path, FEEDER | {"intruders": ["rodent", "fox"]}) as station:
        await station.emit(*map(sighting, new))
        assert alerts(station) == []
        await station.api("PATCH", "settings", {"intruders": None})
        await station.emit(*map(sighting, (*new, Kind.RABBIT, Kind.POULTRY)))
        assert alerts(station) == [("feeder", kind) for kind in new]


CAMERAS = [
    {"name": "Feeder", "source": "rtsp://127.0.0.1:9/feeder"},
    {"name": "Patio", "source": "rtsp://admin:secret@127.0.0.1:9/patio", "intruders": ["rodent", "rabbit"]},
    {"name": "Door", "source": "rtsp://127.0.0.1:9/door", "intruders": []},
]


async def test_a_cameras_own_intruders_replace_the_stations(tmp_path):
    async with scripted_station(tmp_path, {"cameras": CAMERAS}) as station:
        now = time.time()
        await station.emit(*(CameraReport(camera, now, None) for camera in ("feeder", "patio", "door")))
        stray = sighting(Kind.CAT, at=now - 60)
        pet = sighting(Kind.CAT, phase=Phase.IDENTIFIED, camera="patio")
        await station.emit(stray, pet, sighting(Kind.RODENT, phase=Phase.IDENTIFIED, camera="door"))
        assert alerts(station) == [("feeder", "cat")]
        assert [await station.value(device, "intruder") for device in ("station", "patio", "door")] == [False] * 3
        assert await station.value("patio", "cat")
        assert not (await station.get(f"visits/{pet.id}"))["intruder"]

        rabbit = sighting(Kind.RABBIT, phase=Phase.IDENTIFIED, camera="patio")
        await station.emit(rabbit)
        assert alerts(station)[1:] == [("patio", "rabbit")]
        assert (await station.state("station", "intruder"))["attributes"]["kinds"] == ["rabbit"]
        assert [visit["visit"] for visit in (await station.get("today"))["intruders"]] == [rabbit.id, stray.id]
        rows = (await station.get("exports/csv")).decode().splitlines()
        assert {row["visit"] for row in csv.DictReader(rows) if row["intruder"] == "true"} == {rabbit.id, stray.id}


async def test_a_cameras_own_intruders_survive_changes_to_the_cameras(tmp_path):
    async with scripted_station(tmp_path, {"cameras": CAMERAS}) as station:
        await station.api("POST", "cameras", {"source": "rtsp://127.0.0.1:9/shed", "intruders": []}, 201)
        cameras = (await station.get("settings"))["settings"]["cameras"]
        await station.api("PATCH", "settings", {"cameras": [camera | {"listen": True} for camera in cameras]})
        refusal = await station.api("PATCH", "settings", {"cameras": [cameras[0] | {"intruders": ["rat"]}]}, 400)
        assert refusal["error"].startswith("cameras[1].intruders[1]: expected one of bird, rodent")
    async with scripted_station(tmp_path, None) as station:
        own = [camera.intruders for camera in station.core.settings.cameras]
        assert own == [None, {Kind.RODENT, Kind.RABBIT}, set(), set()]
