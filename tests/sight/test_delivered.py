"""Sight's side of delivered files."""

from types import SimpleNamespace

from benchmarks.data import DATA
from ornimetrics.messages.delivery import ExamineFiles
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.messages.sight import NearMiss
from ornimetrics.settings.model import Camera, Privacy, Settings
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.files import deliveries
from ornimetrics.sight.imaging import to_jpeg
from ornimetrics.sight.sense import Sight
from tests.sight.footage import frames_of


def config(*, keep_people):
    return WorkerConfig(Settings(cameras=(Camera("a", "A", "push"),), privacy=Privacy(keep_people=keep_people)))


def test_a_file_is_checked_for_people_if_keeping_them_ends_while_it_is_examined(monkeypatch):
    def examine(_, context):
        sight.apply(config(keep_people=False))
        return (context.config.settings.privacy.keep_people,), None

    monkeypatch.setattr(deliveries, "examine", examine)
    monkeypatch.setattr(Sight, "_keep", lambda _: None)
    monkeypatch.setattr(Sight, "_models", lambda _: SimpleNamespace())
    sight = Sight(config(keep_people=True), lambda _: None)
    assert sight.answer(ExamineFiles("a", (), are_photos=False, at=0, recent=True)) == (False,)


def test_a_photo_of_what_may_be_an_animal_is_a_near_miss(models, tmp_path):
    (path := tmp_path / "a.jpg").write_bytes(to_jpeg(frames_of(DATA / "failing/rat-unclear-then-clear.mp4")[0]))
    context = CameraContext(Camera("a", "A", "push"), models, WorkerConfig())
    messages, _ = deliveries.examine(ExamineFiles("a", (path,), are_photos=True, at=0, recent=False), context)
    assert [type(each) for each in messages] == [NearMiss]
