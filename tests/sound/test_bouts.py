import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.sound.bouts import MAX_DURATION, NAMED, BoutTracker
from ornimetrics.sound.classifier import ScoredWindow


def hear(all_scores, bird=0.0):
    bouts, ended = BoutTracker(), []
    for number, scores in enumerate(all_scores):
        bouts.add(ScoredWindow(3 * number, 3 * number + 3, scores, bird, np.ones(2)))
        ended += bouts.close(3 * number + 3)
    return ended + bouts.close()


def test_one_window_names_nothing():
    assert hear([{}, {"a": 0.99}, {}]) == []


def test_the_word_follows_the_agreement():
    words = [hear([{"a": 0.95}, {"a": second}])[0][1].certainty for second in (0.1, 0.4, 0.9)]
    assert words == ["low", "moderate", "confident"]


def test_a_look_alike_is_only_a_runner_up():
    ((_, answer),) = hear([{"a": 0.9, "b": 0.4}] * 3, bird=1.0)
    assert [each.species for each in answer.candidates] == ["a", "b"]


def test_a_bird_without_agreement_is_unknown():
    ((_, answer),) = hear([{"a": 0.3}, {"b": 0.2}], bird=0.95)
    assert (answer.species, answer.candidates[0].species) == (None, "a")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.dictionaries(st.sampled_from("ab"), st.floats(0.001, 1)), min_size=25, max_size=70))
def test_bouts_of_a_species_are_bounded_and_never_overlap(all_scores):
    ends = {}
    for bout, answer in hear(all_scores):
        assert ends.get(answer.species, 0) <= bout.start < bout.end <= bout.start + MAX_DURATION
        assert NAMED <= answer.confidence <= 1
        ends[answer.species] = bout.end
