"""One identity for a species: its scientific name as BirdNET 2.4 has it."""

import contextlib
import csv
import re
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from ornimetrics.errors import ModelError
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import locate
from ornimetrics.words import say

_SCIENTIFIC = re.compile(r"([A-Z][a-z]+ [a-z]+)( [a-z]+)?")
_LABEL = re.compile(r"(.+?) \((.+)\)")

# The first word of each BirdNET label that is a frog, an insect, a mammal or a noise.
_NOT_BIRDS = frozenset(
    """Acris Allonemobius Alouatta Amblycorypha Anaxipha Anaxyrus Apis Atlanticus Canis Conocephalus Cyrtoxipha Dog
    Dryophytes Eleutherodactylus Engine Environmental Eunemobius Fireworks Gastrophryne Gryllus Gun Human Hyliola
    Incilius Lithobates Microcentrum Miogryllus Neoconocephalus Neonemobius Noise Odocoileus Oecanthus Orchelimum
    Orocharis Phyllopalpus Power Pseudacris Pterophylla Scaphiopus Sciurus Scudderia Siren Spea Tamias
    Tamiasciurus""".split()  # noqa: SIM905 - a word list reads best as words
)
_UNLISTED = {"Melanitta deglandi": "White-winged Scoter"}  # a classifier knows it, and neither list does


def is_bird(label: str) -> bool:
    return label.partition(" ")[0] not in _NOT_BIRDS


def read_birdnet_labels(path: Path) -> dict[str, str]:
    """Scientific to common name, in the order of the models' outputs."""
    try:
        return dict(line.split("_", 1) for line in path.read_text(encoding="utf-8-sig").strip().splitlines())
    except (OSError, ValueError):
        raise ModelError(f"{path.name} is not a list of bird names.") from None


def name_key(name: str) -> str:
    """What is left of a name once case, accents, spacing and punctuation are gone."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold()))).replace("grey", "gray")


@cache
def birds() -> Mapping[str, str]:
    """Every known bird and its common name. Without BirdNET's list, those that the species model knows."""
    if path := locate(choose("range", {}).files["labels"]):
        known = {species: common for species, common in read_birdnet_labels(path).items() if is_bird(species)}
    else:
        known = {}
    if path := locate(choose("species", {}).files["labels"]):
        commons = {name_key(common) for common in known.values()}
        for scientific, common in _LABEL.findall(path.read_text(encoding="utf-8")):
            if scientific.count(" ") == 1 and name_key(common) not in commons:
                known.setdefault(_aliases().get(name_key(scientific), scientific), common)
    return known | _UNLISTED


@cache
def other_names() -> Mapping[str, str]:
    """Old scientific names, and English ones that no list has, with their species."""
    with (Path(__file__).parent / "aliases.csv").open(encoding="utf-8", newline="") as table:
        return {row["name"]: row["species"] for row in csv.DictReader(table)}


@cache
def _aliases() -> Mapping[str, str]:
    return {name_key(name): species for name, species in other_names().items()}


@cache
def _index() -> Mapping[str, str]:
    return {name_key(name): species for species, common in birds().items() for name in (common, species)} | dict(
        _aliases()
    )


def find(name: str) -> str | None:
    """The known species that a scientific, common, old or subspecies name means."""
    if species := _index().get(name_key(name)):
        return species
    scientific = _SCIENTIFIC.fullmatch(name.strip())
    return _index().get(name_key(scientific[1])) if scientific else None


def identify(label: str) -> str | None:
    """The species of a model's label, such as `Scientific name (Common Name)`, even if no list here knows it."""
    both = _LABEL.fullmatch(label)
    names = both.groups() if both else (label,)
    if species := next(filter(None, map(find, names)), None):
        return species
    scientific = _SCIENTIFIC.fullmatch(names[0])
    return scientific[1] if scientific else None


def as_scientific(text: str) -> str | None:
    """Tidied, if it has the form of a bird's scientific name. A subspecies is its species."""
    scientific = _SCIENTIFIC.fullmatch(" ".join(text.split()).capitalize())
    return scientific[1] if scientific and is_bird(scientific[1]) else None


def common_name(species: str) -> str:
    return birds().get(species, species)


@cache
def local_names(language: str) -> Mapping[str, str]:
    """The names that differ from the common ones. There are none until the language's list has been downloaded."""
    file = choose("names", {}).files.get(language)
    with contextlib.suppress(ModelError):  # the core reports it
        if file and (path := locate(file)):
            listed = read_birdnet_labels(path).items()
            return {species: name.strip() for species, name in listed if birds().get(species, name) != name}
    return {}


def local_name(species: str, language: str) -> str:
    return local_names(language).get(species) or common_name(species)


def both_names(species: str | None, language: str) -> dict[str, str | None]:
    """As the API gives them."""
    return {"common_name": species and common_name(species), "local_name": species and local_name(species, language)}


def label(kind: str, species: str | None, language: str) -> str:
    return local_name(species, language) if species else say(language, kind.capitalize())


@lru_cache(maxsize=256)
def find_in_any_language(name: str) -> str | None:
    """The one bird that has this very name in some language. The lists are too large to keep, so it reads them."""
    ending, found = f"_{' '.join(name.lower().split())}\n", set()
    for path in filter(None, map(locate, choose("names", {}).files.values())):
        with contextlib.suppress(OSError):
            *parts, _ = path.read_text(encoding="utf-8", errors="replace").lower().split(ending)
            found |= {part.rpartition("\n")[2].capitalize() for part in parts}
    return found.pop() if len(found) == 1 and found <= birds().keys() else None


@cache
def edition() -> object:
    """Another object after each `forget`, for others' caches."""
    return object()


def forget() -> None:
    """Reads the lists again, after one has been downloaded."""
    for remembered in (birds, _index, local_names, find_in_any_language, edition):
        remembered.cache_clear()


def group_of(species: str) -> str:
    """The last word of the common name: "chickadee", "sparrow"."""
    return re.split(r"[ -]", common_name(species))[-1].lower()
