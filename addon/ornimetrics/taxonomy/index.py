"""Every bird's names in English and one other language, ready to be looked up."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from ornimetrics.settings.languages import BRITISH
from ornimetrics.taxonomy import names
from ornimetrics.taxonomy.spelling import spellings, words_of

HEAD_FIRST = frozenset({"ar", "ca", "cs", "es", "fr", "he", "in", "it", "pl", "pt_BR", "pt_PT", "ro", "sk", "th"})
"""Languages that say "tit blue"."""
_LEFT_OUT = frozenset({"eurasian", "european", "common", "northern"})  # by those who live with the bird


class NameIndex:
    """Keys are a name's words, joined without spaces."""

    def __init__(self, language: str) -> None:
        self.whole: dict[str, tuple[str, ...]] = defaultdict(tuple)
        self.parts: dict[str, tuple[str, ...]] = defaultdict(tuple)  # "blue tit" and "tit"
        self.usual: dict[str, tuple[str, ...]] = defaultdict(tuple)  # "blue tit", and British names
        self.texts: dict[str, str] = {}  # by species: its names' words, each after a space, and a bar between names
        self.joined: dict[str, str] = {}  # the same without spaces, and without the scientific name
        local, british = names.local_names(language), names.local_names(BRITISH)
        english = {species: name for name, species in names.other_names().items() if name.istitle()}
        for species, common in names.birds().items():
            found = [*self._add(species, common, self.whole)]
            if name := local.get(species):
                found += self._add(species, name, self.whole, head_first=language in HEAD_FIRST)
            if language != BRITISH and (name := british.get(species)):
                found += self._add(species, name, self.usual)
            if name := english.get(species):
                found += self._add(species, name, self.whole)
            _note(self.whole, species.lower().replace(" ", ""), species)
            self.texts[species] = f" {' | '.join(found)} | {species.lower()} "
            self.joined[species] = "|".join(found).replace(" ", "")

    def _add(
        self, species: str, name: str, table: dict[str, tuple[str, ...]], *, head_first: bool = False
    ) -> Iterator[str]:
        for words in map(words_of, spellings(name)):
            _note(table, "".join(words), species)
            for part in parts_of(words, head_first=head_first):
                _note(self.parts, "".join(part), species)
            if words[1:] and words[0] in _LEFT_OUT:
                _note(self.usual, "".join(words[1:]), species)
            yield " ".join(words)


def _note(table: dict[str, tuple[str, ...]], key: str, species: str) -> None:
    if species not in table[key][-1:]:
        table[key] += (species,)


def parts_of(words: list[str], *, head_first: bool) -> list[list[str]]:
    """The shorter names that keep the noun."""
    return [words[:cut] if head_first else words[cut:] for cut in range(1, len(words))]


def index_for(language: str) -> NameIndex:
    return _index(language, names.edition())


@lru_cache(maxsize=1)
def _index(language: str, _: object) -> NameIndex:
    return NameIndex(language)
