"""A camera whose main stream does not show what its substream does."""

import numpy as np
import pytest

from ornimetrics.kinds import Kind
from tests.sight.footage import Replay, clip_size, film, lawn, perching, rat

MAIN, SUBSTREAM = (1280, 720), (640, 360)


@pytest.mark.usefixtures("shared_data")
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
    assert (clip_size(replay) == MAIN, replay.pipeline.missed_by_main) == ((False, 1) if fault else (True, 0))
