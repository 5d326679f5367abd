"""Today's counts, the panel and the charts."""

import io
from datetime import datetime

import aiohttp
import numpy as np
from PIL import Image

from ornimetrics.journal.rodents import change
from ornimetrics.kinds import Kind
from tests.support.scripted import FEEDER, TIT, bout, scripted_station, sighting

LONDON = FEEDER | {"time_zone": "Europe/London"}


def at(text):
    return datetime.fromisoformat(text).timestamp()


async def test_hours_and_weeks_are_the_homes_when_the_clocks_go_back(tmp_path):
    async with scripted_station(tmp_path, LONDON, lambda: at("2026-10-26T09:00Z")) as api:
        times = ("2026-10-24T23:30Z", "2026-10-25T00:30Z", "2026-10-25T01:30Z", "2026-10-26T00:10Z")
        await api.emit(*(sighting(species=TIT, at=at(one), strong=True) for one in times))
        await api.emit(bout("Parus major", at("2026-10-26T07:00Z")), sighting(Kind.RODENT, at=at("2026-10-25T22:00Z")))
        tits = await api.get("activity?days=2&species=eurasian blue tit")
        assert {hour["hour"]: hour["sight"] for hour in tits["hours"] if hour["sight"]} == {0: 2, 1: 2}
        assert (await api.get("activity?days=2"))["weeks"] == [
            {"week": "2026-10-19", "sight": 3, "sound": 0},
            {"week": "2026-10-26", "sight": 1, "sound": 1},
        ]
        today = await api.get("today")
        assert (today["day"], today["seen"], today["heard"], today["rodents_tonight"]) == ("2026-10-26", 1, 1, 1)
        assert [visit["kind"] for visit in today["intruders"]] == ["rodent"]


async def test_rodent_nights_run_from_noon_and_only_whole_known_ones_are_compared(tmp_path):
    async with scripted_station(tmp_path, LONDON, lambda: at("2027-01-12T09:00Z")) as api:
        times = [f"2027-01-0{day}T{hour}:00Z" for day in range(1, 6) for hour in (21, 22, 23)]
        await api.emit(*(sighting(Kind.RODENT, at=at(one)) for one in (*times, "2027-01-12T03:00Z")))
        await api.emit(*(sighting(at=at(f"2027-01-0{day}T14:00Z")) for day in (6, 7, 8, 9)))
        report = await api.get("rodents?around=2027-01-06")
        assert [night["visits"] for night in report["nights"]] == [3] * 5 + [0] * 5 + [1]
        assert (report["nights"][-1]["night"], at(report["nights"][0]["first"])) == ("2027-01-11", at(times[0]))
        assert report["comparison"] == {
            "change": "fewer",
            "before": {"nights": 5, "visits": 15, "silent": 0},
            "after": {"nights": 5, "visits": 0, "silent": 1},
        }
        assert report["routes"] == {"feeder": [[[0.25, 0.5]]] * 16}
        assert (await api.get("rodents?around=2027-01-10"))["comparison"]["change"] == "too_soon"


def test_chance_is_seldom_called_a_change():
    nights = np.random.default_rng(0).negative_binomial(1, 0.1, (200, 2, 14))
    assert np.mean([change(before, after) != "unclear" for before, after in nights]) < 0.08
    assert np.mean([change(before, after // 6) == "fewer" for before, after in nights]) > 0.9


async def test_the_panel_has_any_size_follows_the_counts_and_its_key_opens_nothing_else(api):
    before = await api.get("today.png?bits=1")
    await api.emit(sighting(species="Vermivora cyanoptera", strong=True))
    assert await api.get("today.png?bits=1") != before
    for width, height, bits, mode in ((250, 122, 1, "1"), (32, 900, 1, "1"), (1600, 40, 8, "L")):
        picture = Image.open(io.BytesIO(await api.get(f"today.png?width={width}&height={height}&bits={bits}")))
        assert (picture.size, picture.mode, picture.getextrema()) == ((width, height), mode, (0, 255))
    await api.get("today.png?width=5000", 400)
    headers = {"Authorization": f"Bearer {(await api.get('panel'))['key']}"}
    async with aiohttp.ClientSession(f"{api.url}/api/v1/", headers=headers) as panel:
        statuses = [(await panel.get(path)).status for path in ("today.png", "today", "settings", "panel")]
    assert statuses == [200, 401, 401, 401]


async def test_framing_tells_how_many_pixels_the_birds_get(api):
    assert (await api.get("cameras/feeder/framing"))["verdict"] is None
    await api.emit(sighting(), sighting(Kind.CAT))
    assert await api.get("cameras/feeder/framing") == {"birds": 1, "pixels": 120, "wanted": 150, "verdict": "fair"}
