import asyncio
import io
import wave

import numpy as np

from ornimetrics.web.routes import uploads
from ornimetrics.web.routes.hardware import plugged_in


def test_files_go_to_their_sense_and_none_is_kept(station):
    recording = io.BytesIO()
    with wave.open(recording, "wb") as file:
        file.setparams((1, 2, 48000, 0, "NONE", ""))
        file.writeframes(np.zeros(48000 * 15, np.int16).tobytes())  # past the limit of other requests
    station.start()
    quiet = station.request("POST", "analyze?name=Quiet.WAV", data=recording.getvalue())
    assert quiet.json() == {"findings": []}
    broken = station.request("POST", "analyze?name=../../my song.mp3", data=b"not a song")
    assert broken.status_code == 400
    assert broken.json()["error"].startswith("../../my song.mp3: ")
    assert not (station.data / uploads.FOLDER).exists()


async def test_an_upload_past_the_limit_is_refused_before_it_has_come(api, monkeypatch):
    async def endless():
        while True:
            yield b"x" * 1000
            await asyncio.sleep(0.01)

    async with api.http.post("analyze?name=a.mp4", data=endless(), headers={"Content-Length": "600000000"}) as reply:
        assert (reply.status, await reply.json()) == (413, {"error": "The file is over 500 MB, which is the limit."})
    monkeypatch.setattr(uploads, "LARGEST_UPLOAD", 5000)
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
