"""Where two things meet: a rat and a bird, a bird and a mask, a poor view and a good one. All of it is generated."""

from dataclasses import replace

import pytest

from benchmarks.data import labels, read
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import CapturedWindow, Clip, Sighting
from tests.sight.footage import Replay, chickadee, film, in_photo, packets, perching, unsure_animal_then_rat, without


@pytest.fixture
def failing(shared_data):
    return shared_data / "failing"


def kinds_of(replay):
    return sorted(visit.answer.kind for visit in replay.visits)


@pytest.mark.parametrize("second_opinion", [True, False])
def test_a_rat_that_is_unclear_and_then_clear_is_one_visit_that_becomes_a_rodent(models, failing, second_opinion):
    replay = Replay(without(models, second_opinion=not second_opinion), failing / "rat-unclear-then-clear.mp4")
    assert kinds_of(replay) == [Kind.RODENT]
    told = next(each for each in replay.of(Sighting) if each.answer.kind is Kind.RODENT)
    assert told.last_seen < 23.5


@pytest.mark.parametrize("name", ["mouse-near-bird", "mouse-beside-bird"])
def test_a_bird_does_not_hide_a_mouse(models, failing, name):
    assert kinds_of(Replay(models, failing / f"{name}.mp4")) == [Kind.BIRD, Kind.RODENT]


def test_a_rat_across_the_frame_does_not_join_the_visit_of_an_unsure_animal(models, failing, tmp_path):
    first, second = Replay(models, unsure_animal_then_rat(tmp_path / "two.mp4")).visits
    assert first.last_seen < 11
    assert (second.answer.kind, second.started) == (Kind.RODENT, pytest.approx(15, abs=0.5))


def test_each_stay_at_a_busy_feeder_is_a_visit(models, failing):
    kinds = kinds_of(Replay(models, failing / "busy-feeder.mp4"))
    assert 62 <= kinds.count(Kind.BIRD) <= 76
    assert [kind for kind in kinds if kind is not Kind.BIRD] == [Kind.RODENT]


@pytest.mark.parametrize("detectors", [True, False])
def test_a_bird_in_a_mask_is_not_found_through_the_twigs_beside_it(models, failing, detectors):
    masks = {"masks": (Box(0.3, 0.05, 0.9, 0.93).corners,)}
    assert Replay(without(models, detectors=not detectors), failing / "tit-in-mask.mp4", camera=masks).visits == []


@pytest.mark.parametrize("edge", [0.5, 0.53, 0.56])
def test_a_bird_whose_tail_sticks_out_of_a_mask_does_not_count(models, tmp_path, edge):
    footage = film(tmp_path / "tail.mp4", 8, perching(chickadee(), 2, 8, (300, 200)))
    assert Replay(models, footage, camera={"masks": (Box(0, 0, edge, 1).corners,)}).visits == []


def test_capture_mode_never_saves_an_animal_as_empty(models, shared_data):
    replay = Replay(models, shared_data / "clips/night-cat.mp4", capture_mode=True)
    while_it_is_there = [window for window in replay.of(CapturedWindow) if window.at < 3]
    assert while_it_is_there
    assert all(window.animals for window in while_it_is_there)
    assert replay.visits[0].id in {visit for window in while_it_is_there for visit, _ in window.animals}


@pytest.mark.parametrize("start", [0, 0.0000007, 1_798_000_000.1234567, 1_798_000_000.7654329])
def test_a_bird_that_is_there_from_the_first_frame_has_its_clip(models, tmp_path, start):
    footage = packets(film(tmp_path / "there.mp4", 3, perching(chickadee(), 0, 9, (300, 200))))
    (clip,) = Replay(models, [replace(packet, at=packet.at + start) for packet in footage]).of(Clip)
    assert clip.mp4


def test_a_main_stream_that_connects_after_the_substream_still_gives_a_clip(models, tmp_path):
    footage = film(tmp_path / "late.mp4", 8, perching(chickadee(), 0, 9, (300, 200)))
    (clip,) = Replay(models, [packet for packet in packets(footage) if packet.at >= 3], footage).of(Clip)
    assert clip.mp4


def test_a_hen_is_poultry(models, shared_data):
    found = [in_photo(models, read(label.path)) for label in labels("poultry")[1:40:4]]
    assert {finding.answer.kind for each in found for finding in each} <= {Kind.POULTRY, Kind.ANIMAL}
