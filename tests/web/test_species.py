from dataclasses import replace

from ornimetrics.core.days import iso
from ornimetrics.kinds import Kind
from tests.support.scripted import TIT, bout, scripted_station, sighting

NOON = 1_800_014_400  # UTC
DAY, WREN, ROBIN = 86400, "Troglodytes troglodytes", "Erithacus rubecula"
SETTINGS = {"time_zone": "UTC", "cameras": [{"name": "Feeder", "source": "rtsp://127.0.0.1:9/feeder"}]}


async def test_life_list_visitors_and_hours(tmp_path):
    sharp = sighting(species=TIT, at=NOON - DAY, strong=True)
    sharp = replace(sharp, crops=(replace(sharp.crops[0], quality=1.0),))
    today = [sighting(species=TIT, at=NOON - ago) for ago in (3000, 60)]
    others = [sighting(species=ROBIN, at=NOON - 50), sighting(Kind.RODENT, at=NOON - 40), sighting(at=NOON - 30)]
    async with scripted_station(tmp_path, SETTINGS, lambda: NOON) as station:
        await station.emit(sharp, *today, *others, bout(WREN, NOON - 10), bout(TIT, NOON - 5))
        await station.api("POST", "test-visit", {"species": TIT}, 201)

        tit, wren = (await station.get("species"))["species"]  # the robin is not confirmed
        assert [tit[key] for key in ("visits_today", "visits", "heard_today", "best_visit")] == [2, 3, 1, sharp.id]
        assert (tit["first_seen"], tit["last_seen"]) == (iso(NOON - DAY), iso(NOON - 60))
        assert (wren["last_seen"], wren["picture"], wren["last_heard"]) == (None, None, iso(NOON - 10))

        visitors = [(row["latest"]["label"], row["visits"]) for row in (await station.get("visitors"))["visitors"]]
        assert visitors == [("Bird", 1), ("Rodent", 1), ("European Robin", 1), ("Eurasian Blue Tit", 2)]

        series = (await station.get("statistics"))["series"]
        assert [(one["key"], one["visits"]) for one in series] == [
            ("rodent", 1),
            (TIT, 3),
            (f"{TIT} heard", 1),
            ("Troglodytes troglodytes heard", 1),
        ]
        assert (await station.get(f"statistics/{TIT}"))["hours"] == [[NOON - DAY, 1], [NOON - 3600, 2]]
        assert (await station.get("statistics/rodent"))["hours"] == [[NOON - 3600, 1]]

        station.core.visit_store.journal.failure = OSError("read-only")
        assert "read-only" in (await station.get("species", 503))["error"]
