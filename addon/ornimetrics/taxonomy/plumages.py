"""What a classifier's label means. Some name a plumage, such as `House_Finch_Adult_Male`."""

import re
from typing import NamedTuple

from ornimetrics.taxonomy import names

_SEX_AND_AGE = frozenset(
    {"male", "female", "adult", "subadult", "immature", "juvenile"}
    | {"breeding", "nonbreeding", "eclipse", "summer", "winter"}
)


class Meaning(NamedTuple):
    species: str | None
    detail: str | None = None  # sex or age


def read_label(label: str) -> Meaning:
    if "hybrid" in label.lower() or any(cross in label for cross in ("\\xd7", "\N{MULTIPLICATION SIGN}", "_x_", " x ")):
        return Meaning(None)
    # `Scientific name (Common Name)` is trusted even for a bird that no list here has.
    bracket = re.fullmatch(r".+ \((.+)\)", label)
    if bracket and not _SEX_AND_AGE & set(_words(bracket[1].lower())[-1:]) and (species := names.identify(label)):
        return Meaning(species)
    words = _words(re.sub(r"^\d+\W?", "", label))
    for length in range(len(words), 0, -1):
        if species := names.find("_".join(words[:length])):
            return Meaning(species, _detail([word.lower() for word in words[length:]]))
    # "Other bird" has the form of a scientific name too, so the genus must be a known one.
    species = names.identify(" ".join(words))
    return Meaning(species if species and any(each.startswith(f"{words[0]} ") for each in names.birds()) else None)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


def _detail(words: list[str]) -> str | None:
    """`Female_Nonbreeding_Male` is "female or nonbreeding male". Races and colour morphs are left out."""
    if "morph" in words:
        words = words[words.index("morph") + 1 :]
    choices: list[str] = []
    for word in words:
        if word not in _SEX_AND_AGE:
            break
        if choices and word in {"male", "female", "adult"} and not choices[-1].endswith("male"):
            choices[-1] += f" {word}"
        else:
            choices.append(word)
    return " or ".join(choices) or None
