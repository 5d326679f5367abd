"""What people call the visitors that have a kind and no species."""

from collections.abc import Mapping
from functools import cache

from ornimetrics.kinds import Kind
from ornimetrics.taxonomy.spelling import spellings, words_of
from ornimetrics.words import say

ALSO_CALLED = {
    Kind.RODENT: "rat, mouse",
    Kind.SQUIRREL: "chipmunk",
    Kind.CAT: "kitten, tomcat",
    Kind.DOG: "puppy",
    Kind.RACCOON: "racoon",
    Kind.FOX: "vixen",
    Kind.DEER: "muntjac, fawn",
    Kind.PERSON: "human, people, man, woman, child",
    Kind.MARTEN: "stoat, weasel, polecat",
    Kind.RABBIT: "hare, bunny",
    Kind.POULTRY: "chicken, hen, rooster, cockerel",
}
"""A language's file gives its own list for each of these."""
GENERA = {
    **dict.fromkeys(("rattus", "apodemus"), Kind.RODENT),
    **dict.fromkeys(("sciurus", "tamias", "tamiasciurus"), Kind.SQUIRREL),
    **dict.fromkeys(("martes", "mustela"), Kind.MARTEN),
    **dict.fromkeys(("oryctolagus", "lepus"), Kind.RABBIT),
    "erinaceus": Kind.HEDGEHOG,
    "felis": Kind.CAT,
    "meles": Kind.BADGER,
    "odocoileus": Kind.DEER,
    "procyon": Kind.RACCOON,
    "vulpes": Kind.FOX,
}


@cache
def kinds_by_word(language: str) -> Mapping[str, Kind]:
    found = dict(GENERA)
    for kind in Kind:
        english = (kind.capitalize(), ALSO_CALLED.get(kind, ""))
        for listed in (*english, *(say(language, one) for one in english)):
            found |= {"".join(words_of(one)): kind for name in listed.split(",") if name for one in spellings(name)}
    return found
