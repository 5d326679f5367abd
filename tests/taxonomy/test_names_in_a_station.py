import time
from dataclasses import replace

import pytest

from ornimetrics.core import bird_names
from ornimetrics.errors import SettingsError
from ornimetrics.settings_file.store import SettingsStore
from tests.support.process import eventually
from tests.support.scripted import FEEDER, TIT, bout, scripted_station, sighting

pytestmark = pytest.mark.usefixtures("default_models")
ROBIN, THRUSH, TURKEY = "Erithacus rubecula", "Turdus philomelos", "Meleagris gallopavo"
CAMBRIDGE = {"place": {"latitude": 52.2, "longitude": 0.12}}


def at_confidence(message, confidence):
    return replace(message, answer=replace(message.answer, confidence=confidence))


async def listed(station):
    return {one["species"] for one in (await station.get("species"))["species"]}


async def test_every_way_in_takes_the_same_names(tmp_path):
    visit = sighting(species=TIT, strong=True)
    async with scripted_station(tmp_path, FEEDER | CAMBRIDGE) as station:

        async def correct(name, status=201, **more):
            reply = await station.api("POST", "corrections", {"visits": [visit.id], "species": name} | more, status)
            return reply.get("error") or (await station.get(f"visits/{visit.id}"))["label"]

        assert (await station.get("names?q=starling"))["names"][0]["species"] == "Sturnus vulgaris"
        assert (await station.get("names?q=robbin"))["suggestions"][0]["species"] == ROBIN
        await station.emit(visit)

        assert "Did you mean Song Thrush?" in await correct("Song thrus", 400)
        assert "Song Thrush" in (await station.get("names/resolve?name=Song thrus"))["error"]
        assert "No bird is called" in await correct("Avis nova", 400)
        assert await listed(station) == {TIT}
        assert await correct("Grey squirrel") == "Squirrel"
        assert await correct("Collared dove", new_species=True) == "Eurasian Collared-Dove"
        assert "scientific name" in await correct("Blob", 400, new_species=True)
        assert await correct("avis  nova", new_species=True) == "Avis nova"
        assert await correct("robins") == "European Robin"
        assert len((await station.get("visits?species=robin"))["visits"]) == 1
        assert await correct("Avis nova") == "Avis nova"
        assert (await station.get("names/unlisted"))["unlisted"] == []

        assert (await station.api("POST", "test-visit", {"species": "robin"}, 201))["species"] == ROBIN
        rules = {"block": ["robin"], "min_confidence_for": {"Blue tit": 0.7, "avis nova": 0.9}}
        stored = (await station.api("PATCH", "settings", {"species": rules}))["settings"]["species"]
        assert stored == {"block": [ROBIN], "min_confidence_for": {TIT: 0.7, "Avis nova": 0.9}}
        for bad in ({"block": ["rat"]}, {"block": [5]}, {"min_confidence_for": [1]}, {"min_confidence": 80}):
            assert "species." in (await station.api("PATCH", "settings", {"species": bad}, 400))["error"]


def test_the_settings_file_takes_them_too(tmp_path):
    (tmp_path / "settings.yaml").write_text("species:\n  block: [Blue tits, Rotkehlchen]\n")
    assert SettingsStore(tmp_path / "settings.yaml").settings.species.block == {TIT, ROBIN}


def test_a_change_of_language_keeps_what_the_file_meant(tmp_path):
    path = tmp_path / "settings.yaml"
    path.write_text("# mine\nspecies:\n  block: [Blaumeisen]  # too many\n")
    store = SettingsStore(path, {"language": "de"})  # as Home Assistant's
    store.update({"name": "Garten"})
    assert "[Blaumeisen]  # too many" in path.read_text()
    with pytest.raises(SettingsError, match=r"block\[1\]: Kein Vogel heißt „Rotkelchen“\. Meinst du Rotkehlchen\?"):
        store.update({"species": {"block": ["Rotkelchen"]}})
    store.update({"language": "fr"})
    assert (SettingsStore(path).settings.species.block, path.read_text()[:6]) == ({TIT}, "# mine")


async def test_the_file_is_read_with_the_place_once_its_birds_are_known(tmp_path, monkeypatch):
    worker = bird_names.RANGE_WORKER
    monkeypatch.setattr(bird_names, "FIRST_RETRY", 0.1)
    monkeypatch.setattr(bird_names, "RANGE_WORKER", "tests.no_such_module:Worker")
    async with scripted_station(
        tmp_path, CAMBRIDGE | {"species": {"block": ["robin", "tit", "Song Thrush"]}}
    ) as station:
        core = station.core
        assert (core.settings.species.block, core.problems().get("settings")) == ({THRUSH}, None)
        assert "block[1]: It is not clear" in await eventually(lambda: core.problems().get("settings"))
        monkeypatch.setattr(bird_names, "RANGE_WORKER", worker)
        await eventually(lambda: core.settings.species.block == {ROBIN, THRUSH})
        problem = (await station.get("settings"))["problem"]
        assert problem.startswith("species.block[2]: It is not clear which bird 'tit' is. Did you mean Eurasian Blue")
        await station.api("PATCH", "settings", {"power": "saver"})
        assert "- robin\n  - tit" in (tmp_path / "settings.yaml").read_text()


async def test_invented_species_are_offered_a_merge(tmp_path):
    visits = [sighting(at=time.time() - 100 * ago) for ago in range(3)]
    async with scripted_station(tmp_path) as station:
        await station.emit(*visits)
        for visit, name in zip(visits, ("Song thrus", "Grey squirrel", "Avis nova"), strict=True):
            station.core.learning.correct([visit.id], "bird", name)  # as the first release did
        bird = await station.learns(visits[0])
        offers = (await station.get("names/unlisted"))["unlisted"]
        best = {one["species"]: [each["label"] for each in one["suggestions"]] for one in offers}
        assert (best["Song thrus"], best["Grey squirrel"]) == (["Song Thrush"], ["Squirrel"])
        assert (await station.get("names/resolve?name=Song thrus"))["kind"] is None
        assert len((await station.get("visits?species=Grey squirrel"))["visits"]) == 1

        await station.api("POST", "names/keep", {"species": "Avis nova"})
        await station.api("POST", "names/merge", {"species": "Grey squirrel", "into": "squirrel"}, 201)
        merged = await station.api("POST", "names/merge", {"species": "Song thrus", "into": THRUSH}, 201)
        await station.api("POST", "names/merge", {"species": THRUSH, "into": TIT}, 404)
        assert (await listed(station), await station.get("names/unlisted")) == ({THRUSH, "Avis nova"}, {"unlisted": []})
        assert (await station.get(f"individuals/{bird}"))["species"] == THRUSH
        await station.api("DELETE", f"corrections/{merged['id']}")
        assert await listed(station) == {"Song thrus", "Avis nova"}
        assert (await station.get(f"individuals/{bird}"))["species"] == "Song thrus"


async def test_a_guess_is_not_a_record(tmp_path):
    now = time.time()
    drip, robin = at_confidence(bout(TURKEY, now - 3), 0.42), at_confidence(bout(ROBIN, now - 2), 0.6)
    tit = at_confidence(sighting(species=TIT, strong=True, at=now - 1), 0.7)
    async with scripted_station(tmp_path, FEEDER | {"species": {"min_confidence_for": {TIT: 0.8}}}) as station:

        async def found(query):
            return [one["label"] for one in (await station.get(f"visits?{query}"))["visits"]]

        await station.emit(drip, robin, tit)
        today = await station.get("today")
        assert (today["seen"], today["heard"], await listed(station)) == (1, 1, {ROBIN})
        assert {event.data["species"] for event in station.events} == {ROBIN, None}
        assert drip.id not in {event.data["visit"] for event in station.events}
        assert b"Turkey" not in await station.get("exports/csv")
        assert (await found(""), await found("guesses=true")) == (["Bird", "European Robin"], ["Wild Turkey?"])
        assert (await found("min_confidence=0.7"), await found("max_confidence=0.6")) == (["Bird"], ["European Robin"])
        await station.get("visits?min_confidence=70", 400)

        reply = await station.api("POST", "corrections", {"visits": [drip.id, tit.id], "species": THRUSH}, 201)
        await station.api("DELETE", f"corrections/{reply['id']}")
        assert (await found("guesses=true"), await listed(station)) == (["Wild Turkey?"], {ROBIN})
        for guess in (drip, tit):
            assert (await station.get(f"visits/{guess.id}"))["guess"]["species"] == guess.answer.species
            await station.api("POST", f"visits/{guess.id}/confirm")
        assert (await found("guesses=true"), await listed(station)) == ([], {ROBIN, TURKEY, TIT})
        assert await found("min_confidence=1") == ["Eurasian Blue Tit", "Wild Turkey"]
        assert {event.data["species"] for event in station.events if event.entity == "first_species"} > {TURKEY, TIT}
        await station.api("DELETE", f"corrections/{(await station.get(f'visits/{drip.id}'))['correction']}")
        assert (await found("guesses=true"), await listed(station)) == (["Wild Turkey?"], {ROBIN, TIT})
