"""A calm view has the frames before each key frame passed over, and nothing may be lost for it."""

from dataclasses import replace

import pytest

from ornimetrics.capture.frames import PhotoFrame
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.live.streams import Streams
from ornimetrics.sight.tracking.shortcuts import empty_crop
from ornimetrics.sight.tracking.track import Track
from ornimetrics.sight.tracking.turn import Turn
from tests.sight.footage import Replay, chickadee, film, lawn, packets, perching, rat

LIVE = {"tune": "zerolatency"}


@pytest.fixture(scope="module")
def still(tmp_path_factory):
    return packets(film(tmp_path_factory.mktemp("footage") / "still.mp4", 8, view=lawn((160, 90)), options=LIVE))


def analysed(stream, *, stays_calm=True):
    times = []
    streams = Streams(lambda pair: times.append(round(pair.at, 1)))
    streams.stays_calm = lambda _: stays_calm
    for packet in stream:
        streams.main(packet)
    streams.finish()
    return times


def test_only_one_frame_in_a_row_is_passed_over(still):
    assert {round(packet.at, 1) for packet in still} - set(analysed(still)) == {3.8, 5.8}


def test_a_key_frame_that_shows_something_brings_them_back_in_order(still):
    assert analysed(still, stays_calm=False) == [round(packet.at, 1) for packet in still]


def test_so_does_one_that_comes_late(still):
    late = [replace(packet, key=packet.key and packet.at < 3) for packet in still]
    assert analysed(late) == [round(packet.at, 1) for packet in still]


@pytest.mark.parametrize(
    ("rate", "options"), [(2, LIVE), (5, {"bf": "2"}), (5, LIVE | {"intra-refresh": "1"})], ids=["slow", "B", "refresh"]
)
def test_other_streams_lose_no_frame(tmp_path, rate, options):
    stream = packets(film(tmp_path / "other.mp4", 8, view=lawn((160, 90)), rate=rate, options=options))
    assert analysed(stream) == analysed(stream, stays_calm=False)
    assert analysed(stream)[-3 * rate :] == sorted(round(packet.at, 1) for packet in stream)[-3 * rate :]


def test_a_view_stays_calm_on_the_cameras_other_stream(models, still):
    pipeline = Replay(models, []).pipeline
    for packet in still:
        pipeline.main(packet)
    assert pipeline.sight.stays_calm(PhotoFrame(lawn((320, 180))))


@pytest.mark.usefixtures("shared_data")
@pytest.mark.parametrize(
    ("kind", "start", "end"), [(Kind.RODENT, 9.3, 10.1), (Kind.BIRD, 9.7, 10.1), (Kind.BIRD, 9.5, 9.9)]
)
def test_a_visit_of_under_a_second_is_found_from_its_start(models, tmp_path, kind, start, end):
    visitor = perching(rat(110) if kind is Kind.RODENT else chickadee(), start, end, (330, 200))
    (visit,) = Replay(models, film(tmp_path / "brief.mp4", 12, visitor, options=LIVE)).visits
    assert (visit.answer.kind, visit.started) == (kind, pytest.approx(start + 0.1))


class TaughtRodent:
    def adjust_kinds(self, *_):
        return {Kind.RODENT: 0.9}


@pytest.mark.parametrize("lessons", [None, TaughtRodent()], ids=["untaught", "taught"])
def test_weak_motion_is_not_waved_away_if_it_was_taught_to_be_an_animal(models, lessons):
    frame, box = PhotoFrame(lawn()), Box(0.4, 0.4, 0.5, 0.55)
    turn = Turn(FramePair(0, frame, lambda _: frame), Replay(models, [], lessons=lessons).pipeline.context, 0.2)
    assert (empty_crop(Track(box, 0, 0), box, (), turn) is None) == bool(lessons)
