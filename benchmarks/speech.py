"""How often speech under a bird is found, and how many songs without any are withheld.

Usage: python -m benchmarks.speech SOUNDS VOICES... [--tuning]

Each subfolder of VOICES is one speaker. Half of the speakers and birds are to tune on, and half to measure on.
"""

import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from benchmarks.sound_data import RATE as BIRD_RATE
from benchmarks.sound_data import read_recordings
from ornimetrics.arrays import Floats
from ornimetrics.capture.audio import Resampler
from ornimetrics.sound.recordings import RATE
from ornimetrics.sound.speech import holds_speech

SONG_SECONDS, SPEECH_SECONDS = 6, 2  # a bout's recording, and the words in it
MIXES_A_SONG = 4
FILES_A_VOICE = 30
NO_SPEECH = re.compile("beep|tone")


def read_voice(folder: Path) -> Floats:
    """Its words, one after another, without the silence around them."""
    words = []
    for path in sorted(path for path in folder.iterdir() if path.is_file() and not NO_SPEECH.search(path.name))[
        :FILES_A_VOICE
    ]:
        with av.open(path, metadata_errors="ignore") as container:
            resampler = av.AudioResampler("fltp", "mono", RATE)
            frames = [part for frame in container.decode(audio=0) for part in resampler.resample(frame)]
        samples = np.concatenate([frame.to_ndarray()[0] for frame in frames])
        loud = np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 20)
        words += [samples[loud[0] : loud[-1]] / samples[loud[0] : loud[-1]].std(), np.zeros(RATE // 10, np.float32)]
    return np.concatenate(words)


def read_voices(folders: list[Path], *, tuning: bool) -> list[Floats]:
    """Folders such as `sr` and `sr@latin` are one speaker, and so are `en_US_f_Allison` and `es_MX_f_Allison`."""
    speakers = {path.name.partition("@")[0].split("_")[-1]: path for one in folders for path in sorted(one.glob("*/"))}
    return [read_voice(path) for name, path in speakers.items() if (zlib.crc32(name.encode()) % 2 == 0) == tuning]


def read_songs(folder: Path, *, tuning: bool) -> list[Floats]:
    birds = (one for one in read_recordings(folder) if one.species and one.tuning == tuning)
    return [Resampler(RATE)(one.samples[: SONG_SECONDS * BIRD_RATE], BIRD_RATE) for one in birds]


def mixes(songs: list[Floats], voices: list[Floats], decibels_below: float) -> Iterator[Floats]:
    random, length = np.random.default_rng(0), SPEECH_SECONDS * RATE
    for number in range(len(songs) * MIXES_A_SONG):
        mix, voice = songs[number // MIXES_A_SONG].copy(), voices[number % len(voices)]
        start, at = random.integers(len(voice) - length), random.integers(len(mix) - length)
        words = voice[start : start + length]
        mix[at : at + length] += words * mix.std() / words.std() / 10 ** (decibels_below / 20)
        yield mix


def main() -> None:
    tuning = "--tuning" in sys.argv
    sounds, *folders = (Path(one) for one in sys.argv[1:] if one != "--tuning")
    songs, voices = read_songs(sounds, tuning=tuning), read_voices(folders, tuning=tuning)
    print(f"{len(songs)} songs, {len(voices)} speakers")
    print(f"Songs withheld: {sum(holds_speech(song, RATE) for song in songs)}")
    for decibels in (0, 10, 20, 30):
        found = [holds_speech(mix, RATE) for mix in mixes(songs, voices, decibels)]
        print(f"{decibels} dB under the bird: {sum(found)} of {len(found)} found, {np.mean(found):.1%}")


if __name__ == "__main__":
    main()
