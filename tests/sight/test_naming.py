from dataclasses import replace
from datetime import date

import cv2
import pytest

from ornimetrics.capture.frames import PhotoFrame
from ornimetrics.geometry import WHOLE
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.settings.model import Place, Settings, SpeciesRules
from ornimetrics.sight.detection import Proposal
from ornimetrics.sight.species.priors import Priors
from tests.sight.footage import ITHACA, sample_photo

BLACK_CAPPED, CAROLINA, CARDINAL = "Poecile atricapillus", "Poecile carolinensis", "Cardinalis cardinalis"
CAMBRIDGE, AUSTIN = Place(52.2, 0.12), Place(30.27, -97.74)


def answer(models, photo, place, heard=None, **rules):
    config = WorkerConfig(Settings(place=place, species=SpeciesRules(**rules)), heard=heard or {})
    frame = PhotoFrame(photo)
    crops = [
        models.classifier.classify(frame, 0, each)
        for each in (*models.detectors.in_frame(frame, tiled=False)[:1], Proposal(WHOLE))
    ]
    return models.namer.name(crops, 1, Priors(config, date(2027, 1, 2), 1000))


@pytest.fixture
def cardinal(shared_data):
    return cv2.imread(str(min((shared_data / "birds/Cardinalis_cardinalis").iterdir())), cv2.IMREAD_COLOR_RGB)


def test_the_place_decides_between_look_alikes(models):
    assert answer(models, sample_photo(), ITHACA).species == BLACK_CAPPED
    assert answer(models, sample_photo(), AUSTIN).candidates[0].species == CAROLINA


def test_a_clear_bird_out_of_range_is_kept_and_marked(models, cardinal):
    abroad = answer(models, cardinal, CAMBRIDGE)
    assert (abroad.species, abroad.unusual, abroad.strong) == (CARDINAL, True, False)
    for usual in (
        answer(models, cardinal, ITHACA),
        answer(models, cardinal, None),
        answer(models, cardinal, CAMBRIDGE, use_range=False),
        answer(models, cardinal, CAMBRIDGE, allow=frozenset({CARDINAL})),
    ):
        assert (usual.species, usual.unusual) == (CARDINAL, False)


def test_when_look_alikes_cannot_be_told_apart_it_says_the_group(models):
    small = cv2.resize(sample_photo(), (150, 100), interpolation=cv2.INTER_AREA)
    answers = [answer(models, small, Place(latitude, -79)) for latitude in (34, 35, 36, 37, 38, 39, 40, 41)]
    assert {one.species or one.group for one in answers} <= {CAROLINA, "chickadee", BLACK_CAPPED}
    assert "chickadee" in {one.group for one in answers}


def test_being_heard_helps_a_little_and_not_for_long(models, cardinal):
    def carolina(heard):
        candidates = answer(models, sample_photo(), None, heard).candidates
        scores = {candidate.species: candidate.confidence for candidate in candidates}
        return scores[CAROLINA] / scores[BLACK_CAPPED]

    assert 1.2 < carolina({CAROLINA: 990}) / carolina({}) <= 3
    assert carolina({CAROLINA: 100}) == carolina({})
    assert replace(answer(models, cardinal, ITHACA, {CAROLINA: 1000}), reasons=()).species == CARDINAL
