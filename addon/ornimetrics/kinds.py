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
    # New kinds go last: their order gives the class numbers of a captured data set.
    BADGER = "badger"
    MARTEN = "marten"  # with stoats and weasels
    SKUNK = "skunk"
    POSSUM = "possum"  # of Australia and New Zealand
    RABBIT = "rabbit"  # with hares
    COYOTE = "coyote"
    POULTRY = "poultry"


DEFAULT_INTRUDERS = frozenset(Kind) - {Kind.BIRD, Kind.PERSON, Kind.ANIMAL, Kind.RABBIT, Kind.POULTRY}
