from pathlib import Path

import av
import cv2
import pytest

from ornimetrics.kinds import DEFAULT_INTRUDERS, Kind
from ornimetrics.messages.sight import CapturedWindow, Clip, Sighting
from ornimetrics.settings.model import Privacy
from ornimetrics.sight.imaging import from_jpeg
from tests.sight.footage import Replay, chickadee, film, lawn, perching

WALKERS = Path("/usr/share/doc/opencv-doc/examples/data/vtest.avi")


@pytest.fixture(scope="module")
def walkers():
    if not WALKERS.exists():
        pytest.skip("needs the people in Debian's opencv-doc")
    with av.open(str(WALKERS)) as video:
        return [frame.to_ndarray(format="rgb24") for _, frame in zip(range(100), video.decode(video=0), strict=False)]


@pytest.fixture(scope="module")
def behind_a_bird(walkers, tmp_path_factory):
    path = tmp_path_factory.mktemp("footage") / "behind.mp4"
    return film(path, 13, perching(chickadee(), 3, 8, (200, 430)), view=walkers[0])


def test_people_who_stand_still_behind_a_bird_leave_no_frame_clip_or_capture(models, behind_a_bird):
    replay = Replay(models, behind_a_bird, capture_mode=True)
    (visit,) = replay.visits
    assert visit.answer.kind is Kind.BIRD
    for sighting in replay.of(Sighting):
        assert sighting.frame is None
        for jpeg in (sighting.picture, *(crop.jpeg for crop in sighting.crops)):
            height, width, _ = from_jpeg(jpeg).shape
            assert width < 200
            assert height < 130
    assert [(clip.mp4, clip.withheld) for clip in replay.of(Clip)] == [(None, "A person may have been in view.")]
    assert replay.of(CapturedWindow) == []


def test_they_are_kept_when_asked_for(models, behind_a_bird):
    replay = Replay(models, behind_a_bird, privacy=Privacy(keep_people=True))
    assert replay.visits[0].frame
    assert replay.of(Clip)[0].mp4


def test_people_walking_by_are_people_with_no_picture(models, walkers, tmp_path):
    def walk(frame, at):
        frame[:] = walkers[round(at * 10)]

    replay = Replay(models, film(tmp_path / "walk.mp4", 9.9, walk, view=walkers[0], rate=10))
    kinds = {visit.answer.kind for visit in replay.visits}
    assert Kind.PERSON in kinds
    assert kinds.isdisjoint(DEFAULT_INTRUDERS | {Kind.BIRD})
    assert [(one.picture, one.frame, one.crops) for one in replay.of(Sighting)] == [(None, None, ())] * len(
        replay.of(Sighting)
    )
    assert not any(clip.mp4 for clip in replay.of(Clip))


def test_someone_who_comes_by_in_the_middle_withholds_the_clip(models, walkers, tmp_path):
    person = cv2.resize(walkers[0][205:320, 240:295], None, fx=2, fy=2)

    def pass_by(frame, at):
        if 7 <= at < 8:
            frame[80:310, 480:590] = person

    replay = Replay(
        models, film(tmp_path / "by.mp4", 18, perching(chickadee(), 2, 13, (150, 200)), pass_by, view=lawn())
    )
    assert replay.visits[0].answer.kind is Kind.BIRD
    assert not any(clip.mp4 for clip in replay.of(Clip))


def test_someone_on_a_masked_path_just_before_the_bird_withholds_the_clip(models, walkers, tmp_path):
    person = cv2.resize(walkers[0][205:320, 240:295], None, fx=2, fy=2)

    def pass_by(frame, at):
        if 2 <= at < 5:
            frame[80:310, 480:590] = person

    footage = film(tmp_path / "by.mp4", 18, perching(chickadee(), 10, 13, (150, 200)), pass_by, options={"g": "50"})
    replay = Replay(models, footage, camera={"masks": (((0.6, 0), (1, 0), (1, 1), (0.6, 1)),)})
    assert [clip.mp4 for clip in replay.of(Clip)] == [None]
