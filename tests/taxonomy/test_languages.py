import json
import threading
import time
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ornimetrics.inference import loader
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import is_intact, locate
from ornimetrics.kinds import Kind
from ornimetrics.settings.languages import LANGUAGES, language_at_home
from ornimetrics.settings_file.store import SettingsStore
from ornimetrics.taxonomy import names
from tests.support.process import eventually
from tests.support.scripted import FEEDER, TIT, scripted_station, sighting

pytestmark = pytest.mark.usefixtures("default_models")


@pytest.mark.parametrize(
    ("tag", "country", "code"),
    [
        *[("en", "US", "en"), ("en", None, "en"), ("en", "IE", "en_uk"), ("en-GB", "US", "en_uk"), ("de", "GB", "de")],
        *[("pt", "BR", "pt_BR"), ("pt", None, "pt_PT"), ("pt-BR", "PT", "pt_BR"), ("nb", "NO", "no")],
        *[("id", "ID", "in"), ("zh-Hans", None, "zh"), ("es-419", "MX", "es"), ("cy", "GB", "en_uk")],
    ],
)
def test_home_assistants_codes(tag, country, code):
    assert language_at_home(tag, country) == code


def test_every_language_has_its_pinned_list():
    files = choose("names", {}).files
    assert {*files, "en"} == set(LANGUAGES)
    assert all(is_intact(file, locate(file)) for file in files.values())


def test_norwegian_needs_no_quotes(tmp_path):
    (tmp_path / "settings.yaml").write_text("language: no\n")
    store = SettingsStore(tmp_path / "settings.yaml")
    store.update({"name": "Hagen"})
    assert store.settings.language == "no"


async def test_a_new_station_takes_the_homes_language(tmp_path):
    async with scripted_station(tmp_path) as station:
        await station.emit(sighting(species=TIT, strong=True, at=time.time() - 1), sighting(Kind.SQUIRREL))
        await station.api("PUT", "home", {"language": "de", "country": None})
        await station.shows("station", "last_species", "Blaumeise")
        squirrel, tit = (await station.get("visits"))["visits"]
        assert (squirrel["label"], squirrel["local_name"]) == ("Eichhörnchen", None)
        names = [tit[key] for key in ("species", "common_name", "local_name", "label")]
        assert names == [TIT, "Eurasian Blue Tit", "Blaumeise", "Blaumeise"]
        assert "eines von af, ar" in (await station.api("PATCH", "settings", {"language": "xx"}, 400))["error"]
    async with scripted_station(tmp_path) as station:
        assert (await station.get("info"))["language"] == "de"


async def test_an_existing_station_stays_in_english_until_its_user_chooses(tmp_path):
    (tmp_path / "identity.json").write_text(json.dumps({"id": "0ld", "token": "t", "owner": "mqtt", "home": {}}))
    async with scripted_station(tmp_path) as station:
        await station.api("PUT", "home", {"language": "de", "country": "DE"})
        assert (await station.get("info"))["language"] == "en"
        await station.api("PATCH", "settings", {"language": "pt-br"})
        assert (await station.get("info"))["language"] == "pt_BR"


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The lists are only on a server, in this folder. Yields it."""
    folder, files = tmp_path / "published", choose("names", {}).files
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for language, file in files.items():
            (folder / language).symlink_to(locate(file))
            url = f"http://127.0.0.1:{server.server_port}/{language}"
            monkeypatch.setitem(files, language, replace(file, name=f"{language}.txt", url=url))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        names.forget()
        yield folder
        server.shutdown()
    monkeypatch.undo()
    names.forget()


async def test_birds_have_english_names_until_their_list_comes(tmp_path, published, monkeypatch):
    monkeypatch.setattr(loader, "FIRST_RETRY", 0.1)
    (published / "de").rename(published / "away")
    async with scripted_station(tmp_path, FEEDER | {"language": "de"}) as station:
        await station.emit(sighting(species=TIT, strong=True))
        problem = await eventually(lambda: station.core.problems().get("bird_names"))
        assert problem.endswith("der Server antwortete mit 404. Die Vögel tragen ihre englischen Namen.")
        assert await station.value("station", "last_species") == "Eurasian Blue Tit"
        (published / "away").rename(published / "de")
        await station.shows("station", "last_species", "Blaumeise")
        assert "bird_names" not in station.core.problems()


async def test_a_settings_file_may_name_birds_before_their_list_has_come(tmp_path, published):
    async with scripted_station(tmp_path, {"language": "de", "species": {"block": ["Blaumeisen"]}}) as station:
        await eventually(lambda: station.core.settings.species.block == {TIT})
