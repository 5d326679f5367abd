import json
import time

import pytest

from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import is_intact, locate
from ornimetrics.kinds import Kind
from ornimetrics.settings.languages import LANGUAGES, language_at_home
from ornimetrics.settings_file.store import SettingsStore
from tests.support.scripted import TIT, scripted_station, sighting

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
        assert "expected one of af, ar" in (await station.api("PATCH", "settings", {"language": "xx"}, 400))["error"]
    async with scripted_station(tmp_path) as station:
        assert (await station.get("info"))["language"] == "de"


async def test_an_existing_station_stays_in_english_until_its_user_chooses(tmp_path):
    (tmp_path / "identity.json").write_text(json.dumps({"id": "0ld", "token": "t", "owner": "mqtt", "home": {}}))
    async with scripted_station(tmp_path) as station:
        await station.api("PUT", "home", {"language": "de", "country": "DE"})
        assert (await station.get("info"))["language"] == "en"
        await station.api("PATCH", "settings", {"language": "pt-br"})
        assert (await station.get("info"))["language"] == "pt_BR"
