"""Names a bird from the looks at it, or says only its group, or nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.evidence.answer import Answer, Candidate
from ornimetrics.evidence.sense import Scores, Snapshot
from ornimetrics.kinds import Kind
from ornimetrics.sight.bird_classes import BirdClasses, bird_probabilities
from ornimetrics.sight.fusion import Fusion, Opinions, padded
from ornimetrics.sight.look import BirdEvidence, Look
from ornimetrics.sight.networks.backbone import Encoding
from ornimetrics.sight.networks.species import SpeciesModel
from ornimetrics.taxonomy import names
from ornimetrics.taxonomy.range import IN_RANGE, RangeModel

STRONG, UNUSUAL = 0.9, 0.85  # the confidence that a first record needs, and that a bird out of range needs
STRONG_IF_COMMON, COMMON = 0.7, 0.3  # with four looks; a bird with a look-alike seldom gets further
GROUP_SURE, GROUP_BACKING = 0.9, 0.35
HEARD_BOOST, HEARD_SECONDS = 3.0, 600.0
LISTED = 20


@dataclass(frozen=True)
class Circumstances:
    snapshot: Snapshot
    day: date | None = None
    at: float | None = None  # None for a file, whose time is not now


@dataclass(frozen=True, eq=False)
class PlumageEvidence(BirdEvidence):
    labels: Floats  # the species model's logit for each of its labels


class Namer:
    def __init__(self, model: SpeciesModel | None, ranges: RangeModel | None, backbone_id: str) -> None:
        self._model, self._ranges, self._backbone_id = model, ranges, backbone_id
        self._classes = BirdClasses(model.species if model else [])
        self._fusion = Fusion.load("both" if model else "backbone")
        self.species = self._classes.species

    def evidence(self, crop: Pixels, encoding: Encoding) -> BirdEvidence:
        scores, labels = self._model.judge(crop) if self._model else (np.zeros(1), None)
        classes = bird_probabilities(encoding)
        return BirdEvidence(scores, classes) if labels is None else PlumageEvidence(scores, classes, labels)

    def name(self, looks: Sequence[Look], bird_score: float, circumstances: Circumstances) -> Answer:
        unnamed = Answer(Kind.BIRD, bird_score, reasons=("No picture was clear enough to name the species.",))
        looks = [look for look in looks if look.bird]
        if not looks:
            return unnamed
        opinions = self._opinions(looks, circumstances)
        posterior = self._fusion.posterior(opinions)
        # A smear that is barely a bird can still look very like one species.
        clarity = min(max(look.clarity for look in looks) / 0.9, 1)
        scores = self._scores(posterior, self._fusion.confidence(opinions, posterior) * clarity)
        if lessons := circumstances.snapshot.lessons:
            scores = lessons.adjust_species(scores, np.stack([look.features for look in looks]), self._backbone_id)
        ranked = sorted(scores.keys() - circumstances.snapshot.settings.species.block, key=lambda each: -scores[each])
        candidates = tuple(Candidate(each, scores[each]) for each in ranked[:3])
        best = candidates[0]
        taught = best.species != self.species[int(posterior.argmax())]
        unusual = not taught and opinions.occurrence[int(posterior.argmax())] < IN_RANGE
        if best.confidence >= (UNUSUAL if unusual else self._fusion.threshold):
            return Answer(
                Kind.BIRD,
                best.confidence,
                best.species,
                detail=self._detail(best.species, looks),
                candidates=candidates,
                unusual=bool(unusual),
                strong=not unusual and _is_strong(best.confidence, len(looks), opinions, posterior),
                reasons=self._reasons(best.species, looks, opinions, circumstances),
            )
        group, share = self._group(opinions, posterior)
        if share * clarity >= GROUP_SURE:
            reason = "Its look-alikes cannot be told apart in these pictures."
            return Answer(Kind.BIRD, share * clarity, group=group, candidates=candidates, reasons=(reason,))
        return replace(unnamed, candidates=candidates)

    def _detail(self, species: str, looks: Sequence[Look]) -> str | None:
        # Plumage cannot be told in infrared.
        logits = [look.bird.labels for look in looks if isinstance(look.bird, PlumageEvidence) and not look.infrared]
        return self._model.detail(species, np.mean(logits, axis=0)) if self._model and logits else None

    def _opinions(self, looks: Sequence[Look], circumstances: Circumstances) -> Opinions:
        evidence = [look.bird for look in looks if look.bird]
        weights = [look.worth**2 + 1e-6 for look in looks]
        model = np.average([each.model for each in evidence], axis=0, weights=weights)
        birds = np.exp(np.average([np.log(each.classes + 1e-9) for each in evidence], axis=0, weights=weights))
        block = circumstances.snapshot.settings.species.block
        return Opinions(
            padded(model, len(self.species)),
            self._classes.support(birds / birds.sum()),
            self._classes.has_own,
            self._occurrence(circumstances),
            np.array([each not in block for each in self.species]),
            max(look.pixels for look in looks),
        )

    def _occurrence(self, circumstances: Circumstances) -> Floats:
        settings = circumstances.snapshot.settings
        occurrence = np.ones(len(self.species))
        if self._ranges and settings.place and settings.species.use_range:
            here = self._ranges.occurrence(settings.place, circumstances.day)
            # The range model lacks a few species, nearly all of them far from any garden.
            occurrence = np.array(
                [max(here.get(each, IN_RANGE / 3), 0.5 * (each in settings.species.allow)) for each in self.species]
            )
        for species, freshness in self._heard(circumstances).items():
            if species in self.species:
                occurrence[self.species.index(species)] *= HEARD_BOOST**freshness
        return occurrence

    @staticmethod
    def _heard(circumstances: Circumstances) -> dict[str, float]:
        now = circumstances.at
        heard = circumstances.snapshot.heard.items()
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
        return group, shares[group] * bool(opinions.support[:, best].sum() >= GROUP_BACKING)

    def _reasons(
        self, species: str, looks: Sequence[Look], opinions: Opinions, circumstances: Circumstances
    ) -> tuple[str, ...]:
        count = "one picture" if len(looks) == 1 else f"{len(looks)} pictures"
        reasons = [f"Named from {count}, with the bird up to {round(opinions.pixels)} pixels across."]
        index = int(self._fusion.posterior(opinions).argmax())
        if species != self.species[index]:
            reasons.append("It looks like birds that you have corrected to this species.")
        elif opinions.occurrence[index] < IN_RANGE:
            reasons.append("It is not expected here at this time of year.")
        elif self._model and int(opinions.model.argmax()) == index and opinions.support[:, index].sum() >= 0.5:
            reasons.append("Both models agree.")
        if species in self._heard(circumstances):
            reasons.append("It was also heard in the last minutes.")
        return tuple(reasons)


def _is_strong(confidence: float, looks: int, opinions: Opinions, posterior: Floats) -> bool:
    placed = opinions.occurrence.min() < IN_RANGE
    common = placed and opinions.occurrence[int(posterior.argmax())] >= COMMON
    return bool((confidence >= STRONG and looks > 1) or (common and confidence >= STRONG_IF_COMMON and looks > 3))
