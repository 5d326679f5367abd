"""Every language file of the page has each of its texts, and no other."""

import json
import re

import pytest

from ornimetrics.web.routes.page import FOLDER

CODE = "\n".join(path.read_text() for path in FOLDER.rglob("*.js") if path.name != "words.js")
TEXTS = {json.loads(text) for text in re.findall(r'\bt\(\s*("(?:[^"\\]|\\.)*")', CODE)}
FILES = sorted((FOLDER / "words").glob("*.json"))


def places(text):
    return set(re.findall(r"\{(\w+)\}", text))


def test_every_text_is_written_out_where_it_can_be_found():
    assert re.findall(r'\bt\((?!\s*"(?:[^"\\]|\\.)*"\s*[,)]).*', CODE) == []
    assert {"de", "fr", "nl"} <= {file.stem for file in FILES}


def test_no_text_is_left_outside_t():
    code = re.sub(r'^\s*(//|/?\*).*|\bt\(\s*"(?:[^"\\]|\\.)*"| // .*', "", CODE, flags=re.MULTILINE)
    left = set(re.findall(r'["`]([A-Z][a-z]+(?: [^"`]*)?)["`]', code))
    assert left <= {"Camtrap DP", "Enter", "Escape", "Ornimetrics", "Ornimetrics ${station.info.version}"}


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_language_has_every_text_with_its_values_and_plurals(file):
    words = json.loads(file.read_text())
    assert sorted(TEXTS - words.keys()) == [], "missing"
    assert sorted(words.keys() - TEXTS) == [], "no longer used"
    for english, translated in words.items():
        assert isinstance(translated, dict) or "|" not in english + translated, english
        forms = translated if isinstance(translated, dict) else {"other": translated}
        assert forms.keys() <= {"zero", "one", "two", "few", "many", "other"}, english
        assert places(forms["other"]) == places(english.split("|")[-1]), english
        assert all(places(form) <= places(english) for form in forms.values()), english
