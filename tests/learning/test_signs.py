from dataclasses import replace

import numpy as np

from ornimetrics.learning import signs
from ornimetrics.messages.sense import ModelStatus
from ornimetrics.messages.sight import CameraMoved, Encoded
from tests.learning.fixtures import CARDINAL, SPARROW, visit_by
from tests.support.scripted import FEEDER, TIT, scripted_station

NOON = 1_800_014_400
READY = ModelStatus("second_opinion", "siglip", "ready", 1.0)


def embedding(**wanted):
    """One that has these scores, and -5 for the other signs."""
    directions = signs._directions()
    rows = np.array(list(directions.values()))
    scores = np.array([wanted.get(sign, -5) for sign in directions]) - rows[:, -1]
    return Encoded((np.linalg.pinv(rows[:, :-1]) @ scores)[None], "second_opinion")


LOOKS = {b"well": embedding(), b"puffy": embedding(fluffed=3.5), b"fluffed": embedding(fluffed=5)}
LOOKS[b"lying"] = embedding(lying=8)


async def see(station, species, *looks, day=0):
    """Returns the reason of its alert, and why it waits for review."""
    await station.core.sight.ask(("set", "encoded", LOOKS))
    crops = [visit_by(species, np.ones(1280), NOON, jpeg=look).crops[0] for look in looks]
    visit = visit_by(species, np.ones(1280), NOON + day * 86400, strong=True)
    await station.emit(replace(visit, crops=tuple(crops)))
    await station.learns(visit)
    alerts = [one.data for one in station.events if one.entity == "welfare_alert" and one.data["visit"] == visit.id]
    assert all(alert["individual"] for alert in alerts)
    return alerts[0]["reason"] if alerts else None, (await station.get(f"visits/{visit.id}"))["review"]


async def test_the_first_visit_can_be_flagged_with_what_was_seen_and_its_returns_are_not(tmp_path):
    async with scripted_station(tmp_path) as station:
        await station.emit(READY)
        assert await see(station, TIT, b"fluffed") == ("It looks fluffed up.", "welfare")
        assert await see(station, TIT, b"fluffed") == (None, "welfare")
        assert await see(station, "Sitta europaea", b"lying") == (None, None)
        assert await see(station, SPARROW, b"lying", b"lying") == (
            "It seems to be lying on its side or back.",
            "welfare",
        )


async def test_a_doubt_goes_to_review_and_a_camera_that_scores_high_raises_its_limits(tmp_path):
    async with scripted_station(tmp_path) as station:
        await station.emit(READY)
        assert await see(station, TIT, b"puffy") == (None, "welfare")
        for _ in range(2):
            assert await see(station, TIT, b"fluffed", b"well") == (None, "welfare")
        assert await see(station, SPARROW, b"fluffed") == (None, None)
        await station.emit(CameraMoved("feeder", NOON))
        assert await see(station, CARDINAL, b"fluffed") == ("It looks fluffed up.", "welfare")


def test_a_camera_that_scores_high_flags_no_more_of_its_healthy_birds():
    scores = np.random.default_rng(0).normal(1, 2, 1200)
    birds = [{"fluffed": score, "lying": -5, "unwell": -5} for score in scores]
    assert max(signs.strongest(bird, TIT, birds[: signs.MAX_USUAL])[1] for bird in birds[signs.MAX_USUAL :]) < 1


async def test_with_the_second_opinion_off_the_baseline_still_grows(tmp_path):
    async with scripted_station(tmp_path, FEEDER | {"models": {"second_opinion": "off"}}) as station:
        await station.emit(ModelStatus("second_opinion", "off", "ready", 1.0))
        assert await see(station, TIT, b"fluffed") == (None, None)
        assert await station.value("feeder", "welfare_baseline") == "learning, 1 of 200 visits"
