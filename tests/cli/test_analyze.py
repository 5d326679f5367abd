import json
import shutil
import subprocess
import sys
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from tests.sight.footage import chickadee, film, lawn, packets, perching, sample_photo

CHICKADEE = "Poecile atricapillus"
ITHACA = ("--lat", 42.44, "--lon", -76.5)


def run(*arguments, **options):
    command = [sys.executable, "-m", "ornimetrics", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=240, **options)


def analyze(*arguments):
    result = run("analyze", "--json", *arguments)
    assert (result.returncode, result.stderr) == (0, "")
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_blue_tit_is_named_and_the_empty_clips_give_nothing(shared_data):
    clip = shared_data / "clips/tube-feeder.mp4"
    visits = analyze(clip, *(shared_data / "clips").glob("empty-*"), "--lat", 52.2, "--lon", 0.12)
    assert {(one["source"], one["sense"], one["kind"], one["species"], one["common_name"]) for one in visits} == {
        (str(clip), "sight", "bird", "Cyanistes caeruleus", "Eurasian Blue Tit")
    }
    for visit in visits:
        assert 0 <= visit["start"] <= visit["end"] <= 6
        assert len(visit["candidates"]) == 3
        assert visit["candidates"][0] == {"species": "Cyanistes caeruleus", "confidence": visit["confidence"]}


def test_explain_says_why_each_track_is_a_visit_or_not(tmp_path):
    leaf = np.dstack(
        [np.random.default_rng(0).integers(0, 80, (50, 50, 3), np.uint8), np.full((50, 50), 255, np.uint8)]
    )
    clip = film(tmp_path / "clip.mp4", 8, perching(chickadee(), 1, 5, (150, 200)), perching(leaf, 3, 8, (500, 100)))
    records = analyze(clip, "--explain", *ITHACA)
    assert [record["species"] for record in records if "track" not in record] == [CHICKADEE]
    tracks = [record["track"] for record in records if "track" in record]
    (bird,) = (track for track in tracks if track["visit"])
    assert bird["crops"][0]["backbone"]["bird"] > 0.5
    assert any(track["ending"] == "nothing" and track["crops"] and track["box"][0] > 0.6 for track in tracks)
    text = run("analyze", clip, "--explain", *ITHACA).stdout
    assert "a visit, as Black-capped Chickadee" in text
    assert "no visit. Its crops showed no animal." in text


def test_each_bad_file_gets_one_line_and_the_others_are_still_done(tmp_path):
    Image.fromarray(sample_photo()).save(tmp_path / "good [bold].jpg")
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "corrupt.mp4").write_bytes(b"not a video" * 99)
    (tmp_path / "half.jpg").write_bytes((tmp_path / "good [bold].jpg").read_bytes()[:4000])
    (tmp_path / "nothing").mkdir()
    Image.new("1", (16000, 16000)).save(tmp_path / "huge.png")
    causes = {
        "nothing": "holds no photos",
        "rtsp://admin:***@127.0.0.1/x": "give a camera",
        "missing.mp4": "no such file",
        "empty.mp4": "is empty",
        "corrupt.mp4": "damaged",
        "half.jpg": "cut short",
        "huge.png": "megapixels",
    }
    result = run(
        "analyze", *(name.replace("***", "secret") for name in causes), "good [bold].jpg", *ITHACA, cwd=tmp_path
    )
    assert result.returncode == 1
    for line, (name, cause) in zip(result.stderr.splitlines(), causes.items(), strict=True):
        assert line.startswith(name)
        assert cause in line
    assert "good [bold].jpg" in result.stdout
    assert "Black-capped Chickadee" in result.stdout


def test_photos_as_phones_and_trail_cameras_save_them(tmp_path):
    import pillow_heif  # noqa: PLC0415

    pillow_heif.register_heif_opener()
    photo = Image.fromarray(sample_photo())
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    savers = {
        "clean.jpg": photo.save,
        "Mésange à tête noire 1.JPG": photo.save,
        "turned.jpeg": lambda path: photo.rotate(90, expand=True).save(path, exif=exif),
        "phone.HEIC": photo.save,
        "web.webp": photo.save,
        "alpha.png": photo.convert("RGBA").save,
        "print.jpg": photo.convert("CMYK").save,
        "bad profile.jpg": lambda path: photo.convert("CMYK").save(path, icc_profile=b"damaged"),
        "colour16.png": lambda path: cv2.imwrite(str(path), sample_photo()[..., ::-1].astype(np.uint16) * 257),
        "grey.jpg": photo.convert("L").save,
        "grey16.tiff": Image.fromarray(np.asarray(photo.convert("L"), np.uint16) * 257).save,
        "large.jpg": photo.resize((8192, 5488)).save,
    }
    for name, save in savers.items():
        save(tmp_path / name)
    (tmp_path / "._clean.jpg").write_bytes(b"\0\5\26\7")
    (tmp_path / "notes.txt").write_text("A stray file.")
    found = analyze(tmp_path, *ITHACA)
    assert sorted((one["source"], one["species"]) for one in found) == sorted(
        (str(tmp_path / name), CHICKADEE) for name in savers
    )


def test_video_that_is_turned_uneven_cut_short_or_in_another_codec(tmp_path):
    bird = perching(chickadee(), 2, 6, (300, 200))
    clean = film(tmp_path / "clean.mp4", 12, bird)
    film(tmp_path / "hevc.mkv", 12, bird, codec="libx265", options={"x265-params": "log-level=none"})
    film(tmp_path / "mjpeg.AVI", 12, bird, codec="mjpeg", options={"qmax": "3"})
    whole = film(tmp_path / "cut.ts", 12, bird).read_bytes()
    (tmp_path / "cut.ts").write_bytes(whole[: len(whole) * 3 // 4 + 77])
    for name, turned in (("turned.mov", True), ("uneven.mp4", False)):
        with av.open(str(clean)) as source, av.open(str(tmp_path / name), "w") as output:
            stream = output.add_stream("libx264", 5, {"crf": "18", "preset": "ultrafast"})
            stream.width, stream.height = (360, 640) if turned else (640, 360)
            if turned:
                stream.set_display_rotation(-90)
            for index, frame in enumerate(source.decode(video=0)):
                if turned or index % 7 not in {1, 2, 5}:
                    pixels = np.ascontiguousarray(np.rot90(frame.to_ndarray(format="rgb24"), int(turned)))
                    again = av.VideoFrame.from_ndarray(pixels, "rgb24")
                    again.pts, again.time_base = index, Fraction(1, 5)
                    output.mux(stream.encode(again))
            output.mux(stream.encode())
    assert packets(tmp_path / "turned.mov")[0].format.quarter_turns == 3
    visits = analyze(tmp_path, *ITHACA)
    assert sorted(visit["source"] for visit in visits) == sorted(map(str, tmp_path.iterdir()))
    for visit in visits:
        assert visit["species"] == CHICKADEE
        assert (visit["start"], visit["end"]) == pytest.approx((2, 6), abs=0.7)
        assert visit["box"] == pytest.approx(visits[0]["box"], abs=0.05)


def test_recordings_that_were_joined_give_all_their_visits(tmp_path):
    part = film(tmp_path / "part.ts", 12, perching(chickadee(), 2, 5, (300, 200))).read_bytes()
    (tmp_path / "joined.ts").write_bytes(part * 2)
    assert [round(visit["start"]) for visit in analyze(tmp_path / "joined.ts")] == [2, 14]


def test_a_burst_gives_an_animal_for_each_photo_that_shows_it(tmp_path):
    for second in range(12):
        photo = lawn()
        perching(chickadee(110), 3, 7, (100 + 60 * second, 200))(photo, second)
        Image.fromarray(photo).save(tmp_path / f"IMG_{second}.JPG")
    found = analyze(tmp_path)
    assert [(one["source"], one["kind"]) for one in found] == [(f"{tmp_path}/IMG_{n}.JPG", "bird") for n in range(3, 7)]


def test_evaluate_scores_a_users_own_folders_and_shows_the_mistakes(shared_data, tmp_path):
    for folder, photo in {
        "Black-capped Chickadee": None,
        "Northern Cardinal": None,
        "rats": "visitors/rodent/rats-001.jpg",
        "empty": "empty/clouds/000.jpg",
    }.items():
        (tmp_path / "mine" / folder).mkdir(parents=True)
        if photo:
            shutil.copy(shared_data / photo, tmp_path / "mine" / folder)
        else:
            Image.fromarray(sample_photo()).save(tmp_path / "mine" / folder / "bird.jpg")
    result = run("evaluate", "mine", *ITHACA, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    report = (tmp_path / "ornimetrics-report/report.md").read_text()
    assert "| All | 3 | 100.0% | 100.0% | 3 | 0 |  | 50.0% | 50.0% |" in report
    assert "0 of 1 empty files gave a visit" in report
    assert [path.name for path in (tmp_path / "ornimetrics-report").glob("*.jpg")] == ["wrong-species.jpg"]
