"""Recordings that the bird-or-not head was not fitted on, and no threshold was set on."""

import pytest

from benchmarks.sound_data import is_tuning
from ornimetrics.evaluation.labels import read_labels
from ornimetrics.evaluation.recordings import best_guesses


@pytest.fixture(scope="module")
def held_out(shared_data):
    return [one for one in read_labels(shared_data / "sounds") if not is_tuning(one.path, one.columns["source"])]


def test_most_birds_come_first_among_the_guesses(analyze, held_out):
    birds = [one for one in held_out if one.species][::2]
    right = [one for one in birds if best_guesses(analyze(one.path))[:1] == [one.species]]
    assert len(birds) >= 20
    assert len(right) >= 0.75 * len(birds)


def test_other_sounds_are_seldom_given_a_species(analyze, held_out):
    others = [one for one in held_out if one.kind is None]
    named = [one for one in others if any(finding.answer.species for finding in analyze(one.path))]
    assert len(others) >= 20
    assert len(named) <= 0.1 * len(others)
