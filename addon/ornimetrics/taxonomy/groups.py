"""What a local would call a group of look-alikes."""

from ornimetrics.messages.answer import Answer
from ornimetrics.settings.languages import ENGLISH
from ornimetrics.settings.model import Settings
from ornimetrics.taxonomy import names
from ornimetrics.words import say, table

AMERICAS = (-170, -30)  # longitudes
_IN_THE_AMERICAS = {"tit": "chickadee", "treecreeper": "creeper"}
_ELSEWHERE = {
    "chickadee": "tit",
    "titmouse": "tit",
    "creeper": "treecreeper",
    "loon": "diver",
    "murre": "guillemot",
    "jaeger": "skua",
}
_HALF_WORDS = {"eater": "bee-eater", "eye": "white-eye"}


def label_of(answer: Answer, settings: Settings) -> str:
    """The most that can be said of a visitor."""
    if answer.group and not answer.species:
        return local_group(answer.group, answer.candidates[0].species if answer.candidates else None, settings)
    return names.label(answer.kind, answer.species, settings.language)


def english_group(group: str, settings: Settings) -> str:
    """`group` is the last word of its birds' American names. Without a place, the language says where the user is."""
    if place := settings.place:
        words = _IN_THE_AMERICAS if AMERICAS[0] < place.longitude < AMERICAS[1] else _ELSEWHERE
    else:
        words = {} if settings.language == ENGLISH else _ELSEWHERE
    return (words | _HALF_WORDS).get(group, group)


def local_group(group: str, likeliest: str | None, settings: Settings) -> str:
    """Other languages part what English joins, so their files may give a genus its own word: "Sparrow (Passer)"."""
    name, words = english_group(group, settings).capitalize(), table(settings.language)
    if not words:
        return name
    genus = (likeliest or "").partition(" ")[0]
    return words.get(f"{name} ({genus})") or words.get(name) or say(settings.language, "Bird")
