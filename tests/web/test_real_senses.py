"""The page on a real station: its first download, a bird that it really hears, and one that it really flags."""

import asyncio
import contextlib
import io
import re

import av
import numpy as np
import pytest
from aiohttp import web
from PIL import Image
from playwright.async_api import expect

from benchmarks.sound_data import read_samples
from ornimetrics.capture.sample import paste, sample_bird
from ornimetrics.evaluation.labels import read_labels
from ornimetrics.inference.manifest import choose, known_models
from ornimetrics.inference.store import fetch, locate
from ornimetrics.learning.stillness import USUAL_LIMIT
from tests.sound.fixtures import RATE, WREN, write
from tests.support.process import free_port
from tests.web.browsing import button

pytestmark = pytest.mark.usefixtures("default_models")


@contextlib.asynccontextmanager
async def without_its_backbone(folder):
    """Gives a station's environment, and the event that lets the backbone's download go on past 40%."""
    weights, go_on = choose("backbone", {}).files["weights"], asyncio.Event()
    (folder / "models").mkdir()
    for file in {file for spec in known_models().values() if spec.default for file in spec.files.values()} - {weights}:
        with contextlib.suppress(FileExistsError):
            (folder / "models" / file.name).symlink_to(locate(file))

    async def serve(request):
        content, reply = memoryview(locate(weights).read_bytes()), web.StreamResponse()
        await reply.prepare(request)
        await reply.write(content[: round(weights.size * 0.405)])
        await go_on.wait()
        await reply.write(content[round(weights.size * 0.405) :])
        return reply

    runner, port = web.ServerRunner(web.Server(serve), shutdown_timeout=1), free_port()
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    places = {"ORNIMETRICS_MODELS": str(folder / "models"), "XDG_CACHE_HOME": str(folder / "cache")}
    try:
        yield places | {"HF_ENDPOINT": f"http://127.0.0.1:{port}"}, go_on
    finally:
        await runner.cleanup()


def motionless_bird():
    """Generated: the sample photo's bird lands, and keeps still for longer than a feeding one would."""
    photo = Image.open(fetch(choose("sample", {}))["photo"]).convert("RGB")
    bird, file = sample_bird(np.asarray(photo))[::2, ::2], io.BytesIO()
    scene = np.asarray(photo.crop((0, 0, 200, 60)).resize((640, 360)))
    with av.open(file, "w", format="mp4") as clip:
        stream = clip.add_stream("libx264", 1, {"preset": "ultrafast", "crf": "20"}, width=640, height=360)
        for second in range(round(USUAL_LIMIT) + 45):
            frame = scene.copy()
            if second >= 3:
                paste(frame, bird, (320 + 40 * max(6 - second, 0), 180))
            clip.mux(stream.encode(av.VideoFrame.from_ndarray(frame, "rgb24")))
        clip.mux(stream.encode())
    return file.getvalue()


async def test_the_first_download_a_song_and_a_motionless_bird(station, page, shared_data, tmp_path):
    song = next(one.path for one in read_labels(shared_data / "sounds") if one.species == WREN)
    yard = write(tmp_path / "yard.flac", np.concatenate([read_samples(song)[: 6 * RATE], np.zeros(240 * RATE)]))
    settings = {
        "cameras": [{"name": "Feeder", "source": "push"}],
        "microphones": [{"name": "Yard", "source": str(yard)}],
        "models": {"second_opinion": "off"},
    }
    async with without_its_backbone(tmp_path) as (environment, go_on):
        await asyncio.to_thread(station.start, settings=settings, env=environment)
        await page.goto(f"{station.url}/?token={station.token}")
        download = page.locator(".notice", has_text="Downloading “Backbone”")
        await expect(download).to_contain_text("40%")
        await expect(download.get_by_role("progressbar")).to_have_js_property("value", 0.4)
        go_on.set()
        await expect(download).to_have_count(0)

    await page.locator(".face", has_text="Eurasian Wren").click()
    await expect(page.locator(".card .picture img")).to_have_js_property("naturalWidth", 640)
    await page.locator("audio").evaluate("audio => { audio.muted = true; return audio.play() }")
    await expect(page.locator("audio")).not_to_have_js_property("currentTime", 0)
    await page.get_by_role("link", name="Life list").click()
    await expect(page.locator(".tile img")).to_have_attribute("src", re.compile("spectrogram$"))

    await page.get_by_role("link", name="Today").click()
    pushed = await asyncio.to_thread(station.request, "POST", "cameras/feeder/media", data=motionless_bird())
    assert pushed.ok, pushed.text
    await page.locator(".alerts summary", has_text="have a look").click()
    await page.get_by_role("link", name="Look", exact=True).click()
    await expect(page.locator(".detail")).to_contain_text("It has not moved for 3 minutes.")
    await button(page, "Looks fine").click()
    await button(page.locator(".change"), "Undo").press("Enter")
    await expect(button(page, "Looks fine")).to_be_visible()
    assert [flag["cause"] for flag in station.get("welfare")["flags"]] == ["motionless"]
    await page.close()
