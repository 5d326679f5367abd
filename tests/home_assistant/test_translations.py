"""The integration's translation files, which hold the card's and the notifications' words too."""

import json
import re
from string import Formatter

import pytest

from tests.support.home_assistant import INTEGRATION

FOLDER = INTEGRATION / "translations"
RARE_PLURAL = re.compile(r"_(zero|two|few|many)$")  # forms that English lacks

# What hassfest, which is in no package, refuses in a string. It also checks the files' layout.
REFUSED = {
    "a URL": r"(?i)(\w+://|www\.)[a-z0-9]",
    "HTML": r"<[a-z].*>",
    "a placeholder in single quotes": r"'\{\w+\}'",
    "space at an end": r"\A\s|\s\Z",
    "a reference to another string": r"\[%",
}


def strings(language):
    def flatten(value, path):
        if isinstance(value, str):
            return {path: value}
        return {key: text for name, inner in value.items() for key, text in flatten(inner, (*path, name)).items()}

    return flatten(json.loads((FOLDER / f"{language}.json").read_bytes()), ())


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


ENGLISH = strings("en")
LANGUAGES = sorted({"en", "de", "fr", "nl"} | {path.stem for path in FOLDER.iterdir()})


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_string_is_missing_or_left_over(language):
    own = {path: placeholders(text) for path, text in strings(language).items() if not RARE_PLURAL.search(path[-1])}
    assert own == {path: placeholders(text) for path, text in ENGLISH.items()}


@pytest.mark.parametrize("language", LANGUAGES)
def test_strings_follow_hassfests_rules(language):
    for path, text in strings(language).items():
        assert [what for what, pattern in REFUSED.items() if re.search(pattern, text)] == [], path
        assert all(name.isidentifier() for name in placeholders(text)), path
        assert all(re.fullmatch(r"[a-z0-9]+(_[a-z0-9]+)*", key) for key in path), path


def test_the_code_and_the_files_have_the_same_words():
    code = "".join(path.read_text("utf-8") for ending in ("py", "js") for path in INTEGRATION.rglob(f"*.{ending}"))
    known = {re.sub(r"_(one|other)$", "", path[1]) for path in ENGLISH if path[0] == "common"}
    asked = set(re.findall(r"""\b(?:t|words|words\.count)\(\s*["'](\w+)["']""", code))
    assert asked - known == set()
    # Some keys are put together from a prefix and a value.
    quoted = set(re.findall(r"""["'](\w+)["']""", code)) | {"back", "first_this_year"}  # the station's event types
    assert {key for key in known if not {key, re.sub(r"^(count|option|media_by|notify)_", "", key)} & quoted} == set()
    raised = set(re.findall(r'(?:translation_key=|\n    key = |_refusal\()"(\w+)"', code))
    assert raised - {path[1] for path in ENGLISH if path[0] in {"exceptions", "issues"}} == set()
