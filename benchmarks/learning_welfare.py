"""The welfare screen, on generated visits and on poultry. Usage: python -m benchmarks.learning_welfare [tune]."""

import copy
import itertools
import sys
from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.data import backbone
from benchmarks.learning_data import flock, seeded, species_of, welfare_cases
from benchmarks.learning_photos import poultry
from ornimetrics.arrays import Floats
from ornimetrics.learning.appearance import LIMITS, WEEK, ScreenResult, WelfareScreen
from ornimetrics.learning.baseline import Baseline, is_acrobat
from ornimetrics.learning.embeddings import VisitEmbedding

HEALTHY, ALTERED = ("healthy", "dusk", "elsewhere"), ("fluffed", "lying", "plump")
Visit = tuple[str, Floats]


class Feeder:
    def __init__(self, baseline: Sequence[Visit], weekly: int) -> None:
        self.screen, self._step, self._number = WelfareScreen(backbone().id), WEEK / weekly, 0
        self.see(baseline)

    def see(self, visits: Sequence[Visit]) -> list[ScreenResult]:
        results = []
        for species, features in visits:
            self._number += 1
            at = self._number * self._step
            results.append(self.screen.examine(VisitEmbedding(self._number, species, features, "feeder", at, at + 5)))
        return results

    def copy(self) -> "Feeder":
        """Shares what never changes, which is most of it."""
        shared = (*self.screen.healthy, *self.screen.odd)
        return copy.deepcopy(self, {id(one): one for one in shared})


def visits_of(birds: list[tuple[str, list[Floats]]]) -> list[Visit]:
    visits = [(species, features) for species, made in birds for features in made]
    return [visits[index] for index in seeded("order").permutation(len(visits))]


def auc(baseline: Baseline, healthy: Sequence[Visit], unhealthy: Sequence[Visit]) -> str:
    cues = np.array([baseline.deviations(VisitEmbedding(0, *visit)).mean(axis=0) for visit in (*healthy, *unhealthy)])
    truth = np.arange(len(cues)) >= len(healthy)
    overall, together = (roc_auc_score(truth, scores) for scores in (cues[:, 0], (cues / LIMITS).max(axis=1)))
    return f"AUC {together:.3f} (the overall distance alone: {overall:.3f})"


def report_false_flags(name: str, results: Sequence[ScreenResult]) -> None:
    flags, reviews = sum(bool(one.flag) for one in results), sum(one.review for one in results)
    print(f"  {name}: {flags} flags and {reviews} for review in {len(results)} healthy visits")


def main(part: str = "measure") -> None:
    # The first draw of "measure" was used to revise the screen, so the figures come from a second.
    cases = welfare_cases(part, "again") if part == "measure" else welfare_cases(part)
    regulars = visits_of(cases["baseline"])
    for weekly in (700, 5000):
        print(f"{weekly} visits a week")
        feeder = Feeder(regulars, weekly)
        for case in HEALTHY:
            report_false_flags(case, feeder.copy().see(visits_of(cases[case])))
        for case in ALTERED:
            flagged = [bird[0] for bird in cases[case] if any(one.flag for one in feeder.copy().see(visits_of([bird])))]
            acrobats = sum(is_acrobat(species) for species, _ in cases[case])
            print(f"  {case}: {len(flagged)} of {len(cases[case])} flagged in three visits ({acrobats} climb or hover)")
    for species in species_of(part)[:2]:
        print(f"A baseline of only ten birds, {species}")
        visits, feeder = [(species, features) for _, features in flock(part, species)], Feeder([], 700)
        report_false_flags("the same ten", feeder.see(visits)[200:])
        strangers = [bird for bird in itertools.chain(*map(cases.get, HEALTHY)) if bird[0] == species]
        report_false_flags("strangers", feeder.see(visits_of(strangers)))

    baseline = Baseline(backbone().id, [VisitEmbedding(0, *visit) for visit in regulars])
    for case in ALTERED:
        print(f"{case}, one visit: {auc(baseline, visits_of(cases['healthy']), visits_of(cases[case]))}")
    well, unwell = ([("hen", features) for healthy, features in poultry() if healthy == wanted] for wanted in (1, 0))
    half = len(well) // 2
    baseline = Baseline(backbone().id, [VisitEmbedding(0, *visit) for visit in well[:half]])
    print(f"poultry, {half} to fit, {len(well) - half} and {len(unwell)} to test: {auc(baseline, well[half:], unwell)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
