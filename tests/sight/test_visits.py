"""The state machine, on random comings and goings."""

from collections import defaultdict
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.sight import Phase
from ornimetrics.sight import policy
from ornimetrics.sight.visits import Observation, advance, end_all

UNSURE, RODENT, CAT, BIRD = (Answer(kind, 0.9) for kind in (Kind.ANIMAL, Kind.RODENT, Kind.CAT, Kind.BIRD))
TIT, ROBIN = Answer(Kind.BIRD, 0.6, "Parus major"), Answer(Kind.BIRD, 0.95, "Erithacus rubecula", strong=True)
LENGTH = 10

# Each track: when it comes, where it is, and its answer in each second.
answers = st.lists(st.sampled_from([UNSURE, RODENT, CAT, BIRD, TIT, ROBIN]), min_size=1, max_size=20)
scenes = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 6 * LENGTH), answers), min_size=1, max_size=5)
seeded = settings(max_examples=300, derandomize=True, deadline=None)


def play(tracks):
    """Each second's observations and open visits, and each visit's messages."""
    visits, seconds, messages = [], [], defaultdict(list)
    for at in range(52):
        observations = [
            Observation(
                str(number),
                f"{number} {at}",
                since,
                at,
                Box(x, 0, x + LENGTH, LENGTH),
                said[at - since],
                since,
                ended=at - since == len(said) - 1,
            )
            for number, (since, x, said) in enumerate(tracks)
            if 0 <= at - since < len(said)
        ]
        visits, news = advance(visits, observations, at, 1)
        seconds.append((observations, visits))
        for visit in news:
            messages[visit.id].append(visit)
    for visit in end_all(visits):
        messages[visit.id].append(visit)
    return seconds, list(messages.values())


@seeded
@given(scenes)
def test_a_visit_arrives_is_identified_and_ends_once_and_tells_of_each_change(tracks):
    for told in play(tracks)[1]:
        phases = [visit.phase for visit in told]
        assert phases == [Phase.ARRIVED, Phase.IDENTIFIED, *[Phase.REVISED] * (len(told) - 3), Phase.ENDED]
        for before, after in pairwise(told[1:]):
            changed = (before.answer.kind, before.answer.species) != (after.answer.kind, after.answer.species)
            assert changed == (after.phase is Phase.REVISED)
            assert after.answer.kind is not Kind.ANIMAL or before.answer.kind is Kind.ANIMAL
            assert before.started == after.started <= before.last_seen <= after.last_seen


@seeded
@given(scenes)
def test_one_animal_never_suppresses_another(tracks):
    """Its kind is told at once, and it has a visit of its own as soon as it cannot be a part of a neighbour."""
    seconds, messages = play(tracks)
    for at, (observations, visits) in enumerate(seconds):
        for each in (each for each in observations if each.answer.kind is not Kind.ANIMAL):
            alike = [visit for visit in visits if visit.answer.kind is each.answer.kind]
            changing = (
                len({one.answer.kind for some, _ in seconds[: at + 1] for one in some if one.track != each.track}) > 1
            )
            assert alike or changing
            if each.ended or at - each.believed >= policy.UNSURE_SECONDS:
                assert [visit.track for visit in alike].count(each.track) == 1
    told = {(visit.id, visit.answer.kind) for each in messages for visit in each}
    assert all((visit.id, visit.answer.kind) in told for _, visits in seconds for visit in visits)


@seeded
@given(scenes)
def test_a_visit_is_rejoined_only_nearby_and_soon_and_keeps_what_the_earlier_track_saw(tracks):
    seconds, _ = play(tracks)
    kinds = {}
    for at, ((_, before), (_, after)) in enumerate(pairwise(seconds), 1):
        for old, new in ((old, new) for old in before for new in after if old.id == new.id):
            if old.track != new.track:
                assert old.box.gap(new.box) <= policy.REJOIN_LENGTHS
                assert at - old.last_seen <= policy.MAMMAL_AWAY_SECONDS + 1
                if old.answer.kind is not Kind.ANIMAL:
                    kinds[old.id] = old.answer.kind
            assert kinds.get(new.id, new.answer.kind) is new.answer.kind


@seeded
@given(st.lists(st.sampled_from([UNSURE, RODENT]), min_size=1, max_size=40))
def test_a_rat_that_is_now_clear_and_now_not_is_one_visit_that_becomes_a_rodent_once(said):
    (told,) = play([(0, 0, [*said, RODENT])])[1]
    kinds = [visit.answer.kind for visit in told]
    assert kinds[-1] is Kind.RODENT
    assert sum(a is not b for a, b in pairwise(kinds)) <= 1


def test_a_name_can_come_late_and_a_better_one_replaces_it():
    (told,) = play([(0, 0, [BIRD] * 10 + [TIT, BIRD, ROBIN, TIT])])[1]
    assert [visit.answer for visit in told] == [BIRD, BIRD, TIT, ROBIN, ROBIN]


def test_in_a_crowd_a_newcomer_on_the_next_perch_is_another_bird():
    first, newcomer = (0, 0, [BIRD] * 5), (6, 2 * LENGTH, [BIRD] * 5)
    assert len(play([first, newcomer])[1]) == 1
    assert len(play([first, newcomer, (0, 6 * LENGTH, [BIRD] * 20)])[1]) == 3
