"""Fits the network that finds faint voices, on the tuning half of the songs and speakers. It needs PyTorch.

python -m models.fit_faint_voice SOUNDS VOICES...
"""

import sys
from pathlib import Path

import numpy as np
import torch
from torch import nn

from benchmarks import sound_data
from benchmarks.speech import read_voices
from ornimetrics.arrays import Floats
from ornimetrics.sound import recordings
from ornimetrics.sound.faint_voice import (
    DILATIONS,
    HOP,
    KERNEL,
    PITCH_LAYERS,
    RATE,
    WEIGHTS,
    WINDOW,
    low_band,
    spectrogram,
)

STEPS, BATCH, SAMPLES = 3000, 24, 100 * HOP
PITCH_CHANNELS, TIME_CHANNELS = 16, 48
RUMBLE = 190  # Hz; a voice's level is set against what lies above
FAINT, LOUD = (-18, 6), (6, 35)  # dB over the background in this band
SECOND_SONG, SPOKEN, LOUDLY = 0.5, 0.6, 0.2  # shares of the examples
random = np.random.default_rng(0)


def network() -> nn.Sequential:
    layers, channels = [], 1
    for _ in range(PITCH_LAYERS):
        convolution = nn.Conv2d(channels, channels := PITCH_CHANNELS, KERNEL, (2, 1), [size // 2 for size in KERNEL])
        layers += [convolution, nn.BatchNorm2d(channels), nn.ReLU()]
    layers.append(nn.Flatten(1, 2))
    channels *= WINDOW // 2 ** (PITCH_LAYERS + 1)
    for step in DILATIONS:
        layers += [
            nn.Conv1d(channels, channels := TIME_CHANNELS, 3, 1, step, step),
            nn.BatchNorm1d(channels),
            nn.ReLU(),
        ]
    return nn.Sequential(*layers, nn.Conv1d(channels, 1, 1))


def piece(sounds: list[Floats], length: int) -> Floats:
    """At another speed, which makes other birds and speakers of the few that there are."""
    sound = sounds[random.integers(len(sounds))]
    places = np.arange(length) * np.exp(random.uniform(-0.3, 0.2))
    places = (places + random.uniform(0, max(len(sound) - places[-1] - 1, 1))) % (len(sound) - 1)
    before = places.astype(int)
    cut = sound[before] + (sound[before + 1] - sound[before]) * (places - before)
    return cut / (cut.std() + 1e-9)


def example(songs: list[Floats], voices: list[Floats]) -> tuple[Floats, Floats]:
    mix, spoken = piece(songs, SAMPLES), np.zeros(SAMPLES + 1, np.float32)
    if random.random() < SECOND_SONG:
        mix += piece(songs, SAMPLES) * 10 ** random.uniform(-1, 0)
    if random.random() < SPOKEN:
        loud = random.random() < LOUDLY
        length = random.integers(RATE, SAMPLES if loud else 9 * RATE // 4)
        start, spectrum = random.integers(SAMPLES - length), np.fft.rfft(mix)
        spectrum[: RUMBLE * SAMPLES // RATE] = 0
        level = np.fft.irfft(spectrum).std() * 10 ** (random.uniform(*(LOUD if loud else FAINT)) / 20)
        mix[start : start + length] += piece(voices, length) * level
        spoken[start : start + length] = 1
    return spectrogram(mix)[None], spoken[None, ::HOP]


def fit(songs: list[Floats], voices: list[Floats]) -> nn.Sequential:
    torch.manual_seed(0)
    model = network()
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=STEPS)
    for _ in range(STEPS):
        batch = [example(songs, voices) for _ in range(BATCH)]
        inputs, targets = (torch.from_numpy(np.stack(part)) for part in zip(*batch, strict=True))
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(model(inputs), targets).backward()
        optimiser.step()
        schedule.step()
    return model.eval()


def save(model: nn.Sequential) -> None:
    *hidden, last = (layer for layer in model if list(layer.parameters()))
    layers = [*map(nn.utils.fuse_conv_bn_eval, hidden[::2], hidden[1::2]), last]
    np.savez(WEIGHTS, *(each.detach().numpy().astype(np.float16) for layer in layers for each in layer.parameters()))


def main(sounds: Path, *folders: Path) -> None:
    birds = (one for one in sound_data.read_recordings(sounds) if one.species and one.tuning)
    songs = [low_band(one.samples, one.rate) for one in birds]
    save(fit(songs, [low_band(voice, recordings.RATE) for voice in read_voices(list(folders), tuning=True)]))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
