"""Birds that the models lack, and evidence that must not pass to another species."""

from copy import copy
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from benchmarks.data import local_half, made_small, read
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer, Candidate
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.messages.sight import Sighting
from ornimetrics.settings.model import Place, Settings, SpeciesRules
from ornimetrics.sight import policy
from ornimetrics.sight.networks.siglip import bird_prompts
from ornimetrics.sight.species.blocking import without_blocked
from ornimetrics.sight.species.neighbourhood import Neighbourhood
from ornimetrics.sight.visits import better
from ornimetrics.taxonomy import names
from tests.sight.footage import ITHACA, Replay, chickadee, film, in_photo, perching, sample_photo, without

BLUE_TIT, GREAT_TIT, BLACK_CAPPED = "Cyanistes caeruleus", "Parus major", "Poecile atricapillus"
MARSH_TIT, WILLOW_TIT, BLUE_JAY = "Poecile palustris", "Poecile montanus", "Cyanocitta cristata"
CAMBRIDGE, FRANKFURT = Place(52.2, 0.12), Place(50.11, 8.68)


def answer(models, photo, place, **rules):
    config = WorkerConfig(Settings(place=place, species=SpeciesRules(**rules)))
    return in_photo(models, photo, config, date(2027, 1, 2))[0].answer


def photo_of(shared_data, species):
    return made_small(read(min((shared_data / "birds" / species.replace(" ", "_")).iterdir())), 224)


def counting(models, struck=frozenset()):
    """The models without these species, and a list of the crops that the second opinion is asked to name."""
    real, asked = models.classifier.second_opinion, []
    second = copy(real)
    second.name = lambda crop: asked.append(crop) or real.name(crop)
    classifier = replace(models.classifier, second_opinion=second)
    return replace(models, classifier=classifier, namer=models.namer.without(struck)), asked


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    return film(tmp_path_factory.mktemp("footage") / "bird.mp4", 7, perching(chickadee(), 1, 7, (200, 120)))


def test_a_blocked_bird_is_a_bird_and_never_the_runner_up(models, shared_data):
    photo = photo_of(shared_data, BLUE_TIT)
    blocked = answer(models, photo, CAMBRIDGE, block=frozenset({BLUE_TIT}))
    assert (blocked.kind, blocked.species, blocked.group, blocked.strong) == (Kind.BIRD, None, None, False)
    assert all(one.species != BLUE_TIT and one.confidence < 0.1 for one in blocked.candidates)
    assert answer(models, photo, CAMBRIDGE, block=frozenset({GREAT_TIT})).species == BLUE_TIT


def test_a_blocked_bird_takes_back_an_earlier_wrong_name():
    guess, sure = (
        Answer(Kind.BIRD, confidence, species, candidates=(Candidate(species, confidence),))
        for species, confidence in ((GREAT_TIT, 0.55), (BLUE_TIT, 0.95))
    )
    assert without_blocked(better(guess, sure), frozenset({BLUE_TIT})).species is None


def test_no_message_of_a_camera_names_a_blocked_bird_and_a_known_one_costs_no_second_opinion(models, visit):
    models, asked = counting(models)
    replay = Replay(models, visit, species=SpeciesRules(block=frozenset({BLACK_CAPPED})))
    assert len(replay.visits) == 1
    assert {(one.answer.kind, one.answer.species, one.answer.group) for one in replay.of(Sighting)} == {
        (Kind.BIRD, None, None)
    }
    assert not asked


def test_a_look_alike_from_abroad_gives_a_local_name_or_group(models):
    for chosen in (models, without(models, second_opinion=True)):
        found = answer(chosen, sample_photo(), FRANKFURT)
        assert found.species in {MARSH_TIT, WILLOW_TIT} or found.group == "tit"
        assert found.candidates[0].species == MARSH_TIT
    assert answer(models, sample_photo(), FRANKFURT, allow=frozenset({BLACK_CAPPED})).species == BLACK_CAPPED


def test_the_second_opinion_names_a_bird_that_both_models_lack(models, shared_data):
    struck, asked = counting(models, local_half(ITHACA, 0) | {BLUE_JAY})
    photo = photo_of(shared_data, BLUE_JAY)
    found = answer(struck, photo, ITHACA)
    assert (found.species, len(asked)) == (BLUE_JAY, 1)
    assert "second opinion" in found.reasons[1]
    assert answer(without(struck, second_opinion=True), photo, ITHACA).species is None


def test_a_camera_asks_no_more_once_the_bird_has_its_name(models, visit):
    struck, asked = counting(models, local_half(ITHACA, 0) | {BLACK_CAPPED})
    assert [one.answer.species for one in Replay(struck, visit).visits] == [BLACK_CAPPED]
    assert len(asked) == 1


def test_a_camera_gives_up_on_a_bird_that_it_cannot_name(models, visit):
    models, asked = counting(models)
    assert [one.answer.group for one in Replay(models, visit, place=FRANKFURT).visits] == ["tit"]
    assert 1 < len(asked) <= policy.MAX_LOOKS


def test_every_bird_has_a_prompt(models):
    assert names.birds().keys() <= bird_prompts().rows.keys()


@pytest.mark.parametrize("seed", range(5))
def test_inheriting_loses_nothing_and_stays_within_a_genus(models, seed):
    rng, birds = np.random.default_rng(seed), sorted(bird_prompts().rows)[:400]
    week = dict(zip(birds, rng.random(len(birds)) ** 12, strict=True))
    here = Neighbourhood([each for each in birds if rng.random() < 0.5], week, week, frozenset(), frozenset())
    after = here.localised(before := rng.dirichlet(np.ones(len(here.species))))
    assert np.bincount(here.genus, after) == pytest.approx(np.bincount(here.genus, before))
    assert (after >= before)[~here.abroad].all()
    assert after[here.lacking].sum() > before[here.lacking].sum()


def test_two_lacking_look_alikes_share_one_whole(models, shared_data):
    found = answer(models, read(shared_data / "birds/Poecile_atricapillus/birds525-000.jpg"), FRANKFURT)
    assert {one.species for one in found.candidates[:2]} == {MARSH_TIT, WILLOW_TIT}
    assert sum(one.confidence for one in found.candidates) <= 1.001
