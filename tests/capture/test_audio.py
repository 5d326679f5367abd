import contextlib

import av
import numpy as np
import pytest

from ornimetrics.capture.audio import AudioDecoder, read_sound, to_frame
from ornimetrics.capture.feed import Feed
from tests.sound.fixtures import RATE, tone, write
from tests.support.process import until


def test_a_recording_whose_rate_changes_loses_nothing(tmp_path):
    parts = [write(tmp_path / f"{rate}.aac", tone(2), rate).read_bytes() for rate in (48_000, 16_000)]
    (tmp_path / "joined.aac").write_bytes(b"".join(parts))
    blocks = list(read_sound(str(tmp_path / "joined.aac")))
    for rate in (48_000, 16_000):
        assert sum(block.seconds for block in blocks if block.rate == rate) == pytest.approx(2, abs=0.2)


def test_damaged_packets_are_counted_and_the_first_is_logged(tmp_path, caplog):
    decoder, blocks = AudioDecoder(), []
    with av.open(str(write(tmp_path / "a.mp3", tone(2)))) as container:
        for index, packet in enumerate(container.demux()):
            if index in {10, 20}:
                packet.update(b"\1" * packet.size)
            blocks += decoder.decode(packet)
    assert (decoder.errors, caplog.text.count("cannot be decoded")) == (2, 1)
    assert sum(block.seconds for block in (*blocks, *decoder.flush())) == pytest.approx(2, abs=0.1)


def test_a_feed_passes_on_its_sound_in_half_seconds(tmp_path):
    with av.open(str(path := tmp_path / "camera.mkv"), "w") as output:
        video, audio = output.add_stream("mjpeg", 10), output.add_stream("flac", RATE, layout="mono")
        video.width, video.height, video.pix_fmt = 64, 48, "yuvj420p"
        for _ in range(12):
            output.mux(video.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))))
        sound = to_frame(tone(1.2), RATE)
        sound.pts = 0
        output.mux(audio.encode(sound) + audio.encode(None))
    heard = []
    with contextlib.closing(Feed(lambda: str(path), lambda _: None, lambda *block: heard.append(block))) as feed:
        until(lambda: feed.problem)
    assert [(rate, len(samples)) for rate, samples in heard] == [(RATE, RATE // 2)] * 2
    assert heard[1][1] == pytest.approx(tone(1)[RATE // 2 :], abs=1e-3)
