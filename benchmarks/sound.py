"""Stock BirdNET against the station's sound path: accuracy, false species, CPU time and memory.

OPENBLAS_NUM_THREADS=1 python -m benchmarks.sound SOUNDS_FOLDER [--tuning]

The stock way is birdnetlib's: the whole model on each 3 s window, a last window of at least 1.5 s padded with zeros,
and every score over a threshold is a detection. It runs on LiteRT here, which is faster than birdnetlib's TensorFlow.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.sound_data import FLATTERING, RATE, Recording, hum, noise, read_recordings, read_samples
from ornimetrics.arrays import Floats
from ornimetrics.capture.audio import Resampler
from ornimetrics.evaluation.recordings import best_guesses
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.runtimes import open_network
from ornimetrics.inference.store import fetch
from ornimetrics.messages.finding import Finding
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.settings.model import Privacy, SpeciesRules
from ornimetrics.sound.files import RecordingAnalyzer
from ornimetrics.sound.model import sigmoid
from ornimetrics.sound.recordings import make_bout
from ornimetrics.taxonomy.names import is_bird, read_birdnet_labels

WINDOW = 3 * RATE
SHUFFLES = 10
_MEMORY_PROBE = """
import re, sys, time
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.settings.model import Microphone, Place, Settings
from ornimetrics.sound.sense import Sound
settings = Settings(Place(42.4, -76.5), microphones=(Microphone("m", "M", sys.argv[1]),))
sound = Sound(WorkerConfig(settings), lambda _: None)
time.sleep(20)
sound.close()
print(*(int(n) * 1024 // 10**6 for n in re.findall(r"Vm(?:HWM|RSS):\\s+(\\d+)", open("/proc/self/status").read())))
"""


class Stock:
    def __init__(self) -> None:
        files = fetch(choose("sound", {}))
        self._network = open_network(files["model"])
        self.labels = list(read_birdnet_labels(files["labels"]))
        self._birds = np.array([is_bird(label) for label in self.labels])

    def scores(self, samples: Floats) -> Floats:
        """One row a window. Labels that are not birds score 0, which only helps it."""
        windows = [samples[at : at + WINDOW] for at in range(0, len(samples) - WINDOW // 2 + 1, WINDOW)]
        logits = [self._network.run(np.pad(window, (0, WINDOW - len(window)))[np.newaxis])[0][0] for window in windows]
        return np.where(self._birds, sigmoid(np.array(logits)), 0)


class Ours:
    def __init__(self) -> None:
        self._analyzer = RecordingAnalyzer(WorkerConfig(), lambda _: None)

    def findings(self, samples: Floats, rate: int = RATE, *, keep: bool = False) -> list[Finding]:
        detector = self._analyzer.detector()
        ended = []
        for at in range(0, len(samples), rate // 2):
            ended += detector.feed(samples[at : at + rate // 2], rate)
        ended += detector.finish()
        for bout, answer in ended:
            if keep and answer.species:
                make_bout("benchmark", bout, answer, detector.classifier.model, Privacy())
        return [Finding("sound", answer, bout.start, bout.end) for bout, answer in ended]

    def named(self, samples: Floats, rate: int = RATE, least: float = 0) -> list[str]:
        """Likeliest first."""
        answers = sorted((each.answer for each in self.findings(samples, rate)), key=lambda answer: -answer.confidence)
        return [answer.species for answer in answers if answer.species and answer.confidence >= least]


def accuracy(title: str, birds: list[Recording], stock: Stock, ours: Ours) -> None:
    best = [stock.scores(Resampler(RATE)(bird.samples, bird.rate)).max(axis=0) for bird in birds]
    theirs = [[stock.labels[i] for i in np.argsort(-scores)[:3]] for scores in best]
    mine = [best_guesses(ours.findings(bird.samples, bird.rate)) for bird in birds]
    named = [ours.named(bird.samples, bird.rate) for bird in birds]
    records = [ours.named(bird.samples, bird.rate, SpeciesRules().min_confidence) for bird in birds]

    def right(guesses: list[list[str]], top: int) -> int:
        return sum(bird.species in guess[:top] for bird, guess in zip(birds, guesses, strict=True))

    print(
        f"{title}, {len(birds)} recordings: stock top-1 {right(theirs, 1)}, top-3 {right(theirs, 3)}; "
        f"ours top-1 {right(mine, 1)}, top-3 {right(mine, 3)}, named {sum(map(bool, named))}, "
        f"of which right {right(named, 1)}; records {sum(map(bool, records))}, of which right {right(records, 1)}"
    )


def degraded(birds: list[Recording], stock: Stock, ours: Ours) -> None:
    def noisy(samples: Floats) -> Floats:
        return samples + noise(np.random.default_rng(3), 13, 0.5, float(samples.std()) * 10**0.5)[: len(samples)]

    for rate in (16_000, 8000):
        narrow = [replace(bird, samples=Resampler(rate)(bird.samples, RATE), rate=rate) for bird in birds]
        accuracy(f"At {rate // 1000} kHz", narrow, stock, ours)
    accuracy("10 dB under pink noise", [replace(bird, samples=noisy(bird.samples)) for bird in birds], stock, ours)


def false_species(recordings: list[Recording], stock: Stock, ours: Ours) -> None:
    birds = [each for each in recordings if each.species and each.source != FLATTERING]
    others = [each.samples for each in recordings if not each.species]
    found = sum(bird.species in ours.named(bird.samples) for bird in birds)
    best = [stock.scores(bird.samples)[:, stock.labels.index(str(bird.species))].max() for bird in birds]
    threshold = sorted(best, reverse=True)[found - 1]  # the highest at which it finds as many
    random = np.random.default_rng(1)
    streams = [np.concatenate([others[i] for i in random.permutation(len(others))]) for _ in range(SHUFFLES)]
    theirs = sum(int((stock.scores(stream).max(axis=0) >= threshold).sum()) for stream in streams)
    mine = sum(len(set(ours.named(stream))) for stream in streams)
    records = sum(len(set(ours.named(stream, least=SpeciesRules().min_confidence))) for stream in streams)
    print(
        f"False species in {SHUFFLES} shuffles of {len(others)} other sounds ({sum(map(len, streams)) / RATE / 60:.0f} "
        f"minutes), both finding {found} of {len(birds)} birds: stock at {threshold:.2f} {theirs}, ours {mine}, "
        f"of which records {records}"
    )
    steady = {"white noise": noise(random, 120), "hum": hum(120), "silence": np.zeros(120 * RATE, np.float32)}
    for name, samples in steady.items():
        theirs = int((stock.scores(samples).max(axis=0) >= threshold).sum())
        print(f"Species in two minutes of {name}: stock {theirs}, ours {len(ours.named(samples))}")


def cpu(title: str, samples: Floats, stock: Stock, ours: Ours) -> None:
    ways: list[Callable[[], object]] = [
        lambda: stock.scores(samples),
        lambda: ours.findings(samples),
        lambda: ours.findings(samples, keep=True),
    ]
    theirs, mine, kept = np.min([[_cpu_time(way) for way in ways] for _ in range(3)], axis=0)
    print(
        f"CPU on {title}, {len(samples) / RATE:.0f} s: stock {theirs:.2f} s; ours {mine / theirs:.2f} of that, "
        f"or {kept / theirs:.2f} with speech checks, MP3s and spectrograms"
    )


def _cpu_time(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def quiet_night(others: list[Recording]) -> Floats:
    """A faint hiss and hum, with one other sound a minute."""
    night = noise(np.random.default_rng(2), 300, 0.5, 0.003) + hum(300) / 50
    for minute, other in enumerate(others[:: len(others) // 5][:5]):
        at, sound = (minute * 60 + 20) * RATE, other.samples[: 5 * RATE]
        night[at : at + len(sound)] += sound / 10
    return night


def main() -> None:
    folder, tuning = Path(sys.argv[1]), "--tuning" in sys.argv
    recordings, stock, ours = read_recordings(folder), Stock(), Ours()
    half = [each for each in recordings if each.tuning == tuning]
    accuracy("Tuning half" if tuning else "Held-out half", [each for each in half if each.species], stock, ours)
    birds = [each for each in recordings if each.species]
    if not tuning:
        accuracy(f"All but {FLATTERING}", [each for each in birds if each.source != FLATTERING], stock, ours)
        accuracy("All", birds, stock, ours)
    degraded([each for each in half if each.species], stock, ours)
    false_species(half, stock, ours)

    soundscape = folder / "soundscape.mp3"
    singers = [each for each in birds if each.source == FLATTERING]
    cpu("the soundscape", read_samples(soundscape), stock, ours)
    cpu("unbroken song, a new species each minute", np.concatenate([b.samples for b in singers[:50]]), stock, ours)
    cpu("unbroken song, a new species each 12 s", np.concatenate([b.samples for b in birds[-25:]]), stock, ours)
    cpu("a quiet night", quiet_night([each for each in half if not each.species]), stock, ours)
    probe = subprocess.check_output([sys.executable, "-c", _MEMORY_PROBE, soundscape], text=True)  # noqa: S603
    print("Memory of a live microphone with a place: {} MB at its peak, {} MB at the end".format(*probe.split()))


if __name__ == "__main__":
    main()
