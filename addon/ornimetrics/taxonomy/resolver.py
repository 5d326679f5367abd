"""What a typed name means. Corrections, lists, filters, actions and search all ask here."""

import heapq
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

from ornimetrics.kinds import Kind
from ornimetrics.settings.languages import ENGLISH
from ornimetrics.taxonomy import names
from ornimetrics.taxonomy.index import HEAD_FIRST, index_for, parts_of
from ornimetrics.taxonomy.other_animals import GENERA, kinds_by_word
from ornimetrics.taxonomy.spelling import readings, words_of
from ornimetrics.words import say

LOCAL = 0.02  # the least occurrence, over a year, of a bird that lives here
DOMINANT = 5.0  # times as common as any other here, for a bird to own a short name such as "jay"
ALIKE, VERY_ALIKE = 0.72, 0.85  # of two spellings, from 0 to 1
LOCAL_BONUS = 0.1
MAX_NAME = 100  # characters
MAX_SUGGESTIONS, MAX_COMPARED = 3, 40
UNKNOWN = "No bird is called '{name}'."
UNSURE = "It is not clear which bird '{name}' is."
DID_YOU_MEAN = "Did you mean {names}?"


class Visitor(NamedTuple):
    kind: Kind
    species: str | None = None


@dataclass(frozen=True)
class Resolver:
    language: str = ENGLISH
    here: Mapping[str, float] = field(default_factory=dict)  # how common each bird is; empty without a place
    visits: Mapping[str, int] = field(default_factory=dict)  # at this feeder. They rank names, and decide none
    own: Collection[str] = ()  # species that no list has

    def resolve(self, text: str) -> Visitor | None:
        """None where it is unsure."""
        if found := self._known(text):
            return found
        # As in an automation from before a change of language. Our own word for several birds is not that.
        if "".join(words_of(text)) not in index_for(self.language).parts and (
            species := names.find_in_any_language(text)
        ):
            return Visitor(Kind.BIRD, species)
        return self._described_animal(text)

    def species(self, text: str) -> str | None:
        found = self.resolve(text)
        return found.species if found else None

    def search(self, text: str, limit: int) -> list[Visitor]:
        """As the user types: what the text means, then local birds, and names with a word that starts so."""
        words = words_of(text)
        if not words:
            visited = (species for species in self.visits if species in names.birds() or species in self.own)
            return _birds(heapq.nsmallest(limit, visited, key=self._rank))
        matches = self._matching(words)
        meant = self._known(text) or (None if matches else self.resolve(text))
        best = heapq.nsmallest(limit, matches, key=lambda one: (not self._is_local(one), matches[one], self._rank(one)))
        return list(dict.fromkeys([meant, *_birds(best)] if meant else _birds(best)))[:limit]

    def suggest(self, text: str) -> list[Visitor]:
        """Names that hold the text, or else are spelt like it. Either way, local birds go first."""
        words = words_of(text)
        found = self.search(text, MAX_SUGGESTIONS) if words else []
        if not words or (found and (self._is_local(found[0].species) or self._known(text))):
            return found
        alike = [visitor for visitor, _ in self._alike(words)[:MAX_SUGGESTIONS]]
        return alike if not found or (alike and self._is_local(alike[0].species)) else found

    def refusal(self, text: str) -> str:
        """Why the text names no bird, and what may have been meant."""
        keys = ["".join(words) for words in readings(words_of(text))]
        shared = any(index_for(self.language).parts.get(key) for key in keys) and not self.resolve(text)
        sentences = [say(self.language, UNSURE if shared else UNKNOWN).format(name=text.strip())]
        if labels := [names.label(*one, self.language) for one in self.suggest(text) if one.species or not shared]:
            listed = say(self.language, "{one} or {other}").format(one=", ".join(labels[:-1]), other=labels[-1])
            sentences.append(say(self.language, DID_YOU_MEAN).format(names=listed if labels[1:] else labels[0]))
        return " ".join(sentences[:1] if self.resolve(text) else sentences)

    def _known(self, text: str) -> Visitor | None:
        index, forms = index_for(self.language), readings(words_of(text))
        own = {"".join(words_of(species)): (species,) for species in self.own}
        for words in forms:
            key = "".join(words)
            if species := self._commonest(index.whole.get(key) or own.get(key, ()), 1):
                return Visitor(Kind.BIRD, species)
            if kind := kinds_by_word(self.language).get(key):
                return Visitor(kind)
            if species := (words == forms[0] and names.find(text)) or self._by_short_name(words):
                return Visitor(Kind.BIRD, species)
            if key in index.whole or key in index.parts:
                break  # it is a name as it stands, and so no plural of another
        return None

    def _by_short_name(self, words: list[str]) -> str | None:
        index, key = index_for(self.language), "".join(words)
        usual = index.usual.get(key, ())
        sharing = list({*usual, *index.parts.get(key, ())})
        if (species := self._commonest(sharing, DOMINANT)) and (self._lives_here(species) or species in usual):
            return species
        # "Blue tit" is the Eurasian one unless another is commoner here, but "gull" is not the Common Gull.
        if len(usual) == 1 and words[1:] and all(self._common(one) <= self._common(usual[0]) for one in sharing):
            return usual[0]
        return None

    def _commonest(self, sharing: Sequence[str], lead: float) -> str | None:
        if len(sharing) <= 1:
            return next(iter(sharing), None)
        first, second = heapq.nlargest(2, sharing, key=self._common)
        return first if self._lives_here(first) and self._common(first) > lead * self._common(second) else None

    def _described_animal(self, text: str) -> Visitor | None:
        """A "grey squirrel" is a squirrel, but a "house marten" is a bird misspelt, and a "marsh hen" is wild."""
        words, kinds = words_of(text), kinds_by_word(self.language)
        nouns = words[:1] + words[-1:] if self.language in HEAD_FIRST or GENERA.keys() & words[:1] else words[-1:]
        kind = next((kinds[form] for noun in nouns for (form,) in readings([noun]) if form in kinds), None)
        if kind in {None, Kind.BIRD, Kind.POULTRY} or any(
            one.species and score >= VERY_ALIKE for one, score in self._alike(words)
        ):
            return None
        return Visitor(Kind(kind))

    def _matching(self, words: list[str]) -> dict[str, int]:
        """How well each bird's name holds the words: 0 whole, 1 at a word's start or a name's end, 2 anywhere."""
        index = index_for(self.language)
        texts = index.texts | {species: f" {species.lower()} " for species in self.own}
        for form in readings(words):
            key, longest = "".join(form), f" {max(form, key=len)}"
            holding = (species for species, joined in index.joined.items() if key in joined)
            found = {species: 1 if f"{key} |" in index.texts[species] else 2 for species in holding}
            for species, text in texts.items():
                if longest in text and all(f" {word}" in text for word in form):
                    found[species] = 0 if all(f" {word} " in text for word in form) else 1
            if found:
                return found
        return {}

    def _alike(self, words: list[str]) -> list[tuple[Visitor, float]]:
        """Names that are spelt much like these words, the likeliest first."""
        index, key = index_for(self.language), "".join(words)
        pairs = {key[at : at + 2] for at in range(len(key) - 1)}
        shared = dict.fromkeys(index.joined, 0)
        for pair in pairs:
            for species in [species for species, joined in index.joined.items() if pair in joined]:
                shared[species] += 1
        near = heapq.nlargest(MAX_COMPARED, shared, key=lambda one: shared[one] + 1.5 * self._is_local(one))
        genus = f" {words[0]} "
        near += [species for species, text in index.texts.items() if words[1:] and genus in text][:MAX_COMPARED]
        compared = [(Visitor(kind), word) for word, kind in kinds_by_word(self.language).items()]
        for species in dict.fromkeys([*near, *self.own]):
            for name in map(str.split, index.texts.get(species, species.lower()).split("|")):
                forms = [name, *parts_of(name, head_first=False), *parts_of(name, head_first=True)[: len(words)]]
                compared += [(Visitor(Kind.BIRD, species), "".join(form)) for form in forms]
        matcher, scores = SequenceMatcher(b=key), dict[Visitor, float]()
        for visitor, form in compared:
            matcher.set_seq1(form)
            if matcher.real_quick_ratio() >= ALIKE and matcher.quick_ratio() >= ALIKE and matcher.ratio() >= ALIKE:
                scores[visitor] = max(scores.get(visitor, 0), matcher.ratio())
        likely = {one: score + LOCAL_BONUS * self._is_local(one.species) for one, score in scores.items()}
        ranked = sorted(likely, key=lambda one: (-likely[one], self._rank(one.species or "")))
        return [(one, scores[one]) for one in ranked if likely[one] > likely[ranked[0]] - LOCAL_BONUS]

    def _common(self, species: str) -> float:
        return self.here.get(species, 0.0)

    def _lives_here(self, species: str) -> bool:
        return self._common(species) >= LOCAL

    def _is_local(self, species: str | None) -> bool:
        return species is None or species in self.visits or self._lives_here(species)

    def _rank(self, species: str) -> tuple[int, float, int, str]:
        return -self.visits.get(species, 0), -self._common(species), len(names.common_name(species)), species


def _birds(species: Iterable[str]) -> list[Visitor]:
    return [Visitor(Kind.BIRD, one) for one in species]
