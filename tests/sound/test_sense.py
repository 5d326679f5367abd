import io
import threading
import time
from contextlib import suppress
from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image

from ornimetrics.capture.audio import to_frame
from ornimetrics.errors import MediaError
from ornimetrics.messages.sense import ModelStatus, WorkerConfig
from ornimetrics.messages.sight import CameraAudio
from ornimetrics.messages.sound import Bout, MicrophoneReport, TryMicrophone
from ornimetrics.settings.model import Camera, Microphone, Power, Privacy, Settings
from ornimetrics.sound import analysis, sense
from ornimetrics.sound.sense import Sound
from tests.sound.fixtures import CUCKOO, RATE, WREN, tone, write
from tests.support.process import until

LISTENING = Settings(cameras=(Camera("yard", "Yard", "unused", listen=True),))


class RunningSound:
    def __init__(self, settings, lessons=None):
        self.sent = []
        self.sound = Sound(WorkerConfig(settings, lessons=lessons), self.sent.append)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        assert not self.sound.stalled()
        self.sound.close()
        # Closing waits ten seconds at most, which on a busy machine may not see the last bout sent.
        until(lambda: all(thread.name != "sound" for thread in threading.enumerate()))

    def all(self, kind):
        return [each for each in self.sent if isinstance(each, kind)]

    def working(self, microphone):
        return [each for each in self.all(MicrophoneReport) if each.microphone == microphone and not each.problem]

    def play(self, samples, at=1000.0):
        for start in range(0, len(samples), RATE // 2):
            self.sound.answer(CameraAudio("yard", at + start / RATE, RATE, samples[start : start + RATE // 2]))


def test_a_camera_s_track_gives_a_bout_with_its_recording(wren):
    with RunningSound(LISTENING) as running:
        running.play(wren)
    (bout,) = running.all(Bout)
    assert (bout.microphone, bout.answer.species, bout.started, bout.model) == ("yard", WREN, 1000, "birdnet")
    assert 3 <= av.open(io.BytesIO(bout.recording)).duration / av.time_base < 6.5
    assert np.asarray(Image.open(io.BytesIO(bout.spectrogram))).std() > 10
    assert running.all(ModelStatus)[-1].state == "ready"


@pytest.mark.parametrize("keep", [False, True])
def test_speech_is_kept_only_when_asked_for(wren, speech, keep):
    with RunningSound(replace(LISTENING, privacy=Privacy(keep_speech=keep))) as running:
        running.play(wren + speech[: len(wren)] * wren.std() / speech.std() / 5)
    (bout,) = running.all(Bout)
    assert (bout.answer.species, bout.recording is not None, bout.spectrogram is not None) == (WREN, keep, keep)


def test_pausing_ends_the_bout_and_the_listening(wren, monkeypatch):
    class CountedWindows:
        def adjust_kinds(self, scores, *_):
            windows.append(scores)
            return scores

        def adjust_species(self, scores, *_):
            return scores

    monkeypatch.setattr(analysis, "STREAM_TIMEOUT", 600)  # so that only the pause can end it
    windows = []
    with RunningSound(LISTENING, CountedWindows()) as running:
        running.play(wren)
        until(lambda: len(windows) >= 2)
        running.sound.apply(WorkerConfig(replace(LISTENING, power=Power.PAUSED)))
        until(lambda: running.all(Bout))
        before = len(running.sent)
        running.play(wren, at=2000)
    assert len(running.sent) == before


def test_a_camera_without_sound_is_reported(monkeypatch):
    monkeypatch.setattr(sense, "CAMERA_SOUND_TIMEOUT", 0)
    monkeypatch.setattr(sense, "REPORT_EVERY", 0.05)
    with RunningSound(LISTENING) as running:
        assert "sound track" in until(lambda: running.all(MicrophoneReport))[0].problem


def test_overload_is_reported():
    release = threading.Event()

    class Slow:
        def adjust_kinds(self, scores, *_):
            waiting.set()
            release.wait(60)
            return scores

        adjust_species = adjust_kinds

    waiting, beeps = threading.Event(), tone(80) * (np.arange(80 * RATE) % RATE < 9000)
    with RunningSound(LISTENING, Slow()) as running:
        running.play(beeps[: 3 * RATE])
        assert waiting.wait(60)
        running.play(beeps, at=1003)
        release.set()
    assert sum(report.dropped for report in running.working("yard")) == pytest.approx(20, abs=3)


def test_each_channel_is_a_microphone(cuckoo, wren, tmp_path):
    path = str(write(tmp_path / "two.wav", np.stack([cuckoo[: 5 * RATE], wren[: 5 * RATE]])))
    microphones = tuple(Microphone(str(channel), "Mic", path, channel) for channel in (1, 2, 3))
    with RunningSound(Settings(microphones=microphones)) as running:
        until(lambda: len(running.working("2")) >= 3)
    assert {(bout.microphone, bout.answer.species) for bout in running.all(Bout)} == {("1", CUCKOO), ("2", WREN)}
    assert {each.problem for each in running.all(MicrophoneReport) if each.microphone == "3"} == {
        "There is no channel 3: the source has 2."
    }


def publish(url, samples, stop):
    with suppress(av.FFmpegError), av.open(url, "w", format="rtsp", options={"rtsp_transport": "tcp"}) as output:
        stream, began = output.add_stream("pcm_alaw", 8000, layout="mono"), time.monotonic()
        for number, part in enumerate(np.tile(samples[: 10 * RATE], 10).reshape(-1, RATE // 10)):
            output.mux(stream.encode(to_frame(part, RATE)))
            if stop.wait(began + number / 10 - time.monotonic()):
                return


def test_an_rtsp_microphone_is_heard_once_it_comes_up(rtsp, cuckoo):
    stop = threading.Event()
    source = rtsp.url("mic").replace("//", "//user:hush@")
    with RunningSound(Settings(microphones=(Microphone("mic", "Mic", source),))) as running:
        problem = until(lambda: running.all(MicrophoneReport))[0].problem
        assert "no stream" in problem
        assert "hush" not in problem
        threading.Thread(target=publish, args=(rtsp.url("mic"), cuckoo, stop), daemon=True).start()
        until(lambda: len(running.working("mic")) >= 3)
        stop.set()
        until(lambda: running.all(MicrophoneReport)[-1].problem)
    assert {bout.answer.species for bout in running.all(Bout)} == {CUCKOO}


def test_requests_need_no_microphone(tmp_path):
    with RunningSound(Settings()) as running:
        loud = running.sound.answer(TryMicrophone(str(write(tmp_path / "a.wav", tone(2, level=3).clip(-1, 1)))))
        assert loud.clipped > 0.5
        assert -2 < loud.level < 0
        with pytest.raises(MediaError, match="no such file"):
            running.sound.answer(TryMicrophone(str(tmp_path / "b.wav")))
        assert running.sent == []
