import asyncio
import io
import struct
import wave
import zlib

import numpy as np
import psutil
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from PIL import ExifTags, Image
from playwright.async_api import expect

from ornimetrics.capture.photos import read_photo
from ornimetrics.core import core as core_module
from ornimetrics.evaluation import upload
from ornimetrics.web.routes import uploads
from ornimetrics.web.routes.hardware import plugged_in
from tests.web.browsing import button

pytestmark = pytest.mark.usefixtures("default_models")


async def test_a_recording_is_examined_and_a_microphone_is_tried_and_added(station, page, tmp_path):
    with wave.open(str(recording := tmp_path / "Hiss.WAV"), "wb") as file:
        file.setparams((1, 2, 48000, 0, "NONE", ""))
        hiss = np.random.default_rng(0).integers(-300, 300, 48000 * 15, np.int16)
        file.writeframes(hiss.tobytes())  # past the limit of other requests
    station.start()
    broken = station.request("POST", "analyze?name=../../my song.mp3", data=b"not a song")
    assert (broken.status_code, broken.json()["error"].partition(": ")[0]) == (400, "../../my song.mp3")
    await page.goto(f"{station.url}/?token={station.token}")
    await page.locator("input[type=file]").set_input_files(recording)
    await expect(page.get_by_text("No animal was found in Hiss.WAV.")).to_be_visible()
    assert not (station.data / uploads.FOLDER).exists()

    app = web.Application()
    app.router.add_static("/", tmp_path)
    async with TestServer(app) as microphone:
        await button(page, "Add a microphone").click()
        await page.get_by_label("Address").fill(str(microphone.make_url("/Hiss.WAV")))
        await button(page, "Test").click()
        await expect(page.get_by_text("It works, at a level of -46 dB.")).to_be_visible()
        await button(page, "Add microphone").click()
        await button(page, "Change Garden").click()
        await page.get_by_label("Name").fill("Hedge")
        await button(page.get_by_role("dialog"), "Save").click()
        await button(page, "Remove Hedge").click()
        await button(page, "Remove").click()
        await expect(page.get_by_text("Who comes to your feeder?")).to_be_visible()


def black_png(width, height):
    def chunk(kind, content):
        return struct.pack("!I", len(content)) + kind + content + struct.pack("!I", zlib.crc32(kind + content))

    packer, row = zlib.compressobj(1), bytes(1 + 4 * width)
    pixels = b"".join([*(packer.compress(row) for _ in range(height)), packer.flush()])
    header = struct.pack("!IIBBBBB", width, height, 8, 6, 0, 0, 0)  # with transparency, which costs the most
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


class SmallAnalyzer(upload.UploadAnalyzer):
    def __init__(self, config, send):
        upload.MAX_BYTES = 200_000_000
        super().__init__(config, send)


async def test_a_huge_photo_is_examined_in_bounded_memory_by_a_process_that_then_ends(api, monkeypatch):
    await api.emit()
    await api.core.sound.ask(("get", "stuck"))
    png, senses = black_png(16_000, 12_500), psutil.Process().children()
    async with api.http.post("analyze?name=huge.png", data=io.BytesIO(png)) as reply:
        assert await reply.json() == {"findings": []}
    monkeypatch.setattr(core_module, "UPLOAD_ANALYZER", f"{__name__}:SmallAnalyzer")
    async with api.http.post("analyze?name=huge.png", data=io.BytesIO(png)) as reply:
        assert await reply.json() == {"error": "huge.png: it needs over 0.2 GB of memory to examine."}
    monkeypatch.setattr(core_module, "UPLOAD_ANALYZER", "ornimetrics:missing")
    assert "could not start" in (await api.api("POST", "analyze?name=a.png", {}, 503))["error"]
    assert psutil.Process().children() == senses


def test_a_large_photo_shrinks_upright(tmp_path):
    image, exif = Image.new("L", (8100, 2000)), Image.Exif()
    image.paste(255, (0, 0, 4050, 2000))
    exif[ExifTags.Base.Orientation] = 6  # its left side is the top
    image.save(tmp_path / "a.png", exif=exif, compress_level=1)
    luma = read_photo(tmp_path / "a.png").frame.luma
    assert (luma.shape, luma[:2025].min(), luma[2025:].max()) == ((4050, 1000), 255, 0)


async def test_an_upload_past_the_limit_is_refused_before_it_has_come(api, monkeypatch):
    async def endless():
        while True:
            yield b"x" * 1000
            await asyncio.sleep(0.01)

    async with api.http.post("analyze?name=a.mp4", data=endless(), headers={"Content-Length": "600000000"}) as reply:
        assert (reply.status, await reply.json()) == (413, {"error": "The file is over 500 MB, which is the limit."})
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", 5000)
    async with api.http.post("analyze?name=a.mp4", data=endless()) as reply:
        assert reply.status == 413
    assert not (api.core.data / uploads.FOLDER).exists()
    assert "by its ending" in (await api.api("POST", "analyze?name=list.m3u8", status=400))["error"]


def test_usb_devices_are_offered_by_names_that_survive_a_reboot(tmp_path):
    camera = "dev/v4l/by-id/usb-Acme_Cam-video-index"
    for name in (
        f"{camera}0",
        f"{camera}1",
        "dev/video0",
        "dev/snd/pcmC1D0c",
        "dev/snd/pcmC1D0p",
        "proc/asound/card1/id",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("Lapel\n")
    assert plugged_in(tmp_path) == {
        "cameras": [{"source": f"/{camera}0", "name": "Acme Cam"}],
        "microphones": [{"source": "/dev/snd/pcmC1D0c", "name": "Lapel"}],
    }
