import json

import yaml

from ornimetrics import __version__
from ornimetrics.kinds import Kind
from scripts.integration_strings import generated
from tests.support.home_assistant import INTEGRATION
from tests.support.process import ROOT


def test_strings_and_icons_are_current():
    stale = [path.name for path, content in generated().items() if path.read_text("utf-8") != content]
    assert not stale, "run: scripts/dev python -m scripts.integration_strings"


def test_the_integration_has_the_stations_version():
    assert json.loads((INTEGRATION / "manifest.json").read_text())["version"] == __version__


def test_every_action_and_field_has_words():
    actions = yaml.safe_load((INTEGRATION / "services.yaml").read_text())
    words = json.loads((INTEGRATION / "translations/en.json").read_text())["services"]
    assert {key: set(actions[key]["fields"]) for key in actions} == {key: set(words[key]["fields"]) for key in words}
    assert json.loads((INTEGRATION / "icons.json").read_text())["services"].keys() == actions.keys()
    assert sorted(actions["get_visits"]["fields"]["kind"]["selector"]["select"]["options"]) == sorted(Kind)


def test_blueprints_offer_every_animal():
    for name in ("rodent_alert", "deterrent"):
        text = (ROOT / f"blueprints/automation/ornimetrics/{name}.yaml").read_text()
        kinds = yaml.load(text, yaml.BaseLoader)["blueprint"]["input"]["kinds"]
        assert set(kinds["selector"]["select"]["options"]) == set(Kind) - {Kind.BIRD, Kind.PERSON, Kind.ANIMAL}
