"""The station's own words: each language's file has them all, and they reach the user."""

import ast
import json
import re
from collections import Counter

import pytest

from ornimetrics import words
from ornimetrics.entities.definitions import ENTITIES
from ornimetrics.inference.manifest import all_models, choose
from ornimetrics.inference.store import locate
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import CameraReport, Motionless, Phase
from ornimetrics.settings.languages import LANGUAGES
from ornimetrics.settings.model import Settings
from ornimetrics.taxonomy.groups import english_group
from ornimetrics.taxonomy.other_animals import ALSO_CALLED
from ornimetrics.words import translate
from tests.support.scripted import FEEDER, TIT, scripted_station, sighting

PACKAGE = words.FOLDER.parent
FILES = sorted(path.stem for path in words.FOLDER.glob("*.json"))
PART = re.compile(r"\{\w*\}")
SENTENCE, CLAUSE = re.compile(r" ?[A-Z{].*(\.|\}\?)( \{\})?$"), re.compile("[a-z]+ [a-z]+ ")
IN_ENGLISH = (
    *("cli/", "evaluation/", "history/", "learning/", "station.py", "core/data_folder.py"),  # the command line's
    *("journal/backup.py", "journal/database.py", "journal/read_only.py", "journal/foreign.py", "journal/exports/"),
    *("inference/custom_models.py", "inference/labels.py", "sight/networks/", "sound/birdnet.py", "sound/perch.py"),
    *("web/routes/pushes.py", "entities/state_store.py"),  # for those who write manifests and programs
)
WITH_CLAUSES = ("capture/", "mqtt/client.py", "settings_file/", "sight/live/trial.py")  # that others make sentences of


def texts_in(path):
    """Its strings, with {} for what varies. Docstrings and what is only logged are left out."""
    tree, skipped = ast.parse(path.read_text()), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            skipped.add(node.value)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).startswith("_LOGGER"):
            skipped |= set(ast.walk(node))
        elif isinstance(node, ast.JoinedStr) and node not in skipped:
            skipped |= set(node.values)
            yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in skipped:
            yield node.value


def sentences():
    found = [text for spec in all_models().values() for text in (spec.without, spec.offer) if text]
    for path in PACKAGE.rglob("*.py"):
        if not (name := path.relative_to(PACKAGE).as_posix()).startswith(IN_ENGLISH):
            clauses = name.startswith(WITH_CLAUSES)
            found += [
                text.strip() for text in texts_in(path) if SENTENCE.match(text) or (clauses and CLAUSE.match(text))
            ]
    split = {
        re.sub(r"^\{\} (?=[A-Z])", "", PART.sub("{}", one)) for text in found for one in words.SENTENCE_END.split(text)
    }
    return {one.removeprefix("{}: ").removesuffix(".") for one in split if re.search("[a-z]{2}", one)}


def names_to_translate():
    labels = locate(choose("species", {}).files["labels"]).read_text()
    groups = Counter(word.lower() for word in re.findall(r"(\w+)\)$", labels, re.MULTILINE))
    common = [english_group(group, Settings(language="de")) for group, species in groups.items() if species > 3]
    return {*(word.capitalize() for word in (*Kind, *common)), *ALSO_CALLED.values(), *(one.name for one in ENTITIES)}


@pytest.fixture(scope="module")
def wanted(default_models):
    return sentences(), names_to_translate()


@pytest.mark.parametrize("language", FILES)
def test_no_text_is_missing(wanted, language):
    table = words.table(language)
    assert language in LANGUAGES
    # A part that varies may also be spelt out, as "The camera is offline" is for the gender's sake.
    keys = [PART.sub("{}", key).removesuffix(".").lower() for key in table]
    patterns = {text: re.compile(".*".join(map(re.escape, text.lower().split("{}")))) for text in wanted[0]}
    missing = [text for text, pattern in patterns.items() if not any(map(pattern.fullmatch, keys))]
    missing = [text for text in missing if ": " in text or translate(language, text) == text]
    others = {key for other in FILES for key in words.table(other) if not re.fullmatch(r"[\w-]+ \(\w+\)", key)}
    assert "\n".join(sorted({*missing, *(wanted[1] | others) - table.keys()})) == ""
    assert [key for key, text in table.items() if set(PART.findall(key)) != set(PART.findall(text))] == []
    for key, text in table.items():
        if "{0}" in key:
            values = [f"<{number}>" for number in range(9)]
            assert translate(language, key.format(*values)).lower() == text.format(*values).lower()


def test_sentences_are_translated_with_their_parts():
    assert translate("de", "The camera is offline. The user name or password was refused.") == (
        "Die Kamera ist offline. Der Benutzername oder das Passwort wurde abgelehnt."
    )
    assert translate("nl", "Its last file could not be read. {0}.jpg: the file is empty. Other words.") == (
        "Het laatste bestand kon niet worden gelezen. {0}.jpg: het bestand is leeg. Other words."
    )
    assert translate("de", "Judged from 3 pictures. The best guess is rodent.") == (
        "Nach 3 Bildern beurteilt. Am wahrscheinlichsten: Nagetier."
    )
    assert (
        translate("de", "There is no species model called 'Swift'.")
        == "Für „Arten“ gibt es kein Modell namens „Swift“."
    )
    assert translate("sv", "The station is paused.") == "The station is paused."


async def test_problems_and_reasons_follow_a_change_of_language(tmp_path, default_models):
    bird = sighting(species=TIT, phase=Phase.IDENTIFIED, strong=True)
    async with scripted_station(tmp_path, FEEDER | {"language": "fr"}) as station:
        offline = CameraReport("feeder", bird.started, "It did not answer in time.")
        await station.emit(bird, Motionless(bird.id, "feeder", bird.started, 3600), offline)
        (alert,) = (event.data for event in station.events if event.entity == "welfare_alert")
        assert (alert["label"], alert["reason"]) == ("Mésange bleue", "Il n\u2019a pas bougé depuis 60 minutes.")
        assert (await station.get("today.png")).startswith(b"\x89PNG")

        await station.api("PATCH", "settings", {"language": "de"})
        assert (await station.get("catalogue"))["language"] == "de"
        assert (await station.state("station", "welfare"))["attributes"]["reason"].startswith("Er hat sich seit 60 Min")
        reason = (await station.state("feeder", "camera_problem"))["attributes"]["reason"]
        assert reason == "Die Kamera ist offline. Es kam nicht rechtzeitig eine Antwort."
        assert reason in json.dumps(await station.get("status"), ensure_ascii=False)
        assert await station.value("feeder", "welfare_baseline") == "lernt, 0 von 200 Besuchen"
        assert (await station.get("visits/none", 404))["error"] == "Diesen Besuch gibt es nicht."
