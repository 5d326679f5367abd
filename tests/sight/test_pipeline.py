import io
from dataclasses import replace
from unittest.mock import patch

import av
import cv2
import numpy as np
import pytest

from ornimetrics.capture.decoding import PacketRing
from ornimetrics.capture.sample import paste
from ornimetrics.inference.runtimes import OnnxNetwork
from ornimetrics.kinds import DEFAULT_INTRUDERS, Kind
from ornimetrics.messages.sight import CameraMoved, CapturedWindow, Clip, Motionless, Phase, Sighting
from ornimetrics.settings.model import Power
from ornimetrics.sight import policy
from ornimetrics.sight.imaging import from_jpeg
from ornimetrics.sight.live.trial import first_still
from tests.sight.footage import Replay, chickadee, clip_size, film, lawn, packets, perching, rat, without

CHICKADEE = "Poecile atricapillus"
LEFT_HALF = ((0, 0), (0.5, 0), (0.5, 1), (0, 1))


def counting(owner, name):
    return patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))


@pytest.fixture(scope="module")
def one_bird(tmp_path_factory):
    return film(tmp_path_factory.mktemp("footage") / "bird.mp4", 18, perching(chickadee(), 5, 11, (180, 200)))


@pytest.fixture(scope="module")
def cat(shared_data):
    photo = cv2.imread(str(shared_data / "visitors/cat/animals90-000.jpg"), cv2.IMREAD_COLOR_RGB)
    return cv2.resize(np.dstack([photo, np.full(photo.shape[:2], 255, np.uint8)]), (170, 180))


def test_a_visit_sends_each_phase_once_with_its_pictures_and_a_clip(models, one_bird):
    replay = Replay(models, one_bird)
    arrived, identified, ended = replay.of(Sighting)
    assert [arrived.phase, identified.phase, ended.phase] == [Phase.ARRIVED, Phase.IDENTIFIED, Phase.ENDED]
    assert arrived.id == ended.id
    assert (identified.answer.species, ended.answer.species) == (CHICKADEE, CHICKADEE)
    assert (ended.started, ended.last_seen) == pytest.approx((5, 11), abs=0.5)
    assert arrived.last_seen - arrived.started < 1
    assert (arrived.frame, from_jpeg(ended.frame).shape) == (None, (360, 640, 3))
    assert arrived.picture
    assert 2 <= len(ended.crops) <= 5
    assert all(crop.features.shape == (1280,) and crop.quality > 0.5 and not crop.infrared for crop in ended.crops)
    assert all(abs(point.x - 180 / 640) < 0.1 for point in ended.path)
    (clip,) = replay.of(Clip)
    with av.open(io.BytesIO(clip.mp4)) as video:
        assert not video.streams.audio
        frames = [frame.to_ndarray(format="gray")[150:250, 120:240] for frame in video.decode(video=0)]
    assert frames[0].std() < 20 < frames[len(frames) // 2].std(), "it starts before the arrival"


def test_no_network_runs_on_a_still_scene(models, tmp_path):
    calls = []
    for seconds in (1, 30):
        with counting(OnnxNetwork, "run") as networks:
            assert Replay(models, film(tmp_path / "still.mp4", seconds)).messages == []
        calls.append(networks.call_count)
    assert calls[0] == calls[1], "only the first frame is looked at"


def test_two_birds_at_once_are_two_visits(models, tmp_path):
    birds = perching(chickadee(), 2, 12, (130, 120)), perching(chickadee()[:, ::-1], 5, 9, (480, 250))
    first, second = Replay(models, film(tmp_path / "two.mp4", 17, *birds)).visits
    assert (first.started, first.last_seen, second.started, second.last_seen) == pytest.approx((2, 12, 5, 9), abs=0.6)


def test_a_hop_or_a_moment_out_of_sight_is_the_same_visit(models, tmp_path):
    perches = perching(chickadee(), 0, 4, (130, 120)), perching(chickadee(), 6, 10, (460, 250))
    (visit,) = Replay(models, film(tmp_path / "hop.mp4", 15, *perches)).visits
    assert (visit.started, visit.last_seen) == pytest.approx((0, 10), abs=0.6)


@pytest.mark.parametrize("usurper", ["cardinal", "cat"])
def test_an_animal_that_takes_anothers_place_gets_its_own_visit(models, tmp_path, shared_data, cat, usurper):
    photo = cv2.imread(str(min((shared_data / "birds/Cardinalis_cardinalis").iterdir())), cv2.IMREAD_COLOR_RGB)
    cardinal = cv2.resize(cv2.cvtColor(photo, cv2.COLOR_RGB2RGBA), (150, 150))
    actors = (
        perching(chickadee(), 3, 12, (300, 200)),
        perching(cat if usurper == "cat" else cardinal, 12, 20, (300, 200)),
    )
    visits = Replay(models, film(tmp_path / "swap.mp4", 20, *actors)).visits
    second = "cat" if usurper == "cat" else "Cardinalis cardinalis"
    assert [visit.answer.species or visit.answer.kind for visit in visits] == [CHICKADEE, second]


def test_a_bird_that_sits_still_is_not_lost(models, tmp_path):
    def dusk(frame, at):
        cv2.convertScaleAbs(frame, frame, 1 - at / 700)

    bird = perching(chickadee(), 3, 200, (300, 200), fidgets=False)
    replay = Replay(models, film(tmp_path / "still.mp4", 206, bird, dusk, rate=2))
    (visit,) = replay.visits
    assert visit.last_seen == pytest.approx(200, abs=1)
    assert visit.longest_still > 180
    assert replay.of(Motionless)[-1].seconds > 180


def test_a_bird_that_is_there_from_the_first_frame_is_found(models, tmp_path):
    (visit,) = Replay(
        models, film(tmp_path / "there.mp4", 5, perching(chickadee(), 0, 9, (300, 200), fidgets=False))
    ).visits
    assert (visit.answer.species, visit.started) == (CHICKADEE, 0)


def test_an_ornament_fools_it_once(models, tmp_path, monkeypatch):
    monkeypatch.setattr(policy, "STATIC_SECONDS", 6)
    ornament = film(tmp_path / "ornament.mp4", 20, perching(chickadee(), 0, 99, (300, 200), fidgets=False))
    replay = Replay(models, ornament, data=tmp_path)
    (visit,) = replay.visits
    assert visit.last_seen < 7
    assert replay.of(Motionless) == []
    assert Replay(models, ornament, data=tmp_path).visits == []
    living = film(tmp_path / "living.mp4", 8, perching(chickadee(), 3, 99, (300, 200)))
    assert len(Replay(models, living, data=tmp_path).visits) == 1, "a real bird on that spot still counts"


def test_only_what_has_moved_raises_an_alert(models, tmp_path, cat):
    def flicker(frame, at):
        cv2.convertScaleAbs(frame, frame, 0.6 if int(at) % 4 == 3 else 1)

    statue = film(tmp_path / "statue.mp4", 12, perching(cat, 0, 99, (300, 200), fidgets=False), flicker)
    assert Replay(models, statue).visits == []
    (visit,) = Replay(models, film(tmp_path / "cat.mp4", 12, perching(cat, 3, 99, (300, 200)))).visits
    assert visit.answer.kind is Kind.CAT in DEFAULT_INTRUDERS


def test_an_intruder_that_stays_still_does_not_alert_for_ever(models, tmp_path, cat, monkeypatch):
    monkeypatch.setattr(policy, "STILL_MAMMAL_SECONDS", 10)
    (visit,) = Replay(models, film(tmp_path / "bag.mp4", 60, perching(cat, 3, 99, (300, 200), fidgets=False))).visits
    assert visit.last_seen < 15


def test_zones_and_masks(models, one_bird):
    right_half = tuple((x + 0.5, y) for x, y in LEFT_HALF)
    assert len(Replay(models, one_bird, camera={"zones": (LEFT_HALF,), "masks": (right_half,)}).visits) == 1
    assert Replay(models, one_bird, camera={"zones": (right_half,)}).visits == []
    assert Replay(models, one_bird, camera={"masks": (LEFT_HALF,)}).visits == []


def test_a_visit_ends_when_its_animal_leaves_the_zone(models, tmp_path):
    def walks(frame, at):
        if at >= 1:
            paste(frame, chickadee(120), (min(100 + 60 * at, 500), 200))

    (visit,) = Replay(models, film(tmp_path / "walk.mp4", 12, walks), camera={"zones": (LEFT_HALF,)}).visits
    assert visit.last_seen < 4.5


def test_saver_mode_decodes_all_of_a_stream_whose_key_frames_are_far_apart(models, tmp_path):
    footage = film(tmp_path / "smart.mp4", 24, perching(chickadee(), 17, 21, (300, 200)), options={"g": "75"})
    assert len(Replay(models, footage, power=Power.SAVER).visits) == 1


def test_the_main_stream_sleeps_while_the_substream_is_watched(models, tmp_path):
    bird, view = perching(chickadee(220), 12, 17, (900, 500)), lawn((1920, 1080))
    main = film(tmp_path / "main.mp4", 23, bird, view=view, options={"bf": "2"})
    substream = film(tmp_path / "sub.mp4", 23, bird, view=view, size=(640, 360))
    with counting(PacketRing, "frame_at") as wakes:
        (visit,) = Replay(models, main, substream).visits
    assert visit.answer.species == CHICKADEE
    assert visit.crops[0].pixels > 180
    assert from_jpeg(visit.frame).shape == (1080, 1920, 3)
    assert all(call.args[1] == 0 or 10 <= call.args[1] < 19 for call in wakes.call_args_list), "the clip starts at 10"


def test_streams_that_drop_out_or_jump_back(models, tmp_path):
    bird, view = perching(chickadee(220), 8, 26, (900, 500)), lawn((1920, 1080))
    main = packets(film(tmp_path / "main.mp4", 32, bird, view=view))
    substream = packets(film(tmp_path / "sub.mp4", 32, bird, view=view, size=(640, 360)))
    assert len(Replay(models, main, [packet for packet in substream if not 12 <= packet.at < 20]).visits) == 1

    replay = Replay(models, [packet for packet in main if packet.at < 4], substream)
    assert (len(replay.visits), clip_size(replay)) == (1, (640, 360)), "the substream's, not one of another time"

    ahead = ([replace(one, at=one.at + 3600 * (one.at < 4)) for one in stream] for stream in (main, substream))
    assert [visit.answer.species for visit in Replay(models, *ahead).visits] == [CHICKADEE]


def test_a_camera_with_intra_refresh_works_in_saver_mode_too(models, tmp_path):
    bird = perching(chickadee(), 5, 11, (180, 200))
    footage = film(tmp_path / "refresh.ts", 12, bird, options={"intra-refresh": "1"})
    assert len(Replay(models, footage, power=Power.SAVER).visits) == 1
    assert first_still(str(footage)).width == 640


def test_a_one_second_visit_between_key_frames_is_found_unless_in_saver_mode(models, tmp_path, one_bird):
    brief = film(tmp_path / "brief.mp4", 12, perching(chickadee(), 4.5, 5.5, (300, 200)), rate=15)
    assert len(Replay(models, brief).visits) == 1
    assert Replay(models, brief, power=Power.SAVER).visits == []
    assert [visit.answer.species for visit in Replay(models, one_bird, power=Power.SAVER).visits] == [CHICKADEE]


def test_the_backbone_alone_still_finds_visitors(models, one_bird):
    alone = without(models, detectors=True, species=True, second_opinion=True)
    replay = Replay(alone, one_bird)
    (visit,) = replay.visits
    assert visit.answer.kind is Kind.BIRD
    assert visit.picture
    assert (visit.frame, replay.of(Clip)[0].mp4) == (None, None), "neither could be checked for people"


@pytest.mark.parametrize("name", ["tube-feeder", "window-04"])
def test_the_backbone_alone_finds_birds_in_real_clips(models, shared_data, name):
    alone = without(models, detectors=True, species=True, second_opinion=True)
    assert {visit.answer.kind for visit in Replay(alone, shared_data / f"clips/{name}.mp4").visits} == {Kind.BIRD}


def test_capture_mode_keeps_the_detectors_windows(models, one_bird):
    assert Replay(models, one_bird).of(CapturedWindow) == []
    replay = Replay(models, one_bird, capture_mode=True)
    assert {visit for window in replay.of(CapturedWindow) for visit, _ in window.animals} == {replay.visits[0].id}


def test_a_turned_camera_is_noticed_and_raises_nothing(models, tmp_path):
    other = lawn(seed=5)

    def turn(frame, at):
        if at > 30:
            frame[:] = other

    replay = Replay(models, film(tmp_path / "turned.mp4", 130, turn, rate=2))
    assert [type(each) for each in replay.messages] == [CameraMoved]


def test_a_rodent_of_forty_pixels_is_found_in_full_hd(models, tmp_path, shared_data):
    actor, view = perching(rat(40), 3, 9, (1200, 700)), lawn((1920, 1080)) + 60
    main = film(tmp_path / "main.mp4", 10, actor, view=view)
    (visit,) = Replay(models, main, film(tmp_path / "sub.mp4", 10, actor, view=view, size=(640, 360))).visits
    assert visit.answer.kind in {Kind.RODENT, Kind.ANIMAL}
