"""A camera whose main stream does not show what its substream does."""

import numpy as np
import pytest

from ornimetrics.capture.sample import paste
from ornimetrics.kinds import Kind
from tests.sight.footage import Replay, clip_size, film, lawn, packets, perching, rat

MAIN, SUBSTREAM = (1280, 720), (640, 360)
pytestmark = pytest.mark.usefixtures("shared_data")


@pytest.mark.parametrize("fault", [None, "black", "frozen", "late", "cropped"])
def test_a_rat_is_found_and_filmed_whatever_the_main_stream_shows(models, tmp_path, fault):
    view, late = lawn(MAIN), 9 if fault == "late" else 0
    visitor = perching(rat(220), 2 + late, 5 + late, (330, 400))
    actors = () if fault in {"black", "frozen"} else (visitor,)
    main = film(tmp_path / "main.mp4", 7, *actors, view=np.zeros_like(view) if fault == "black" else view)
    if fault == "cropped":
        substream = film(tmp_path / "sub.mp4", 7, perching(rat(220), 2, 5, (170, 400)), view=view[:, 160:-160].copy())
    else:
        substream = film(tmp_path / "sub.mp4", 7, perching(rat(220), 2, 5, (330, 400)), view=view, size=SUBSTREAM)
    replay = Replay(models, main, substream)
    assert [visit.answer.kind for visit in replay.visits] == [Kind.RODENT]
    assert clip_size(replay) == (MAIN if fault in {None, "cropped"} else SUBSTREAM)


def runs(late):
    def draw(frame, at):
        if 0 <= (seconds := (at - late) % 11 - 1) < 2:
            paste(frame, rat(200), (200 + 300 * seconds, 400))

    return draw


@pytest.mark.parametrize(("late", "blamed"), [(0.4, False), (5, True)])
def test_the_main_stream_is_blamed_only_when_it_is_really_late(models, tmp_path, late, blamed):
    substream = film(tmp_path / "sub.mp4", 15, runs(0), view=lawn(MAIN), size=SUBSTREAM)
    replay = Replay(models, film(tmp_path / "main.mp4", 15, runs(late), view=lawn(MAIN)), substream)
    assert (len(replay.visits), replay.pipeline.main_misses_visits) == (2, blamed)


def test_a_main_stream_that_stops_in_a_visit_does_not_cut_its_clip(models, tmp_path):
    visitor = perching(rat(220), 1, 9, (330, 400))
    main = [packet for packet in packets(film(tmp_path / "main.mp4", 9, visitor, view=lawn(MAIN))) if packet.at < 3]
    replay = Replay(models, main, film(tmp_path / "sub.mp4", 9, visitor, view=lawn(MAIN), size=SUBSTREAM))
    assert clip_size(replay) == SUBSTREAM


def test_a_blank_substream_gives_way_to_the_main_stream(models, tmp_path):
    main = film(tmp_path / "main.mp4", 12, perching(rat(110), 9, 12, (330, 200)))
    substream = film(tmp_path / "sub.mp4", 12, view=np.zeros_like(lawn((320, 180))))
    assert [visit.answer.kind for visit in Replay(models, main, substream).visits] == [Kind.RODENT]


def test_a_substream_of_another_shape_may_come_and_go_in_one_visit(models, tmp_path):
    visitor = perching(rat(110), 1, 16, (330, 200))
    substream = packets(film(tmp_path / "sub.mp4", 16, visitor, size=(480, 360)))
    replay = Replay(
        models, film(tmp_path / "main.mp4", 16, visitor), [one for one in substream if not 4 <= one.at < 12]
    )
    assert [visit.answer.kind for visit in replay.visits] == [Kind.RODENT]
