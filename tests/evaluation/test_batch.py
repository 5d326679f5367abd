"""What a file holds besides its pictures: sound, and a time."""

import io
from datetime import date

import av
import numpy as np
import pytest
from PIL import ExifTags, Image

from ornimetrics.capture.audio import to_frame
from ornimetrics.capture.files import media_files
from ornimetrics.capture.photos import read_photo
from ornimetrics.errors import MediaError
from ornimetrics.evaluation.batch import Batch
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.sight.context import CameraContext
from tests.sight.conftest import models  # noqa: F401
from tests.sight.footage import chickadee, film, lawn, perching, sample_photo
from tests.sound.conftest import cuckoo, recordings  # noqa: F401
from tests.sound.fixtures import CUCKOO, RATE, write


def test_a_video_is_seen_and_heard_in_the_season_of_its_capture(models, cuckoo, tmp_path, monkeypatch):  # noqa: F811
    (folder := tmp_path / "card").mkdir()
    silent = film(tmp_path / "silent.mp4", 3, perching(chickadee(), 1, 3, (300, 200)))
    with av.open(str(silent)) as source, av.open(str(folder / "1.mp4"), "w") as output:
        output.metadata["creation_time"] = "2026-05-01T06:00:00Z"
        video, sound = output.add_stream_from_template(source.streams[0]), output.add_stream("aac", RATE, layout="mono")
        for packet in list(source.demux())[:-1]:
            packet.stream = video
            output.mux(packet)
        output.mux(sound.encode(to_frame(cuckoo, RATE)) + sound.encode())
    write(folder / "2.webm", cuckoo, codec="libopus")
    film(folder / "3.ASF", 1, codec="wmv2", options={"sc_threshold": "1000000000"})
    exif = Image.Exif()
    for name, month in (("4.jpg", 1), ("5.jpg", 7)):
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2026:0{month}:02 08:00:00"
        Image.fromarray(sample_photo()).save(folder / name, exif=exif)
    days, priors = set(), CameraContext.priors
    monkeypatch.setattr(CameraContext, "priors", lambda self, at: (days.add(self.day_of(at)), priors(self, at))[1])

    both, recording, empty, winter, _ = Batch(WorkerConfig(), print, models=models, thorough=True).run(
        media_files(folder)
    )
    assert [(one.sense, one.answer.kind) for one in both.findings] == [("sight", "bird"), ("sound", "bird")]
    assert (recording.sound_only, recording.findings[0].answer.species) == (True, CUCKOO)
    assert (empty.error, empty.findings, empty.captured) == (None, (), None)
    assert [one.captured.isoformat() for one in (both, winter)] == ["2026-05-01T06:00:00+00:00", "2026-01-02T08:00:00"]
    assert days - {None} == {date(2026, 5, 1), date(2026, 1, 2), date(2026, 7, 2)}

    days.clear()
    list(Batch(WorkerConfig(), print, date(2026, 3, 3), models, thorough=True).run([folder / "4.jpg"]))
    assert days == {date(2026, 3, 3)}


@pytest.mark.parametrize("orientation", [1, 6])
def test_a_jpeg_may_lack_its_last_bytes_but_not_its_half(tmp_path, orientation):
    jpeg, exif, path = io.BytesIO(), Image.Exif(), tmp_path / "a.jpg"
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(lawn()).save(jpeg, "JPEG", exif=exif)
    path.write_bytes(content := jpeg.getvalue())
    whole = read_photo(path).frame.luma
    for lost in (1, 2, 3, 300):
        path.write_bytes(content[:-lost])
        assert np.mean(read_photo(path).frame.luma == whole) > 0.95
    path.write_bytes(content[: len(content) // 2])
    with pytest.raises(MediaError, match="cut short"):
        read_photo(path)
