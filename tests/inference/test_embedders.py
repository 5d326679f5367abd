import sqlite3
from contextlib import closing

import numpy as np
import pytest

from ornimetrics.errors import ModelError
from ornimetrics.journal import features
from ornimetrics.learning.baseline import Baseline
from ornimetrics.learning.embeddings import VisitEmbedding
from ornimetrics.sight.live.camera import resolve
from ornimetrics.sight.networks.embedder import Embedder
from tests.inference.fixtures import chickadee, load, write_efficientnet
from tests.support.process import until
from tests.support.scripted import TIT, scripted_station, sighting

pytestmark = pytest.mark.usefixtures("default_models")

RANDOM = np.random.default_rng(0)
MEAN, SCALES = RANDOM.normal(0, 0.1, 1280), RANDOM.uniform(1, 9, 1280)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    files = tmp_path_factory.mktemp("embedders")
    write_efficientnet(files / "embedder.onnx")
    write_efficientnet(files / "reid_embedder.onnx", RANDOM.normal(0, 0.03, (256, 1280)))
    return files


@pytest.fixture
def embedders(made, folder):
    for path in made.iterdir():
        (folder / path.name).symlink_to(path)
    np.savez(folder / "welfare_scorer.npz", mean=MEAN, inv_cov=np.diag(SCALES))
    return folder


def test_the_welfare_features_carry_the_scorers_distance(embedders):
    scored = load(Embedder, "welfare", "edge-welfare").embed(chickadee())
    np.savez(embedders / "welfare_scorer.npz", mean=np.zeros(1280), inv_cov=np.eye(1280))
    plain = load(Embedder, "welfare", "edge-welfare").embed(chickadee())
    assert scored @ scored == pytest.approx(((plain - MEAN) ** 2 * SCALES).sum(), rel=1e-3)


def test_a_bird_far_from_the_scorers_healthy_ones_stands_out():
    *healthy, ordinary = (VisitEmbedding(n, None, RANDOM.normal(0, 1, (1, 1280))) for n in range(201))
    baseline = Baseline("welfare:edge-welfare", healthy)
    assert baseline.deviations(ordinary).max() < 1
    assert baseline.deviations(VisitEmbedding(0, None, ordinary.features * 2)).max() > 5


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"mean": np.array([{"a": 1}]), "inv_cov": np.eye(2)}, "no such arrays of plain numbers"),
        (
            {"mean": np.zeros(2), "inv_cov": np.eye(2)},
            "expected a mean of 1280 and an inv_cov of 1280x1280, found 2, 2x2",
        ),
    ],
)
def test_a_pickled_or_unfit_scorer_is_refused(embedders, arrays, cause):
    np.savez(embedders / "welfare_scorer.npz", **arrays)
    with pytest.raises(ModelError, match=cause):
        load(Embedder, "welfare", "edge-welfare")


async def test_remembered_visits_are_encoded_once_for_a_new_embedder(tmp_path):
    older, newer = sighting(species=TIT), sighting(species=TIT)
    async with scripted_station(tmp_path) as station:
        await station.emit(older, newer)
        await station.learns(newer)
        journal = station.core.visit_store.journal
        assert set(features.lacking(journal, "welfare", "welfare:new", newer.id)) == {older.id, newer.id}
        features.store(journal, older.id, "welfare:new", np.ones((1, 4)))
        assert features.lacking(journal, "welfare", "welfare:new", newer.id) == [newer.id]


def test_a_station_studies_visits_with_the_chosen_embedders(embedders, station):
    def studied():
        query = "SELECT DISTINCT model, length(vector) / 2 FROM features JOIN screened USING (visit)"
        with closing(sqlite3.connect(station.data / "journal.db")) as journal:
            return dict(journal.execute(query))

    models = {"welfare": "edge-welfare", "reid": "edge-reid"}
    place = {"latitude": 43, "longitude": -76}
    station.start(settings={"cameras": [{"source": resolve("sample")}], "models": models, "place": place})
    (bird,) = until(lambda: station.get("individuals")["individuals"], 180)
    assert bird["species"].startswith("Poecile")
    assert studied() == {"efficientnetv2-s": 1280, "welfare:edge-welfare": 1280, "reid:edge-reid": 256}
    (visit, *_) = station.get(f"visits?individual={bird['id']}")["visits"]
    station.api("POST", "corrections", {"visits": [visit["visit"]], "species": "Carolina Chickadee"})
    until(lambda: station.get("individuals?species=Poecile carolinensis")["individuals"])
    assert "Traceback" not in station.log
