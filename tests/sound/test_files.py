"""The recordings here are among those that the bird-or-not head was fitted on. `test_held_out.py` has others."""

import tracemalloc
from datetime import date

import numpy as np
import pytest

from benchmarks.knock_data import drip, drumming, knock, repeated
from benchmarks.sound import Stock
from benchmarks.sound_data import hum, noise
from ornimetrics.errors import MediaError
from ornimetrics.evaluation.recordings import score_recordings
from ornimetrics.messages.sense import NOTHING, WorkerConfig
from ornimetrics.settings.model import Place, Power, Settings, SpeciesRules
from ornimetrics.sound.files import RecordingAnalyzer
from tests.sound.fixtures import CUCKOO, RATE, WREN, write

ENGLAND, NEW_YORK = Place(52.2, 0.12), Place(42.44, -76.5)


def species(findings):
    return [finding.answer.species for finding in findings]


def test_rebuilt_birdnet_agrees_with_the_stock_model(loader, wren):
    window = wren[: 3 * RATE]
    stock, model = Stock().scores(window)[0], loader.load(Settings()).sound
    birds = np.array([name is not None for name in model.species])
    assert stock.max() > 0.9
    assert np.abs(model.predict(window).scores * birds - stock).max() < 0.05


@pytest.mark.parametrize(
    ("name", "rate", "codec"),
    [
        ("a.wav", 8000, None),
        ("a.wav", 192_000, "pcm_s24le"),
        ("a.wav", 11_025, "pcm_u8"),
        ("a.flac", 96_000, None),
        ("a.m4a", 44_100, "aac"),
        ("a.ogg", 48_000, "libopus"),
        ("é a.MP3", 22_050, None),
    ],
)
def test_every_format_gives_the_same_answer(analyze, cuckoo, tmp_path, name, rate, codec):
    (finding,) = analyze(write(tmp_path / name, np.stack([cuckoo, cuckoo]) / 2, rate, codec))
    assert (finding.answer.species, finding.answer.certainty) == (CUCKOO, "confident")
    assert finding.answer.candidates[0].species == CUCKOO
    assert finding.answer.strong is (rate >= 16_000)


@pytest.mark.parametrize("power", [Power.NORMAL, Power.SAVER])
def test_bouts_keep_their_times(analyze, cuckoo, wren, tmp_path, power):
    gap = noise(np.random.default_rng(0), 20, level=0.001)
    path = write(tmp_path / "a.wav", np.concatenate([gap, cuckoo, gap, wren, gap]))
    first, second = (finding for finding in analyze(path, power=power) if finding.answer.confidence > 0.5)
    assert species([first, second]) == [CUCKOO, WREN]
    assert (first.start, first.end, second.start) == pytest.approx((20, 32, 52), abs=4)


def test_a_second_singer_is_heard_over_the_first(analyze, cuckoo, wren, tmp_path):
    song = np.tile(cuckoo, 3) / 2
    song[15 * RATE : 21 * RATE] += wren[: 6 * RATE] / 2
    assert {CUCKOO, WREN} <= set(species(analyze(write(tmp_path / "a.wav", song))))


def test_the_kinds_of_noise_that_the_head_was_fitted_on_are_no_bird(analyze, speech, tmp_path):
    white = noise(np.random.default_rng(0), 20)
    bursts = white * (np.arange(len(white)) // 50_000 % 2)
    for samples in (white, bursts, hum(20), hum(20, 60), np.zeros(20 * RATE), speech, white[:100]):
        assert analyze(write(tmp_path / "a.wav", samples)) == []


def test_knocks_and_drips_are_seldom_a_bird_but_drumming_is(analyze, tmp_path):
    random = np.random.default_rng(7)

    def heard(samples):
        return [name for name in species(analyze(write(tmp_path / "a.wav", samples))) if name]

    assert sum(bool(heard(repeated(random, knock(random), 6))) for _ in range(6)) <= 1
    assert not any(heard(repeated(random, drip(random), 6)) for _ in range(30))
    assert sum(bool(heard(drumming(random, 6))) for _ in range(6)) >= 3


def test_range_season_and_rules(analyze, recordings):
    path = recordings[CUCKOO]
    (may,), (january,) = (analyze(path, date(2026, month, 10), place=ENGLAND) for month in (5, 1))
    assert (may.answer.unusual, may.answer.strong) == (False, True)
    assert (january.answer.species, january.answer.unusual, january.answer.strong) == (CUCKOO, True, False)
    assert species(analyze(path, place=NEW_YORK)) == [None]
    for rules in (SpeciesRules(allow=frozenset({CUCKOO})), SpeciesRules(use_range=False)):
        assert species(analyze(path, place=NEW_YORK, species=rules)) == [CUCKOO]
    (unknown,) = analyze(path, species=SpeciesRules(block=frozenset({CUCKOO})))
    assert CUCKOO not in [unknown.answer.species, *(each.species for each in unknown.answer.candidates)]


class FakeLessons:
    def __init__(self, kinds=None, names=None):
        self.kinds, self.names = kinds, names

    def adjust_kinds(self, scores, features, model):
        return self.kinds or scores

    def adjust_species(self, scores, features, model):
        assert (features.shape, model) == ((1, 1024), "birdnet")
        return self.names or scores


def test_lessons_rename_and_dismiss(analyze, recordings):
    path = recordings[CUCKOO]
    assert species(analyze(path, lessons=FakeLessons())) == [CUCKOO]
    assert species(analyze(path, lessons=FakeLessons(names={"Avis nova": 0.9}))) == ["Avis nova"]
    assert analyze(path, lessons=FakeLessons(kinds={NOTHING: 1.0})) == []


def test_a_long_recording_takes_little_memory_and_shows_progress(loader, cuckoo, tmp_path):
    path = write(tmp_path / "a.wav", np.concatenate([cuckoo, np.zeros(600 * RATE, np.float32), cuckoo]), 8000)
    shares = []
    found = RecordingAnalyzer(WorkerConfig(), print, loader).analyze(path, progress=shares.append)
    tracemalloc.start()
    heard = species(found)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert heard == [CUCKOO, CUCKOO]
    assert peak < 25e6
    assert shares == sorted(shares)
    assert shares[0] < 0.01 < shares[-1] == 1


def test_damaged_files(analyze, recordings, shared_data, tmp_path):
    whole = recordings[CUCKOO].read_bytes()
    (tmp_path / "cut.mp3").write_bytes(whole[: len(whole) * 2 // 3])
    assert species(analyze(tmp_path / "cut.mp3")) == [CUCKOO]
    (tmp_path / "text.wav").write_text("no sound")
    with pytest.raises(MediaError, match="damaged"):
        analyze(tmp_path / "text.wav")
    with pytest.raises(MediaError, match="no sound track"):
        analyze(shared_data / "clips/window-00.mp4")


def test_features_follow_the_singer(loader, cuckoo, wren, tmp_path):
    analyzer = RecordingAnalyzer(WorkerConfig(), print, loader)
    halves = (cuckoo[: 6 * RATE], cuckoo[6 * RATE :], wren)
    first, second, other = (analyzer.features(write(tmp_path / "a.wav", half))[0] for half in halves)
    assert np.linalg.norm(first - second) < np.linalg.norm(first - other)


def test_scoring_a_folder(cuckoo, wren, speech, tmp_path):
    for name, samples in {"a": cuckoo, "mislabelled": wren, "b": speech, "c": hum(15)}.items():
        write(tmp_path / f"{name}.wav", samples)
    (tmp_path / "labels.csv").write_text(f"file,species\na.wav,{CUCKOO}\nmislabelled.wav,{CUCKOO}\nb.wav,\nc.wav,\n")
    scores = score_recordings(tmp_path, WorkerConfig())
    assert (scores.birds, scores.top_1, scores.named_right, scores.auc, scores.false_species) == (2, 1, 1, 1, 0)
    assert "| Top-1 | 50.0% | 1 of 2 recordings |" in scores.markdown()
