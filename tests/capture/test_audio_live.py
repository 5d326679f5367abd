import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from ornimetrics.capture.audio_live import listen
from ornimetrics.errors import MediaError
from tests.sound.fixtures import tone, write
from tests.support.process import until


def pitch(block, channel):
    return np.abs(np.fft.rfft(block.channel(channel))).argmax() / block.seconds


@pytest.fixture
def pulse(tmp_path_factory, monkeypatch):
    """A real server on a socket of its own, whose default source hears what is played."""
    if not shutil.which("pulseaudio"):
        pytest.skip("needs pulseaudio and pulseaudio-utils")
    folder = tmp_path_factory.mktemp("pulse")
    monkeypatch.setenv("PULSE_SERVER", f"unix:{folder}/socket")
    for name in ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(folder))
    modules = ("null-sink sink_name=yard rate=44100", f"native-protocol-unix socket={folder}/socket auth-anonymous=1")
    command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--realtime=no", *(f"--load=module-{m}" for m in modules)]
    with subprocess.Popen(command, env=os.environ | {"DBUS_SESSION_BUS_ADDRESS": "disabled:"}) as server:
        until((folder / "socket").exists)
        yield server
        server.kill()


def test_pulseaudio_gives_each_channel_and_says_when_it_stops(pulse, tmp_path):
    path = write(tmp_path / "a.wav", np.stack([tone(30, 500), tone(30, 2000)]))
    with subprocess.Popen(["paplay", path]), closing(listen("pulse", 2)) as blocks:
        block = next(block for block in blocks if block.samples.std() > 0.3)
        with pytest.raises(MediaError, match="no such source"):
            next(listen("pulse:elsewhere"))
        with closing(listen("pulse:yard.monitor")) as mixed:
            assert next(mixed).samples.std() > 0.1
        pulse.kill()
        with pytest.raises(MediaError, match="PulseAudio cannot record"):
            list(blocks)
    assert (pitch(block, 1), pitch(block, 2)) == pytest.approx((500, 2000), abs=10)


def test_pulseaudio_records_the_input_that_the_clients_configuration_names(pulse, tmp_path, monkeypatch):
    subprocess.run(["pactl", "load-module", "module-sine-source", "source_name=outside", "frequency=900"], check=True)
    subprocess.run(["pactl", "set-default-source", "yard.monitor"], check=True)
    (tmp_path / "client.conf").write_text("default-source = outside\n")
    monkeypatch.setenv("PULSE_CLIENTCONFIG", str(tmp_path / "client.conf"))
    with closing(listen("pulse")) as blocks:
        assert pitch(next(blocks), None) == pytest.approx(900, abs=10)


def test_alsa_reads_a_device(tmp_path, monkeypatch):
    (tone(2, 700) * 32767).astype("<i2").tofile(tmp_path / "in.raw")
    device = f'pcm.yard {{ type file slave.pcm {{ type null }} file /dev/null infile "{tmp_path}/in.raw" }}'
    (tmp_path / "alsa.conf").write_text(device)
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    with closing(listen("alsa:yard")) as blocks:
        assert pitch(next(blocks), None) == 700
    with pytest.raises(MediaError, match="no such ALSA device"):
        next(listen("alsa:elsewhere"))


@pytest.mark.skipif(not Path("/usr/share/alsa").is_dir(), reason="needs libasound2-data")
def test_alsa_knows_the_system_s_device_names():
    # ALSA reads its configuration folder once in a process.
    script = "from ornimetrics.capture.audio_live import listen; print(next(listen('alsa:null')).rate)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "48000\n"


def test_alsa_names_that_reach_files_are_refused(tmp_path):
    with pytest.raises(MediaError, match="named like"):
        next(listen(f"alsa:file:{tmp_path}/out,raw"))


def test_a_file_plays_in_a_loop(tmp_path):
    with closing(listen(str(write(tmp_path / "a.wav", tone(0.25, 800))))) as blocks:
        assert [pitch(next(blocks), None) for _ in range(3)] == [800] * 3
