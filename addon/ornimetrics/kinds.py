"""The kinds of visitor."""

from enum import StrEnum


class Kind(StrEnum):
    BIRD = "bird"
    RODENT = "rodent"  # rats and mice only
    SQUIRREL = "squirrel"
    CAT = "cat"
    DOG = "dog"
    RACCOON = "raccoon"
    OPOSSUM = "opossum"
    FOX = "fox"
    DEER = "deer"
    BEAR = "bear"
    HEDGEHOG = "hedgehog"
    PERSON = "person"
    ANIMAL = "animal"  # some other, or unsure which


DEFAULT_INTRUDERS = frozenset(Kind) - {Kind.BIRD, Kind.PERSON, Kind.ANIMAL}
