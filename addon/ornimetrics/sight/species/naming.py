"""Names a bird from its crops, or says only its group, or nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer, Candidate
from ornimetrics.messages.sense import Scores, WorkerConfig
from ornimetrics.sight.classification.prediction import Prediction
from ornimetrics.sight.networks.species import SpeciesModel
from ornimetrics.sight.species.bird_classes import BirdClasses
from ornimetrics.sight.species.fusion import Fusion, Opinions, padded
from ornimetrics.taxonomy import names
from ornimetrics.taxonomy.range import IN_RANGE, RangeModel

STRONG, UNUSUAL = 0.9, 0.85  # the confidence that a first record needs, and that a bird out of range needs
# A bird with a look-alike seldom gets further than this confidence, so it does for one this common, from so many crops.
STRONG_IF_COMMON, COMMON, COMMON_CROPS = 0.7, 0.3, 4
GROUP_SURE, GROUP_BACKING = 0.9, 0.35  # the probability that a group needs, in all and from the backbone
AGREEMENT = 0.5  # the backbone's probability, from which it is said to agree
ALLOWED = 0.5  # the occurrence of a species that the user allows
HEARD_BOOST, HEARD_SECONDS = 3.0, 600.0  # times the odds, fading over this time
LISTED = 20  # species that keep a score


@dataclass(frozen=True)
class Priors:
    config: WorkerConfig
    day: date | None = None
    at: float | None = None  # None for a file, whose time is not now


class Namer:
    def __init__(self, model: SpeciesModel | None, ranges: RangeModel | None, backbone_id: str) -> None:
        self._model, self._ranges, self._backbone_id = model, ranges, backbone_id
        self._classes = BirdClasses(model.species if model else [])
        self._fusion = Fusion.load("both" if model else "backbone")
        self.species = self._classes.species

    def name(self, crops: Sequence[Prediction], p_bird: float, priors: Priors) -> Answer:
        unnamed = Answer(Kind.BIRD, p_bird, reasons=("No picture was clear enough to name the species.",))
        crops = [crop for crop in crops if crop.bird]
        if not crops:
            return unnamed
        opinions = self._opinions(crops, priors)
        posterior = self._fusion.posterior(opinions)
        # A smear that is barely a bird can still look very like one species.
        backing = min(p_bird / STRONG, 1)
        scores = self._scores(posterior, self._fusion.confidence(opinions, posterior) * backing)
        if lessons := priors.config.lessons:
            scores = lessons.adjust_species(scores, np.stack([crop.features for crop in crops]), self._backbone_id)
        ranked = sorted(scores.keys() - priors.config.settings.species.block, key=lambda each: -scores[each])
        candidates = tuple(Candidate(each, scores[each]) for each in ranked[:3])
        best = candidates[0]
        taught = best.species != self.species[int(posterior.argmax())]
        unusual = not taught and opinions.occurrence[int(posterior.argmax())] < IN_RANGE
        if best.confidence >= (UNUSUAL if unusual else self._fusion.threshold):
            return Answer(
                Kind.BIRD,
                best.confidence,
                best.species,
                detail=self._detail(best.species, crops),
                candidates=candidates,
                unusual=bool(unusual),
                strong=not unusual and _is_strong(best.confidence, len(crops), opinions, posterior),
                reasons=self._reasons(best.species, crops, opinions, priors),
            )
        group, share = self._group(opinions, posterior)
        if share * backing >= GROUP_SURE:
            reason = "Its look-alikes cannot be told apart in these pictures."
            return Answer(Kind.BIRD, share * backing, group=group, candidates=candidates, reasons=(reason,))
        return replace(unnamed, candidates=candidates)

    def _detail(self, species: str, crops: Sequence[Prediction]) -> str | None:
        # Plumage cannot be told in infrared.
        birds = (crop.bird for crop in crops if crop.bird and not crop.cues.infrared)
        logits = [bird.plumages for bird in birds if bird.plumages is not None]
        return self._model.detail(species, np.mean(logits, axis=0)) if self._model and logits else None

    def _opinions(self, crops: Sequence[Prediction], priors: Priors) -> Opinions:
        scores = [crop.bird for crop in crops if crop.bird]
        weights = [crop.rank**2 + 1e-6 for crop in crops]
        model = np.average([each.model for each in scores], axis=0, weights=weights)
        birds = np.exp(np.average([np.log(each.classes + 1e-9) for each in scores], axis=0, weights=weights))
        block = priors.config.settings.species.block
        return Opinions(
            padded(model, len(self.species)),
            self._classes.support(birds / birds.sum()),
            self._classes.has_own,
            self._occurrence(priors),
            np.array([each not in block for each in self.species]),
            max(crop.cues.pixels for crop in crops),
        )

    def _occurrence(self, priors: Priors) -> Floats:
        settings = priors.config.settings
        occurrence = np.ones(len(self.species))
        if self._ranges and settings.place and settings.species.use_range:
            here = self._ranges.occurrence(settings.place, priors.day)
            # The range model lacks a few species, nearly all of them far from any garden.
            occurrence = np.array(
                [
                    max(here.get(each, IN_RANGE / 3), ALLOWED if each in settings.species.allow else 0)
                    for each in self.species
                ]
            )
        for species, freshness in self._heard(priors).items():
            if species in self.species:
                occurrence[self.species.index(species)] *= HEARD_BOOST**freshness
        return occurrence

    @staticmethod
    def _heard(priors: Priors) -> dict[str, float]:
        now = priors.at
        heard = priors.config.heard.items()
        ages = {} if now is None else {species: abs(now - when) / HEARD_SECONDS for species, when in heard}
        return {species: 1 - age for species, age in ages.items() if age < 1}

    def _scores(self, posterior: Floats, confidence: float) -> Scores:
        """The best species gets its calibrated confidence, and the others shrink with it."""
        top = np.argsort(-posterior)[:LISTED]
        return {self.species[index]: float(posterior[index] * confidence / posterior[top[0]]) for index in top}

    def _group(self, opinions: Opinions, posterior: Floats) -> tuple[str, float]:
        shares: dict[str, float] = defaultdict(float)
        for index in np.argsort(-posterior)[:LISTED]:
            shares[names.group_of(self.species[index])] += float(posterior[index])
        best = int(posterior.argmax())
        group = names.group_of(self.species[best])
        return group, shares[group] if opinions.support[:, best].sum() >= GROUP_BACKING else 0.0

    def _reasons(
        self, species: str, crops: Sequence[Prediction], opinions: Opinions, priors: Priors
    ) -> tuple[str, ...]:
        count = "one picture" if len(crops) == 1 else f"{len(crops)} pictures"
        reasons = [f"Named from {count}, with the bird up to {round(opinions.pixels)} pixels across."]
        index = int(self._fusion.posterior(opinions).argmax())
        if species != self.species[index]:
            reasons.append("It looks like birds that you have corrected to this species.")
        elif opinions.occurrence[index] < IN_RANGE:
            reasons.append("It is not expected here at this time of year.")
        elif self._model and int(opinions.model.argmax()) == index and opinions.support[:, index].sum() >= AGREEMENT:
            reasons.append("Both models agree.")
        if species in self._heard(priors):
            reasons.append("It was also heard in the last minutes.")
        return tuple(reasons)


def _is_strong(confidence: float, crops: int, opinions: Opinions, posterior: Floats) -> bool:
    placed = opinions.occurrence.min() < IN_RANGE
    common = placed and opinions.occurrence[int(posterior.argmax())] >= COMMON
    return bool(
        (confidence >= STRONG and crops > 1) or (common and confidence >= STRONG_IF_COMMON and crops >= COMMON_CROPS)
    )
