"""Ten known birds at a generated feeder. Usage: python -m benchmarks.learning_individuals [tune]."""

import itertools
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.data import backbone
from benchmarks.learning_data import flock, seeded, species_of
from ornimetrics.learning.embeddings import VisitEmbedding
from ornimetrics.learning.gallery import Gallery
from ornimetrics.learning.projection import normalised

ORDERS, TOGETHER = 3, 0.25
PLAIN_THRESHOLD = 0.82  # the one with the fewest errors on "tune"

Outcome = tuple[int, int | None, int | None]  # the true bird, the individual that it was given, and the nearest


def visits(part: str, species: str, order: int, together: float = TOGETHER) -> Iterator[tuple[int, VisitEmbedding]]:
    """Some arrive while the bird before them is still there."""
    rng, made, at, before = seeded(species, str(order)), flock(part, species), 0.0, None
    for number, index in enumerate(rng.permutation(len(made)), 1):
        bird, features = made[index]
        at, before = at + (6 if bird != before and rng.random() < together else 600), bird
        yield bird, VisitEmbedding(number, species, features, "feeder", at, at + 10)


def by_gallery(stream: Iterator[tuple[int, VisitEmbedding]]) -> tuple[list[Outcome], int, bool]:
    gallery, ids, outcomes, sizes, projected = Gallery(backbone().id), itertools.count(1), [], Counter(), False
    for bird, embedding in stream:
        match = gallery.match(embedding)
        individual = next(ids) if match.new else match.individual
        gallery.add(embedding, individual, match.absorbed)
        sizes[individual] += 1 + sum(sizes.pop(other) for other in match.absorbed)
        outcomes.append((bird, individual, match.nearest))
        projected |= gallery.metric.projection is not None
    return outcomes, sum(size > 1 for individual, size in sizes.items() if individual), projected


def by_cosine(stream: Iterator[tuple[int, VisitEmbedding]], threshold: float) -> tuple[list[Outcome], int, bool]:
    """The nearest earlier visit by the raw features, or else a new bird. One-time birds are not counted either."""
    vectors, outcomes = [], []
    for bird, embedding in stream:
        vector = normalised(normalised(embedding.features).mean(axis=0))
        cosines = np.array(vectors).reshape(-1, len(vector)) @ vector
        nearest = outcomes[cosines.argmax()][1] if vectors else None
        outcomes.append((bird, nearest if cosines.max(initial=-1) >= threshold else embedding.number, nearest))
        vectors.append(vector)
    return outcomes, sum(size > 1 for size in Counter(given for _, given, _ in outcomes).values()), False


def figures(outcomes: list[Outcome], count: int, projected: bool) -> dict[str, float]:  # noqa: FBT001
    """An individual stands for the bird that most of its earlier visits were by."""
    members, met, tally = defaultdict(Counter), set(), Counter()
    for bird, given, nearest in outcomes:
        owners = {one: members[one].most_common(1)[0][0] for one in (given, nearest) if members.get(one)}
        tally["returns"] += bird in met
        tally["rank-1"] += bird in met and owners.get(nearest) == bird
        if given is None:
            tally["unassigned"] += 1
        else:
            tally["false matches"] += owners.get(given, bird) != bird
            tally["enrolled again"] += given not in owners and bird in met
            members[given][bird] += 1
            met.add(bird)
    shares = {key: 100 * tally[key] / len(outcomes) for key in ("false matches", "enrolled again", "unassigned")}
    return {"rank-1": 100 * tally["rank-1"] / tally["returns"]} | shares | {"count": count, "projected": projected}


def measure(part: str, method: Callable) -> dict[str, list[dict[str, float]]]:
    return {
        species: [figures(*method(visits(part, species, order))) for order in range(ORDERS)]
        for species in species_of(part)[:2]
    }


def describe(runs: list[dict[str, float]]) -> str:
    means = ", ".join(f"{key} {np.mean([run[key] for run in runs]):.1f}" for key in runs[0])
    return f"{means}; counts {[run['count'] for run in runs]}"


def main(part: str = "measure") -> None:
    for name, method in (("gallery", by_gallery), ("plain cosine", lambda stream: by_cosine(stream, PLAIN_THRESHOLD))):
        for species, runs in measure(part, method).items():
            print(f"{name}, {species}: {describe(runs)}")
    for species in species_of(part)[:2]:
        alone = [by_gallery(one for one in visits(part, species, 0) if one[0] == bird)[1] for bird in range(10)]
        apart = figures(*by_gallery(visits(part, species, 0, together=0)))
        print(f"{species}: each bird by itself is counted as {alone}; never two at once: {describe([apart])}")


if __name__ == "__main__":
    main(*sys.argv[1:])
