"""Names a bird from its crops, or says only its group, or nothing."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from datetime import date
from functools import lru_cache

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer, Candidate
from ornimetrics.settings.model import Place
from ornimetrics.sight.classification.prediction import Prediction
from ornimetrics.sight.networks.species import SpeciesModel
from ornimetrics.sight.species.bird_classes import BirdClasses
from ornimetrics.sight.species.fusion import Fusion, Opinions, padded
from ornimetrics.sight.species.lacking import Evidence, LackingFusion
from ornimetrics.sight.species.neighbourhood import Neighbourhood
from ornimetrics.sight.species.priors import Priors
from ornimetrics.taxonomy import names
from ornimetrics.taxonomy.range import IN_RANGE, RangeModel

STRONG, UNUSUAL = 0.9, 0.85  # the confidence that a first record needs, and that a bird out of range needs
# A bird with a look-alike seldom gets further than this confidence, so it does for one this common, from so many crops.
STRONG_IF_COMMON, COMMON, COMMON_CROPS = 0.7, 0.3, 4
GROUP_SURE, GROUP_BACKING = 0.9, 0.35  # the probability that a group needs, in all and from one network
AGREEMENT = 0.5  # the backbone's probability, from which it is said to agree
# The place may settle a doubt. From this confidence in another species, by the pictures alone, it adds nothing.
PLAINLY_ANOTHER, PLAINLY_ITS_LOOK_ALIKE = 0.4, 0.7
IN_DOUBT = 0.1  # the lacking species' share, from which the second opinion may change the answer
LISTED = 20  # species that keep a score


class Namer:
    def __init__(self, model: SpeciesModel | None, ranges: RangeModel | None, backbone_id: str) -> None:
        self._model, self._ranges, self._backbone_id = model, ranges, backbone_id
        self._classes = BirdClasses(model.species if model else [])
        self._fusion, self._lacking = Fusion.load("both" if model else "backbone"), LackingFusion.load()
        self.species = self._classes.species
        self._strike(frozenset())

    def without(self, struck: frozenset[str]) -> "Namer":
        """As if neither model knew these species: the stand-in by which lacking ones are fitted and measured."""
        other = copy(self)
        other._strike(struck)  # noqa: SLF001 - its own class
        return other

    def _strike(self, struck: frozenset[str]) -> None:
        self._struck, self._known = struck, np.array([each not in struck for each in self.species])
        self._kept_classes = ~self._classes.own_classes(~self._known)
        self._neighbourhood = lru_cache(maxsize=8)(self._survey)

    def is_in_doubt(self, crop: Prediction, priors: Priors) -> bool:
        """Whether it may be a local species that only the second opinion can name."""
        evidence = self.evidence([crop], priors)
        shares = evidence.here.localised(self._lacking.posterior(evidence))
        return bool(shares[evidence.here.lacking].sum() >= IN_DOUBT)

    def name(self, crops: Sequence[Prediction], p_bird: float, priors: Priors) -> Answer:
        """The block list is not its concern: see `blocking`."""
        unnamed = Answer(Kind.BIRD, p_bird, reasons=("No picture was clear enough to name the species.",))
        crops = [crop for crop in crops if crop.bird]
        if not crops:
            return unnamed
        evidence = self.evidence(crops, priors)
        here, posterior = evidence.here, self._lacking.posterior(evidence)
        shares = here.localised(posterior)
        top = np.argsort(-shares)[:LISTED]
        index = int(top[0])
        # A smear that is barely a bird can still look very like one species.
        backing = min(p_bird / STRONG, 1)
        # The best species gets its calibrated confidence. The others shrink with it, or share what it leaves.
        confidence = self._confidence(evidence, index, float(posterior[index])) * backing
        scale = min(confidence / shares[index], (1 - confidence) / max(1 - shares[index], 1e-9))
        scores = {here.species[each]: float(shares[each] * scale) for each in top if shares[each]}
        scores[here.species[index]] = confidence
        if lessons := priors.config.lessons:
            scores = lessons.adjust_species(scores, np.stack([crop.features for crop in crops]), self._backbone_id)
        candidates = tuple(Candidate(each, scores[each]) for each in sorted(scores, key=lambda each: -scores[each])[:3])
        best = candidates[0]
        taught = best.species != here.species[index]
        unusual = not taught and evidence.occurrence[index] < IN_RANGE
        usual = self._fusion.threshold if taught or index < len(self.species) else self._lacking.threshold
        if best.confidence >= (UNUSUAL if unusual else usual):
            return Answer(
                Kind.BIRD,
                best.confidence,
                best.species,
                detail=self._detail(best.species, crops),
                candidates=candidates,
                unusual=bool(unusual),
                strong=not unusual and self._is_strong(best.confidence, len(crops), evidence, index),
                reasons=self._reasons(best.species, len(crops), evidence, index, priors),
            )
        if (share := _group_share(evidence, shares, index) * backing) >= GROUP_SURE:
            group, reason = (
                names.group_of(here.species[index]),
                "Its look-alikes cannot be told apart in these pictures.",
            )
            return Answer(Kind.BIRD, share, group=group, candidates=candidates, reasons=(reason,))
        return replace(unnamed, candidates=candidates)

    def evidence(self, crops: Sequence[Prediction], priors: Priors) -> Evidence:
        settings = priors.config.settings
        place = settings.place if settings.species.use_range else None
        here = self._neighbourhood(place, priors.day, settings.species.allow)
        occurrence = here.occurrence * priors.boosts(here.species)
        scores = [crop.bird for crop in crops if crop.bird]
        weights = [crop.rank**2 + 1e-6 for crop in crops]
        model = np.average([each.model for each in scores], axis=0, weights=weights)
        birds = np.exp(np.average([np.log(each.classes + 1e-9) for each in scores], axis=0, weights=weights))
        birds *= self._kept_classes
        opinions = Opinions(
            padded(model, len(self.species)),
            self._classes.support(birds / birds.sum()),
            self._classes.has_own,
            occurrence[here.known],
            self._known,
            max(crop.cues.pixels for crop in crops),
        )
        looks = [each.second_opinion for each in scores if each.second_opinion is not None]
        second = here.of_prompts(np.mean(looks, axis=0)) if looks else None
        return Evidence(here, self._fusion.judge(opinions), occurrence, second)

    def _survey(self, place: Place | None, day: date | None, allow: frozenset[str]) -> Neighbourhood:
        week, year = (self._ranges.occurrence(place, each) if self._ranges and place else {} for each in (day, None))
        return Neighbourhood(self.species, week, year, allow, self._struck)

    def _confidence(self, evidence: Evidence, index: int, share: float) -> float:
        if index >= len(self.species):
            return self._lacking.confidence(evidence, index, share)
        first = evidence.first
        seen = int(first.unplaced.argmax())
        plain = PLAINLY_ITS_LOOK_ALIKE if evidence.here.are_alike(seen, index) else PLAINLY_ANOTHER
        if seen != index and first.unplaced_confidence >= plain:
            share = min(share, float(first.unplaced[index]))
        return min(first.confidence, share)

    def _is_strong(self, confidence: float, crops: int, evidence: Evidence, index: int) -> bool:
        placed = evidence.occurrence.min() < IN_RANGE
        common = placed and index < len(self.species) and evidence.occurrence[index] >= COMMON
        steady = common and confidence >= STRONG_IF_COMMON and crops >= COMMON_CROPS
        return bool(steady or (confidence >= STRONG and crops > 1))

    def _detail(self, species: str, crops: Sequence[Prediction]) -> str | None:
        # Plumage cannot be told in infrared.
        birds = (crop.bird for crop in crops if crop.bird and not crop.cues.infrared)
        logits = [bird.plumages for bird in birds if bird.plumages is not None]
        return self._model.detail(species, np.mean(logits, axis=0)) if self._model and logits else None

    def _reasons(self, species: str, crops: int, evidence: Evidence, index: int, priors: Priors) -> tuple[str, ...]:
        opinions = evidence.first.opinions
        count = "one picture" if crops == 1 else f"{crops} pictures"
        reasons = [f"Named from {count}, with the bird up to {round(opinions.pixels)} pixels across."]
        if species != evidence.here.species[index]:
            reasons.append("It looks like birds that you have corrected to this species.")
        elif evidence.occurrence[index] < IN_RANGE:
            reasons.append("It is not expected here at this time of year.")
        elif index >= len(self.species):
            reasons.append("The second opinion named it, as the other models lack this species.")
        elif self._model and int(opinions.model.argmax()) == index and opinions.support[:, index].sum() >= AGREEMENT:
            reasons.append("Both models agree.")
        if species in priors.heard:
            reasons.append("It was also heard in the last minutes.")
        return tuple(reasons)


def _group_share(evidence: Evidence, shares: Floats, index: int) -> float:
    """Nothing for a group that does not live here, or that neither the backbone nor the second opinion sees."""
    here, first = evidence.here, evidence.first
    members = here.group == here.group[index]
    backing = first.opinions.support[:, first.best].sum() if here.are_alike(first.best, index) else 0
    if evidence.second is None:  # nothing has spoken for the lacking species, so they have only what they inherit
        shares = here.localised(np.append(first.posterior, np.zeros_like(shares[here.lacking])))
    else:
        backing = max(backing, np.exp(evidence.second[members]).sum())
    return float(shares[members].sum()) if backing >= GROUP_BACKING and not here.abroad[members].all() else 0.0
