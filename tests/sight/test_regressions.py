"""A small, fixed part of docs/figures/sight.md, to catch regressions.

These use the shipped kind head, which was fitted on some of this data, so they measure nothing.
"""

from collections import Counter

import pytest

from benchmarks.data import bird_photos, labels, made_small, read
from ornimetrics.evaluation.batch import Batch
from ornimetrics.evaluation.scoring import Seen, score
from ornimetrics.evaluation.viewing import view_all
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.settings.model import Settings
from tests.sight.footage import in_photo

pytestmark = pytest.mark.usefixtures("shared_data")


def scored(models, chosen):
    seen, errors = view_all(chosen, Batch(WorkerConfig(), print, models=models))
    assert errors == []
    return score(chosen, seen)


@pytest.mark.parametrize(("side", "min_named", "min_precision"), [(224, 0.85, 0.94), (66, 0.6, 0.9)])
def test_garden_birds_are_named(models, side, min_named, min_precision):
    counts = Counter()
    chosen = [one for one in bird_photos(garden=True) if counts.update([one.species]) or counts[one.species] <= 3]
    seen = {}
    for label in chosen:
        seen[label.path] = Seen(
            in_photo(models, made_small(read(label.path), side), WorkerConfig(Settings(place=label.place)))
        )
    scores = score(chosen, seen)
    assert scores.named_share >= min_named
    assert scores.naming_precision >= min_precision


def test_real_clips_give_their_kind_and_no_false_alert(models):
    names = ("window-00", "window-04", "window-10", "close-feeding", "close-chase", "night-cat", "night-raccoon")
    scores = scored(models, [label for label in labels("clips") if label.path.stem in names])
    assert scores.count(lambda case: case.kind_is_right) == len(names)
    assert scores.false_alerts == 0


def test_night_bursts_give_rodents_and_others_do_not(models):
    names = ("Spiny_Rat", "Wood_Mouse", "European_Hare", "Red_Fox")
    scores = scored(models, [label for label in labels("camera-traps") if label.columns["sequence"].startswith(names)])
    rodents = scores.where(lambda case: case.finding and case.finding.answer.kind == "rodent")
    assert rodents.count(lambda case: case.kind_is_right) >= 4
    assert rodents.false_alerts == 0


def test_empty_pictures_give_nothing(models):
    scores = scored(models, labels("empty")[::8])
    assert (scores.empties, scores.visits) == (61, 0)
