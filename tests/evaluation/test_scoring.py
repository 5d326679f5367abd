from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.evaluation.labels import Label
from ornimetrics.evaluation.scoring import Seen, score
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.finding import Finding

CLIP = Path("clip.mp4")
stays = st.lists(st.tuples(st.sampled_from(Kind), st.integers(0, 100), st.integers(0, 9)), min_size=1, max_size=8)


def scored(truth, found):
    labels = [Label(CLIP, kind, start=start, end=start + seconds) for kind, start, seconds in truth]
    findings = [Finding("sight", Answer(kind, 1), start, start + seconds) for kind, start, seconds in found]
    return score(labels, {CLIP: Seen(findings, 1800)})


@settings(max_examples=100, derandomize=True)
@given(stays, stays)
def test_every_animal_and_every_visit_counts_exactly_once(truth, found):
    scores = scored(truth, found)
    assert (scores.animals, scores.visits) == (len(truth), len(found))
    assert scores.found <= min(len(truth), len(found))
    assert scored(truth, truth).false_alerts == 0


def test_mistakes():
    truth = [(Kind.BIRD, 0, 5), (Kind.RODENT, 20, 5), (Kind.CAT, 40, 5), (Kind.FOX, 60, 5)]
    found = [(Kind.RODENT, 1, 3), (Kind.BIRD, 20, 5), (Kind.ANIMAL, 41, 2), (Kind.BIRD, 80, 1)]
    scores = scored(truth, found)
    assert [case.mistake for case in scores.cases] == ["false alert", "wrong kind", None, "missed", "false visit"]
    assert (scores.found, scores.false_alerts, scores.hours) == (3, 1, 0.5)


def test_a_rate_of_false_alerts_is_for_video_alone():
    rat, photos = Finding("sight", Answer(Kind.RODENT, 1), 0, 0), [Path(f"{number}.jpg") for number in range(9)]
    seen = {path: Seen([rat]) for path in photos}
    assert score([Label(path, None) for path in seen], seen).false_alerts_an_hour is None
    seen[CLIP] = Seen([rat], 1800)
    scores = score([Label(path, None) for path in seen], seen)
    assert (scores.false_alerts, scores.false_alerts_an_hour) == (10, 2)
