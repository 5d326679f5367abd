from pathlib import Path

import av
import cv2
import pytest

from ornimetrics.geometry import Box
from ornimetrics.kinds import DEFAULT_INTRUDERS, Kind
from ornimetrics.messages.sight import CapturedWindow, Clip, NearMiss, Sighting
from ornimetrics.settings.model import Privacy
from ornimetrics.sight.imaging import from_jpeg
from tests.sight.footage import Replay, chickadee, film, lawn, perching, without

WALKERS = Path("/usr/share/doc/opencv-doc/examples/data/vtest.avi")
LEFT, RIGHT = Box(0, 0, 0.6, 1).corners, Box(0.6, 0, 1, 1).corners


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


@pytest.fixture(scope="module")
def passing(walkers):
    def someone(start, end, left=480):
        person = cv2.resize(walkers[0][205:320, 240:295], None, fx=2, fy=2)

        def draw(frame, at):
            if start <= at < end:
                frame[80:310, left : left + 110] = person

        return draw

    return someone


def is_withheld(replay):
    (visit,) = (each for each in replay.visits if each.answer.kind is Kind.BIRD)
    (clip,) = (each for each in replay.of(Clip) if each.visit == visit.id)
    return clip.mp4 is None, visit.frame is None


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


@pytest.mark.parametrize("camera", [{}, {"zones": (LEFT,)}, {"masks": (RIGHT,)}], ids=["anywhere", "no zone", "mask"])
def test_someone_who_crosses_in_a_moment_withholds_the_clip(models, passing, tmp_path, camera):
    footage = film(tmp_path / "by.mp4", 9, perching(chickadee(), 1, 9, (150, 200)), passing(7.1, 7.7))
    assert is_withheld(Replay(models, footage, camera=camera))[0]


def test_someone_on_a_masked_path_just_before_the_bird_withholds_the_clip(models, passing, tmp_path):
    actors = perching(chickadee(), 10, 13, (150, 200)), passing(2, 3)
    footage = film(tmp_path / "by.mp4", 14, *actors, options={"g": "50"})
    assert is_withheld(Replay(models, footage, camera={"masks": (RIGHT,)})) == (True, False)


def test_someone_whom_only_the_main_stream_shows_withholds_its_clip(models, passing, tmp_path):
    bird = perching(chickadee(120), 1, 9, (320, 200))
    main = film(tmp_path / "main.mp4", 9, bird, passing(7, 8, left=530))
    replay = Replay(models, main, film(tmp_path / "sub.mp4", 9, bird))
    assert is_withheld(replay)[0]


def test_someone_far_off_outside_the_zone_withholds_the_clip(models, walkers, tmp_path):
    def walks(frame, at):
        if at >= 5:
            left = round(1300 + 60 * at)
            frame[200:315, left : left + 55] = walkers[0][205:320, 240:295]

    footage = film(tmp_path / "far.mp4", 7, perching(chickadee(300), 1, 7, (300, 600)), walks, view=lawn((1920, 1080)))
    assert is_withheld(Replay(models, footage, camera={"zones": (LEFT,)}))[0]


def test_a_frame_from_just_before_someone_came_is_not_kept(models, passing, tmp_path):
    footage = film(tmp_path / "by.mp4", 6, perching(chickadee(), 1, 2, (150, 200)), passing(2.2, 4))
    replay = Replay(models, footage)
    assert is_withheld(replay) == (True, True)
    assert [sighting.frame for sighting in replay.of(Sighting) if sighting.frame] == []


@pytest.mark.usefixtures("walkers")
def test_a_hand_at_the_lens_is_not_kept(models):
    replay = Replay(models, WALKERS.with_name("tree.avi"))
    assert not any(each.picture or each.frame or each.crops for each in replay.of(Sighting))
    assert not any(clip.mp4 for clip in replay.of(Clip))
    assert replay.of(NearMiss) == []


def test_a_bird_that_the_detector_takes_for_a_person_keeps_its_clip(models, shared_data):
    assert is_withheld(Replay(models, shared_data / "clips/close-hevc.mp4")) == (False, False)


def test_without_the_second_opinion_people_are_still_kept_out(models, behind_a_bird):
    assert is_withheld(Replay(without(models, second_opinion=True), behind_a_bird)) == (True, True)
