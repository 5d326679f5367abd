"""The ways in which people type one name."""

import re
import unicodedata

_HIRAGANA, _TO_KATAKANA = range(0x3041, 0x3097), 0x60
_PLAIN = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "\N{LATIN SMALL LETTER DOTLESS I}": "i"}
    | dict.fromkeys("'`\N{RIGHT SINGLE QUOTATION MARK}\N{MODIFIER LETTER APOSTROPHE}", "")
) | {code: chr(code + _TO_KATAKANA) for code in _HIRAGANA}
# Accents, and the vowel points of Hebrew and Arabic. The marks of Thai, Malayalam and Japanese tell names apart.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f]")
_WORD = re.compile("(?:[^\\W_]|[\u0d00-\u0e7f\u3099\u309a])+")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_PLURALS = (
    *[("s", ""), ("es", ""), ("ies", "y"), ("geese", "goose"), ("mice", "mouse")],
    *[("n", ""), ("en", ""), ("e", ""), ("er", ""), ("x", ""), ("aux", "al")],
    *[("ezen", "ees"), ("zen", "s"), ("ven", "f"), ("ssen", "s"), ("tten", "t"), ("anen", "aan"), ("oten", "oot")],
    *[("je", ""), ("tje", ""), ("nkje", "ng")],  # Dutch makes its garden birds small
)


def words_of(text: str) -> list[str]:
    """Without case, accents and punctuation."""
    return _WORD.findall(_ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN))


def spellings(name: str) -> list[str]:
    """The name, each of two that a slash joins, with "grey" for "gray", and with "ue" for "ü"."""
    found = [name, *name.split("/")] if "/" in name else [name]
    for one in (each.lower() for each in tuple(found)):
        others = (one.replace("gray", "grey"), one.replace("grey", "gray"), one.translate(_UMLAUTS))
        found += [other for other in others if other != one]
    return found


def readings(words: list[str]) -> list[list[str]]:
    """The words as they are, and then as the singulars that they may be the plural of."""
    found = [words, [re.sub(r"(?<=.)[sx]$", "", word) for word in words]]
    for ending, singular in _PLURALS:
        changed = [_with_ending(word, ending, singular) for word in words]
        # French gives every word its ending, and English only the last.
        found += [words[:-1] + changed[-1:], changed, changed[:1] + words[1:]]
    return [list(one) for one in dict.fromkeys(map(tuple, found))]


def _with_ending(word: str, old: str, new: str) -> str:
    return (word.removesuffix(old) + new or word) if word.endswith(old) else word


def in_ascii(text: str) -> str | None:
    """Without its accents. None for another script."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).replace("ß", "ss")
    plain = "".join(one if one.isascii() else _in_its_case(one) for one in letters)
    return plain if plain.isascii() else None


def _in_its_case(letter: str) -> str:
    plain = letter.lower().translate(_PLAIN)
    return plain.capitalize() if letter.isupper() else plain
