"""Pushed media and watched folders, through a station with the real sight."""

import asyncio
import errno
import io
import os
import time
from datetime import UTC, datetime

import aiohttp
import av
import numpy as np
import pytest
import pytest_asyncio
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image

from benchmarks.data import DATA
from ornimetrics.core.deliveries import folder, service
from ornimetrics.core.deliveries.camera_clock import CameraClock, CameraClocks
from ornimetrics.core.deliveries.intake import Delivered
from ornimetrics.journal import writing
from ornimetrics.kinds import Kind
from ornimetrics.messages.delivery import FileFacts
from ornimetrics.messages.sight import Clip
from ornimetrics.sight.imaging import from_jpeg, to_jpeg
from ornimetrics.station import SENSES
from tests.sight.footage import chickadee, film, lawn, perching, rat
from tests.sight.test_privacy import WALKERS
from tests.support.process import eventually
from tests.support.scripted import scripted_station, sighting

one_station = pytest.mark.asyncio(loop_scope="module")
CHICKADEE, DAY = "Poecile atricapillus", 86400


def photo(sprite=None, x=300, taken=None, turns=0):
    view, jpeg, exif = lawn(), io.BytesIO(), Image.Exif()
    perching(chickadee() if sprite is None else sprite, 0, 1, (x, 200))(view, 0)
    if taken:
        stamp = datetime.fromtimestamp(taken, UTC).strftime("%Y:%m:%d %H:%M:%S")
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = stamp
    Image.fromarray(np.rot90(view, turns)).save(jpeg, "JPEG", quality=92, exif=exif)
    return jpeg.getvalue()


def form(*files):
    data = aiohttp.FormData()
    for content in files:
        data.add_field("file", content, filename="a")
    return data


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def running(tmp_path_factory, default_models, shared_data):
    uploads, ready, done = tmp_path_factory.mktemp("uploads"), asyncio.Future(), asyncio.Event()
    cameras = [
        {"name": "Sent", "source": "push"},
        {"name": "Turned", "source": "push", "rotate": 90},
        {"name": "Trail", "source": f"folder:{uploads}"},
    ]
    chosen = {"cameras": cameras, "place": {"latitude": 42.44, "longitude": -76.5}, "time_zone": "UTC"}

    async def run():
        async with scripted_station(tmp_path_factory.mktemp("data"), chosen, sight=SENSES["sight"]) as station:
            station.uploads = uploads
            ready.set_result(station)
            await done.wait()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(folder, "SCAN_SECONDS", 0.05)
        patch.setattr(folder, "SETTLE_SECONDS", 0.2)
        patch.setattr(service, "TICK", 0.05)
        task = asyncio.create_task(run())
        await asyncio.wait([task, ready], return_when=asyncio.FIRST_COMPLETED)
        station = ready.result()
        await eventually(lambda: station.core.models.get("second_opinion"), 120)
        yield station
        done.set()
        await task


@pytest.fixture
def station(running):
    running.events.clear()
    yield running
    assert running.core.errors.problem is None


async def push(station, body, status=201, camera="sent", **query):
    async with station.http.post(f"cameras/{camera}/media", data=body, params=query) as reply:
        assert reply.status == status, await reply.text()
        return await reply.json()


async def stored(station, camera, count):
    async def check():
        visits = (await station.get(f"visits?source={camera}"))["visits"]
        return len(visits) == count and visits

    return await eventually(check)


def upload(station, files):
    """All appear at once, so that a slow machine cannot split a burst."""
    (hidden := station.uploads / ".coming").mkdir()
    for name, content in files.items():
        (hidden / name).write_bytes(content)
    return hidden.rename(station.uploads / f"day {time.monotonic_ns()}")


def alerts(station):
    return [event.type for event in station.events if event.entity == "intruder_alert"]


@one_station
async def test_a_pushed_rat_alerts_once_and_the_camera_is_never_offline(station):
    await station.shows("sent", "rodent", False)
    await station.get("cameras/sent/still", 503)
    picture = (DATA / "visitors/rodent/rats-162.jpg").read_bytes()
    (visit,) = (await push(station, picture))["visits"]
    assert alerts(station) == ["rodent"]
    assert await station.get(f"visits/{visit['visit']}/picture")
    assert await station.get(f"visits/{visit['visit']}/frame")
    assert await station.get("cameras/sent/still")
    await station.api("POST", "visits/delete", {"visits": [visit["visit"]]})
    assert await push(station, picture, 200) == {"visits": [], "duplicate": True, "announced": False}
    assert (alerts(station), await station.value("sent", "rodent")) == (["rodent"], False)
    assert not list((station.core.data / "pushed").iterdir())


@one_station
async def test_an_old_burst_from_a_turned_camera_is_one_silent_visit_at_its_time(station):
    burst = form(photo(turns=1), photo(x=310, turns=1))
    reply = await push(station, burst, camera="turned", time="2026-05-01T08:00:00+02:00")
    (visit,) = reply["visits"]
    assert (visit["species"], reply["announced"], station.events) == (CHICKADEE, False, [])
    assert datetime.fromisoformat(visit["started"]) == datetime(2026, 5, 1, 6, tzinfo=UTC)
    assert from_jpeg(await station.get(f"visits/{visit['visit']}/frame")).shape == (360, 640, 3)


@one_station
async def test_of_a_photo_with_people_only_the_bird_is_kept(station):
    with av.open(str(WALKERS)) as video:
        view = next(video.decode(video=0)).to_ndarray(format="rgb24")
    perching(chickadee(), 0, 1, (200, 430))(view, 0)
    visits = [await station.get(f"visits/{one['visit']}") for one in (await push(station, to_jpeg(view)))["visits"]]
    (bird,) = (visit for visit in visits if visit["kind"] == "bird")
    assert "frame" not in bird["media"]
    assert from_jpeg(await station.get(f"visits/{bird['visit']}/picture")).shape[1] < 200
    assert not any(visit["media"] for visit in visits if visit is not bird)


@one_station
async def test_a_bad_push_is_refused_with_its_cause(station, tmp_path):
    clip = film(tmp_path / "a.mp4", 1).read_bytes()
    for cause, body, options in [
        ("File 1: the file is empty", b"", {}),
        ("File 2: it is damaged", form(photo(), b"no picture" * 99), {}),
        ("each clip by itself", form(photo(), clip), {}),
        ("30 photos", form(*[b"a"] * 31), {"status": 413}),
        ("must be a file", aiohttp.FormData({"time": "now"}, default_to_multipart=True), {}),
        ("in the future", clip, {"time": "2999-01-01"}),
        ("expected a time", clip, {"time": "noon"}),
        ("source is 'push'", clip, {"camera": "trail", "status": 409}),
        ("no such camera", clip, {"camera": "other", "status": 404}),
    ]:
        assert cause in (await push(station, body, **{"status": 400} | options))["error"]
    await eventually(lambda: "File 2" in (station.core.health.camera("sent").reason or ""))
    assert (await push(station, clip))["visits"] == []
    await eventually(lambda: not station.core.health.camera("sent").problems)


@one_station
async def test_a_folder_gives_each_file_once_and_alerts_only_for_new_ones(station, tmp_path):
    then = time.time() // 1 - 3 * DAY
    files = {f"{n}.JPG": photo(rat(160), 300 + 10 * n, then + n) for n in range(2)}
    old = upload(station, files | {"2.jpg": photo(taken=then + 2)[:3000]})
    (visit,) = await stored(station, "trail", 1)
    assert (datetime.fromisoformat(visit["started"]).timestamp(), station.events) == (then, [])
    await eventually(lambda: "2.jpg: the photo is damaged" in (station.core.health.camera("trail").reason or ""))
    assert all((old / name).read_bytes() == content for name, content in files.items())

    # An upload that stalls for long, and copies of what has been taken.
    clip = film(tmp_path / "a.ts", 6, perching(chickadee(), 1, 5, (300, 200))).read_bytes()
    new = upload(station, files | {"clip.ts": clip[: len(clip) * 2 // 3]})
    partial = (await stored(station, "trail", 2))[0]
    (new / "clip.ts").write_bytes(clip)

    async def grown():
        return (await station.get(f"visits/{partial['visit']}"))["duration"] > partial["duration"]

    await eventually(grown)
    assert [event.type for event in station.events if event.entity == "visit"].count("arrived") == 1
    assert await station.get(f"visits/{partial['visit']}/clip")
    assert len(await stored(station, "trail", 2)) == 2

    station.uploads.rename(away := tmp_path / "away")
    await eventually(lambda: "cannot be read" in (station.core.camera_reports["trail"].problem or ""))
    away.rename(station.uploads)


async def test_the_api_names_a_folder_only_where_the_add_on_shares_it(tmp_path):
    (shared := tmp_path / "media").mkdir()
    (data := tmp_path / "data").mkdir()
    (shared / "a.jpg").write_bytes(b"a")
    (shared / "link.jpg").symlink_to(shared / "a.jpg")
    async with scripted_station(data) as station:
        await station.api("POST", "cameras/try", {"source": f"folder:{shared}"}, 400)
        station.core.deliveries.shared_folders = (shared,)
        assert await station.api("POST", "cameras/try", {"source": f"folder:{shared}"}) == {"files": 1}
        for cause, camera in {
            "only in the settings file": {"source": f"folder:{shared}/../data"},
            "no such file or directory": {"source": f"folder:{shared}/missing"},
            "a whole path": {"source": "folder:media"},
            "with a stream": {"source": "push", "listen": True},
        }.items():
            assert cause in (await station.api("POST", "cameras", camera, 400))["error"]


async def test_a_folder_loses_and_repeats_nothing_over_a_failed_disk_and_a_restart(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "SCAN_SECONDS", 0.02)
    monkeypatch.setattr(folder, "SETTLE_SECONDS", 0.01)
    (uploads := tmp_path / "uploads").mkdir()
    (data := tmp_path / "data").mkdir()
    (uploads / "old.jpg").write_bytes(b"fox")
    os.utime(uploads / "old.jpg", (time.time() - DAY,) * 2)
    (uploads / "new.jpg").write_bytes(b"rodent")
    chosen = {"cameras": [{"name": "Trail", "source": f"folder:{uploads}"}]}

    def disk_full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as failing:
        failing.setattr(writing, "save", disk_full)
        async with scripted_station(data, chosen) as station:
            await eventually(lambda: alerts(station) == ["rodent"])
    async with scripted_station(data, chosen) as station:
        assert [visit["kind"] for visit in await stored(station, "trail", 2)] == ["rodent", "fox"]
        await station.api("POST", "visits/delete", {"visits": [(await stored(station, "trail", 2))[0]["visit"]]})
    (uploads / "cat.jpg").write_bytes(b"cat")
    os.utime(uploads / "cat.jpg", (time.time() - 2 * DAY,) * 2)  # so it is taken last
    async with scripted_station(data, chosen) as station:
        assert [visit["kind"] for visit in await stored(station, "trail", 2)] == ["fox", "cat"]
        assert station.events == []


async def test_an_animal_in_several_files_alerts_once_and_a_late_rat_is_not_silent(tmp_path, monkeypatch):
    async with scripted_station(tmp_path, {"cameras": [{"name": "Trail", "source": "push"}]}) as station:
        start, files = time.time() - 300, iter(range(99))

        async def deliver(after, *kinds, clip=b""):
            async def examine(request, _):
                seen = [sighting(kind, at=request.at, camera="trail") for kind in kinds]
                return (*seen, *(Clip(one.id, clip or None) for one in seen))

            monkeypatch.setattr(station.core.sight, "ask", examine)
            file = Delivered(tmp_path, bytes([next(files)]), FileFacts(is_photo=not clip))
            return (await station.core.deliveries.intake.take("trail", [file], start + after, clip)).visits

        (rat,) = await deliver(0, Kind.RODENT)
        assert await deliver(8, Kind.RODENT) == await deliver(16, Kind.RODENT) == (rat,)
        for _ in ("stalled", "grown"):
            assert await deliver(1, Kind.RODENT, clip=b"one") == (rat,)
        assert await deliver(20, Kind.RODENT) == (rat,)
        assert (alerts(station), station.core.visit_store.read(rat, "clip")) == (["rodent"], b"one")

        await deliver(22, Kind.RODENT, Kind.RODENT, Kind.FOX)
        await deliver(60, Kind.RODENT, clip=b"two")
        await deliver(65, Kind.RODENT, clip=b"three")
        assert alerts(station)[1:] == ["rodent", "fox", "rodent", "rodent"]

        station.events.clear()
        assert await deliver(120, Kind.ANIMAL, clip=b"four") == await deliver(120, Kind.RODENT, clip=b"four")
        assert alerts(station) == ["rodent"]
        await stored(station, "trail", 6)


async def test_a_backlog_that_comes_newest_first_is_not_all_protected_as_first_records(tmp_path):
    async with scripted_station(tmp_path) as station:
        backlog = [sighting(species=CHICKADEE, at=time.time() - days * DAY, strong=True) for days in range(1, 6)]
        for one in backlog:
            station.core.visits.record(one, recent=False)
        query = "SELECT first_record OR was_first FROM visits ORDER BY started"
        assert [row[0] for row in station.core.visit_store.journal.database.execute(query)] == [1, 0, 0, 0, 1]
        assert station.events == []


def test_a_clock_stays_known_over_a_restart_and_an_old_file_until_it_is_set(tmp_path):
    def corrections(*lags, is_photo=True, seen=True):
        clocks = CameraClocks(tmp_path / "clocks.json")
        times = ((2e9 + 1000 * number, lag) for number, lag in enumerate(lags))
        return [clocks.correction("a", now - lag, now, now if seen else None, is_photo=is_photo) for now, lag in times]

    assert corrections(3600, 3600) == [0, 3600]
    assert corrections(3600, DAY, 3800) == [3600, 0, 3600]
    assert corrections(3600, 0, seen=False) == [3600, 0]
    assert corrections(3600, is_photo=False) == [0]
    assert corrections(5, 3600) == [0, 0]


@settings(max_examples=50, derandomize=True)
@given(behind=st.floats(600, 1e9), delays=st.lists(st.floats(0, 60), min_size=2, max_size=9))
def test_a_clock_that_is_behind_is_corrected_from_its_second_file(behind, delays):
    clock = CameraClock()
    for hour, delay in enumerate(delays):
        now = 2e9 + hour * 3600
        assert clock.correction(now - behind, now + delay) == pytest.approx(behind + delay if hour else 0)


@settings(max_examples=50, derandomize=True)
@given(ages=st.lists(st.floats(600, 1e7), max_size=50))
def test_files_that_are_copied_from_a_card_stay_old(ages):
    clock = CameraClock()
    assert not any(clock.correction(2e9 - age, 2e9 + 5 * number) for number, age in enumerate(ages))
