"""The usual job and one ten times as large, under a memory cap. With -s, each prints what it took."""

import json
import struct
import subprocess
import sys
import wave
import zlib

import av
import numpy as np
from PIL import Image

from benchmarks.journal import fill
from ornimetrics.capture.sample import SECONDS, sample_footage
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch
from ornimetrics.taxonomy import names

CAP = 1_500_000_000
CHICKADEE = "Poecile atricapillus"
ANALYZE = ("analyze", "--json", "--lat", "42.4", "--lon", "-76.5")
# A child's peak memory starts at its parent's, so a small process stands between the tests and the command.
MEASURED = """
import json, resource, subprocess, sys
status = subprocess.call(sys.argv[2:])
use = resource.getrusage(resource.RUSAGE_CHILDREN)
open(sys.argv[1], "w").write(json.dumps([use.ru_utime + use.ru_stime, use.ru_maxrss // 1024]))
sys.exit(status)
"""


def run(folder, title, *arguments, status=0):
    """The output's lines, and the peak memory in MB."""
    command = [sys.executable, "-c", MEASURED, folder / "use", "prlimit", f"--data={CAP}", sys.executable]
    result = subprocess.run([*command, "-m", "ornimetrics", *arguments], capture_output=True, text=True, check=False)
    assert result.returncode == status, result.stderr
    seconds, megabytes = json.loads((folder / "use").read_text())
    sys.stdout.write(f"{title}: {seconds:.1f} s of CPU, {megabytes} MB\n")
    return (result.stderr if status else result.stdout).splitlines(), megabytes


def sample_photo():
    return fetch(choose("sample", {}))["photo"]


def test_a_long_video(tmp_path):
    peaks = []
    for rounds in (1, 10):
        with av.open(path := tmp_path / f"{rounds}.mp4", "w") as output:
            for number in range(rounds):
                with av.open(sample_footage(sample_photo())) as source:
                    video = source.streams.video[0]
                    stream = output.streams[0] if number else output.add_stream_from_template(video)
                    shift = round(number * SECONDS / video.time_base)
                    for packet in filter(lambda packet: packet.size, source.demux(video)):
                        packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                        output.mux(packet)
        lines, peak = run(tmp_path, f"{rounds * SECONDS} s of video", *ANALYZE, path)
        assert [json.loads(line)["species"] for line in lines] == [CHICKADEE] * rounds
        peaks.append(peak)
    assert peaks[1] < 1.3 * peaks[0]


def test_a_long_recording(tmp_path):
    peaks, hiss = [], np.random.default_rng(0).integers(-300, 300, 48000 * 60, np.int16).tobytes()
    for minutes in (2, 20):
        with wave.open(str(path := tmp_path / "hiss.wav"), "wb") as file:
            file.setparams((1, 2, 48000, 0, "NONE", ""))
            file.writeframes(hiss * minutes)
        lines, peak = run(tmp_path, f"{minutes} minutes of sound", *ANALYZE, path)
        assert lines == []
        peaks.append(peak)
    assert peaks[1] < 1.3 * peaks[0]


def test_a_large_photo_and_one_past_the_limit(tmp_path):
    for size in ((4000, 3000), (12650, 9490)):
        Image.open(sample_photo()).resize(size).save(path := tmp_path / "large.jpg")
        lines, _ = run(tmp_path, f"{size[0] * size[1] / 1e6:.0f} megapixels", *ANALYZE, path)
        assert [json.loads(line)["species"] for line in lines] == [CHICKADEE]
    Image.new("RGB", (8, 8)).save(path := tmp_path / "huge.png")
    png = bytearray(path.read_bytes())
    png[16:24] = struct.pack("!II", 50_000, 50_000)
    png[29:33] = struct.pack("!I", zlib.crc32(png[12:29]))
    path.write_bytes(png)
    lines, _ = run(tmp_path, "2,500 megapixels", "analyze", path, status=1)
    assert lines == [f"{path}: it has more than 210 megapixels."]


def test_a_large_journal(tmp_path):
    peaks = []
    for count in (20_000, 200_000):
        (data := tmp_path / str(count)).mkdir()
        fill(data, count, list(names.birds())[:120])
        lines, peak = run(tmp_path, f"{count} visits as CSV", "export", "--data", data)
        assert len(lines) == count + 1
        peaks.append(peak)
    assert peaks[1] < 1.3 * peaks[0]
