"""The station's own words in the user's language. `CODE.json` beside this maps the English text to a language's.

Sentences are made, logged and stored in English, and translated as they are shown, so that old visits follow a change
of language too. A sentence's key has `{0}`, `{1}` for the parts that vary, which are translated in turn
unless they are in quotes.
"""

import json
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import overload

FOLDER = Path(__file__).parent
SENTENCE_END = re.compile(r"(?<=[.?])\s+")
MAX_SENTENCE = 400  # characters; a longer one quotes some input, and is left as it is
_PART = re.compile(r"\{\d\}")


@cache
def table(language: str) -> Mapping[str, str]:
    """Empty for a language that has no file."""
    path = FOLDER / f"{language}.json"
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def say(language: str, english: str) -> str:
    return table(language).get(english, english)


@overload
def translate(language: str, text: str) -> str: ...
@overload
def translate(language: str, text: None) -> None: ...
def translate(language: str, text: str | None) -> str | None:
    """Finished English sentences. One that the language lacks, such as a library's, stays as it is."""
    if not text or not table(language):
        return text
    return " ".join(one if len(one) > MAX_SENTENCE else _sentence(language, one) for one in SENTENCE_END.split(text))


@lru_cache(maxsize=1024)
def _sentence(language: str, english: str) -> str:
    clause = english.removesuffix(".")
    if (found := _clause(language, clause)) is None:
        return english
    return (found[:1].upper() if english[:1].isupper() else found[:1]) + found[1:] + english[len(clause) :]


def _clause(language: str, english: str) -> str | None:
    plain, patterns = _clauses(language)
    if found := plain.get(english) or plain.get(english[:1].swapcase() + english[1:]):
        return found
    for pattern, translation in patterns:
        if match := pattern.fullmatch(english):
            parts = enumerate(match.groups(), 1)
            return translation.format(*(_part(language, part, english[: match.start(at)]) for at, part in parts))
    subject, _, rest = english.partition(": ")  # a file or a setting, whose name stays
    return f"{subject}: {found}" if rest and (found := _clause(language, rest)) else None


def _part(language: str, part: str, before: str) -> str:
    """What stands in quotes is as somebody typed it."""
    return part if before.endswith("'") else _clause(language, part) or part


@cache
def _clauses(language: str) -> tuple[Mapping[str, str], list[tuple[re.Pattern[str], str]]]:
    """Without their full stops. Of the patterns, that with the most words of its own is tried first."""
    plain = {key.removesuffix("."): value.removesuffix(".") for key, value in table(language).items()}
    varying = sorted(filter(_PART.search, plain), key=lambda key: -len(_PART.sub("", key)))
    return plain, [(_pattern(key), plain[key]) for key in varying]


def _pattern(key: str) -> re.Pattern[str]:
    return re.compile("(.+?)".join(map(re.escape, _PART.split(key))), re.IGNORECASE)
