import re
from contextlib import closing
from datetime import UTC, datetime

import av
import pytest
from PIL import ExifTags, Image

from ornimetrics.history import trail_cameras
from ornimetrics.history.importer import import_path
from ornimetrics.journal import imports, reading
from ornimetrics.settings.model import Settings
from tests.history.files import bird_db, birds_db, database
from tests.sight.footage import sample_photo
from tests.support.scripted import TIT

HAWK = "Accipiter cooperii"
ROWS = [(f"2025-05-01 06:00:{second:02}", TIT) for second in (0, 3, 9, 40)] + [("2025-05-02 18:30:00", HAWK)]
BOUTS = [("05-01 04:00:00", 12, TIT), ("05-01 04:00:40", 3, TIT), ("05-02 16:30:00", 3, HAWK)]


@pytest.fixture
def journal(tmp_path):
    with closing(imports.SharedJournal(tmp_path / "data")) as opened:
        yield opened


@pytest.fixture
def bring(journal, tmp_path):
    def run(source):
        if isinstance(source, bytes | str):
            (tmp_path / "table").write_bytes(source if isinstance(source, bytes) else source.encode())
            source = tmp_path / "table"
        return import_path(journal, source, Settings(time_zone="Europe/Berlin"), lambda _: None)

    return run


def stored(journal):
    return [
        (f"{datetime.fromtimestamp(one.started, UTC):%m-%d %H:%M:%S}", one.last_seen - one.started, one.species)
        for one in reading.find(journal, reading.VisitFilter(), 99)[::-1]
    ]


def test_both_of_birdnet_pis_files_give_the_same_bouts_once(bring, journal, tmp_path):
    report = bring(birds_db(tmp_path / "birds.db", [*ROWS[::-1], ("2025-05-01 07:00:00", "Human vocal")]))
    assert (report.format, report.added, report.left_out) == ("BirdNET-Pi", 3, 1)
    assert (bring(bird_db(ROWS[1:])).added, stored(journal)) == (0, BOUTS)
    assert bring(bird_db([*ROWS, ("2025-06-01 06:00:00", TIT)])).added == 1
    assert [one.visits for one in imports.listed(journal)] == [1, 3]


SAVED = {
    "no header": lambda text: text.partition("\n")[2],
    "power cut": lambda text: text.replace("\n", "\n\0\0\0", 2),
    "German Excel": lambda text: re.sub(r"(\d{4})-(..)-(..)", r"\3.\2.\1", text.replace(".", ",")).encode("cp1252"),
    "American Excel": lambda text: (
        "\ufeff" + re.sub(r"20(..)-0(.)-0(.)", r"\2/\3/\1", text).replace(";", ",").replace("18:30:00", "6:30 PM")
    ),
    "British Excel": lambda text: re.sub(r"(\d{4})-(..)-(..)", r'"\3/\2/\1"', f"sep=;\n{text};;;\n"),
    "Unicode text": lambda text: text.replace(";", "\t").replace("\n", "\r\n").encode("utf-16"),
    "other names": lambda text: text.replace(TIT, "Parus caeruleus").replace(HAWK, "Astur cooperii"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_table_gives_the_same_however_it_was_saved(bring, journal, how):
    assert (bring(SAVED[how](bird_db(ROWS))).problems, stored(journal)) == ([], BOUTS)


def test_the_hour_that_comes_twice_is_told_apart(bring, journal):
    bring(bird_db([(f"2025-10-26 {time}:00", TIT) for time in ("02:10", "02:50", "02:10", "02:55", "03:05")]))
    assert [time[6:11] for time, *_ in stored(journal)] == ["00:10", "00:50", "01:10", "01:55", "02:05"]


def test_unreadable_rows_are_listed_and_the_rest_is_kept(bring, journal):
    bad = [("2025-02-30 06:00:00", TIT), ("1970-01-01 01:00:09", TIT), ("2999-01-01 06:00:00", TIT)]
    report = bring(bird_db([*bad, ("2025-05-01 05:00:00", '"Avis nulla'), *ROWS]) + "2025-05-03;06:0")
    causes = ("2: .*not a date", "3: .*too long ago", "4: .*future", "5: .*not a known bird", "11: ")
    assert all(re.match(f"Row {cause}", line) for cause, line in zip(causes, report.problems, strict=True))
    assert stored(journal) == BOUTS


def test_a_file_that_cannot_be_read_says_why_and_adds_nothing(bring, journal, tmp_path):
    cut = birds_db(tmp_path / "cut.db", ROWS * 200).read_bytes()[:-9000]
    for source, cause in (
        (tmp_path / "none.db", "no such file"),
        (b"", "empty"),
        (b"PK\3\4\xff", "workbook"),
        (cut, "malformed"),
        (database(tmp_path / "other.db", things=("a", [])), "not a database of"),
        (tmp_path / "data", "no photo or video"),
        ("date,time,species\n3/4/2025,06:00,Pica pica", "day or month first"),
    ):
        assert cause in bring(source).error
    assert (stored(journal), imports.listed(journal)) == ([], [])


@pytest.mark.parametrize("layout", ["notes", "labels"])
def test_birdnet_go_with_its_users_verdicts(bring, journal, tmp_path, layout):
    rows, verdicts = [*ROWS, ("2025-05-03 06:00:00", HAWK)], [(4, "correct"), (5, "false_positive")]
    if layout == "notes":
        notes = [(n, *time.split(), name, "Blaumeise", 0.9) for n, (time, name) in enumerate(rows)]
        columns = "id, date, time, scientific_name, common_name, confidence"
        tables = {"notes": (columns, notes), "note_reviews": ("note_id, verified", verdicts)}
    else:
        times = (int(datetime.fromisoformat(f"{time}+02:00").timestamp()) for time, _ in rows)
        tables = {
            "detections": ("id, label_id, detected_at, confidence", [(n, n, at, 0.9) for n, at in enumerate(times)]),
            "labels": ("id, scientific_name", [(n, name) for n, (_, name) in enumerate(rows)]),
            "detection_reviews": ("detection_id, verified", verdicts),
        }
    report = bring(database(tmp_path / "birdnet.db", **tables))
    assert (report.format, report.left_out, stored(journal)) == ("BirdNET-Go", 1, BOUTS)
    assert [one.corrected for one in reading.find(journal, reading.VisitFilter(), 9)] == [True, False, False]


def test_whos_at_my_feeder(bring, journal, tmp_path):
    columns = "id, detection_time TIMESTAMP, score, display_name, frigate_event, camera_name"
    bring(database(tmp_path / "speciesid.db", detections=(columns, [(1, ROWS[0][0], 0.8, TIT, "1-a", "feeder")])))
    (visit,) = reading.find(journal, reading.VisitFilter(), 9)
    assert (visit.sense, visit.source, stored(journal)) == ("sight", "feeder (imported)", [(BOUTS[0][0], 0, TIT)])


@pytest.mark.usefixtures("default_models")
def test_a_trail_cameras_burst_is_one_visit_at_its_own_time(bring, journal, tmp_path):
    (card := tmp_path / "card").mkdir()
    photo, exif = Image.fromarray(sample_photo()), Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2025:05:01 06:00:00"
    photo.save(card / "IMG_1.JPG", exif=exif)
    for name in ("IMG_20250501_060002.jpg", "undated.jpg"):
        photo.save(card / name)
    with av.open(str(card / "empty.mp4"), "w") as video:
        video.metadata["creation_time"] = "2025-05-01T07:00:00Z"
        stream = video.add_stream("mpeg4", width=64, height=64)
        video.mux(stream.encode(av.VideoFrame.from_image(Image.new("RGB", (64, 64)))) + stream.encode())
    assert trail_cameras._time_of(card / "empty.mp4") == "2025-05-01T07:00:00.000000"  # with no zone, so local
    report = bring(card)
    assert report.left_out == 1
    assert report.problems == ["undated.jpg: neither it nor its name says when it was taken."]
    assert stored(journal) == [("05-01 04:00:00", 2, "Poecile atricapillus")]
