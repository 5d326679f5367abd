import pickle

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.evaluation.labels import read_labels
from ornimetrics.kinds import Kind
from ornimetrics.learning import examples
from ornimetrics.learning.lessons import Example, FittedLessons
from ornimetrics.learning.training import TrainingCase, cross_validate
from ornimetrics.messages.sense import NOTHING, ModelStatus
from ornimetrics.messages.sight import Encoded
from ornimetrics.sight import policy
from tests.learning.fixtures import CARDINAL, MODEL, SPARROW, features_of, visit_by
from tests.support.process import eventually
from tests.support.scripted import scripted_station

UNKNOWN = "Malurus cyaneus"


def named(lessons, features, scores):
    adjusted = lessons.adjust_species(scores, features[None], MODEL)
    return next((species for species, share in adjusted.items() if share > 0.5), None)


async def test_corrections_teach_an_unknown_species_until_they_are_undone(tmp_path, photos):
    unseen = photos.features(CARDINAL, 5), {CARDINAL: 0.6}
    async with scripted_station(tmp_path) as station:
        visits = [visit_by(CARDINAL, photos.features(CARDINAL, index), index * 100) for index in range(5)]
        await station.emit(*visits)
        batch = await station.api("POST", "corrections", {"visits": [v.id for v in visits], "species": UNKNOWN}, 201)
        assert named(await station.lessons(), *unseen) == UNKNOWN
    async with scripted_station(tmp_path) as station:
        lessons = await station.lessons()
        assert named(lessons, *unseen) == UNKNOWN
        assert named(lessons, photos.features(SPARROW, 0), {SPARROW: 0.6}) == SPARROW
        await station.api("DELETE", f"corrections/{batch['id']}")
        await station.lessons(lambda lessons: lessons is None)


async def test_features_are_made_again_when_the_backbone_changes(tmp_path, photos):
    async with scripted_station(tmp_path) as station:
        old, features = visit_by(None, np.ones(8), 0, model="old"), photos.features(CARDINAL, 0)
        await station.emit(old)
        await station.api("POST", "corrections", {"visits": [old.id], "species": UNKNOWN}, 201)
        assert (await station.lessons()).heads.keys() == {"old"}
        await station.core.sight.ask(("set", "encoded", {b"crop": Encoded(features[None], MODEL)}))
        await station.emit(ModelStatus("backbone", MODEL, "ready"))
        lessons = await station.lessons(lambda lessons: MODEL in lessons.heads)
        assert {model: set(head.species) for model, head in lessons.heads.items()} == {MODEL: {UNKNOWN}}


async def test_a_running_station_takes_up_trained_examples_and_reports_damage(tmp_path, photos):
    async with scripted_station(tmp_path) as station:
        features = photos.features(CARDINAL, 0)
        examples.install(tmp_path, [Example(Kind.BIRD, UNKNOWN, features[None], MODEL, foreseen=False)])
        assert (await station.lessons()).heads[MODEL].species.keys() == {UNKNOWN}
        (tmp_path / examples.FILE).write_bytes(b"PK cut short")
        assert "cannot be read" in await eventually(lambda: station.core.problems().get("lessons"))


def test_one_wrong_correction_leaves_other_birds_alone(photos):
    lessons = FittedLessons.fit(
        [Example(Kind.BIRD, SPARROW, photos.features(CARDINAL, 0)[None], MODEL, foreseen=False)]
    )
    assert {named(lessons, photos.features(CARDINAL, index), {CARDINAL: 0.95}) for index in range(1, 6)} == {CARDINAL}


def test_not_an_animal_hides_the_spot_but_not_a_rat_there(shared_data):
    traps = read_labels(shared_data / "camera-traps")
    rat = max((one for one in traps if one.kind is Kind.RODENT and one.boxes), key=lambda one: one.boxes[0].area)
    box = rat.boxes[0].grown(1.2)
    burst = (one for one in traps if one.path.parent == rat.path.parent)
    away = [one for one in burst if not any(other.intersection(box).area for other in one.boxes)]

    def spot(label):
        frame = cv2.imread(str(label.path), cv2.IMREAD_COLOR_RGB)
        return features_of(frame[box.scaled(frame.shape[1], frame.shape[0]).slices])[None]

    lessons, alarm = (
        FittedLessons.fit([Example(NOTHING, None, spot(away[0]), MODEL)]),
        {Kind.RODENT: 0.95, NOTHING: 0.05},
    )
    assert lessons.adjust_kinds(alarm, spot(away[1]), MODEL)[Kind.RODENT] < 0.1
    assert lessons.adjust_kinds(alarm, spot(rat), MODEL) == pytest.approx(alarm)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.floats(0, 1), st.floats(0, 1), st.sampled_from([MODEL, "other"]))
def test_adjusted_scores_are_shares_and_never_make_an_animal(seed, presence, nearness, model):
    rng = np.random.default_rng(seed)
    rows = rng.random((6, 1, 1280)) ** 8
    labels = [(Kind.BIRD, SPARROW), (Kind.CAT, None), (NOTHING, None)]
    taught = [Example(*labels[rng.integers(3)], row, model, bool(rng.integers(2))) for row in rows[1:]]
    lessons, crop = pickle.loads(pickle.dumps(FittedLessons.fit(taught))), rows[0] * (1 - nearness) + rows[1] * nearness
    kinds = lessons.adjust_kinds({Kind.RODENT: presence, NOTHING: 1 - presence}, crop, model)
    species = lessons.adjust_species({CARDINAL: presence}, crop, model)
    assert sum(kinds.values()) == pytest.approx(1)
    assert kinds[NOTHING] >= 1 - presence - 1e-9
    assert min(*kinds.values(), *species.values()) >= 0
    assert sum(species.values()) <= 1 + 1e-9


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.floats(0, 1), st.floats(0, 1))
def test_a_near_miss_tips_what_is_like_it_but_makes_no_rat_of_nothing(seed, p_rodent, nearness):
    rows = np.random.default_rng(seed).random((2, 1, 1280)) ** 8
    lessons = FittedLessons.fit([Example(Kind.RODENT, None, rows[0], MODEL, near_miss=True)])

    def taught(p_rodent, crop):
        return lessons.adjust_kinds({Kind.RODENT: p_rodent, NOTHING: 1 - p_rodent}, crop, MODEL)

    scores = taught(p_rodent, rows[0] * nearness + rows[1] * (1 - nearness))
    assert sum(scores.values()) == pytest.approx(1)
    assert scores[Kind.RODENT] >= p_rodent - 1e-9
    assert taught(0.5, rows[0])[Kind.RODENT] > policy.ALERT
    assert taught(policy.DOUBT, rows[0])[Kind.RODENT] < policy.RECORD


def test_cross_validation_never_tests_a_group_on_itself():
    rows = np.random.default_rng(0).normal(size=(4, 1, 1280))

    def right(group_of):
        taught = [Example(Kind.BIRD, f"Species {n // 3}", rows[n // 3], MODEL, False, key=str(n)) for n in range(12)]
        cases = [TrainingCase(one, {Kind.BIRD: 1.0}, {}, str(group_of(int(one.key)))) for one in taught]
        return cross_validate([], cases)[1].right

    assert (right(lambda n: n), right(lambda n: n // 3)) == (12, 0)
