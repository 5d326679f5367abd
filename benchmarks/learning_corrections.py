"""What corrections gain and cost. Usage: python -m benchmarks.learning_corrections [tune]."""

import sys
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from benchmarks.data import backbone
from benchmarks.learning_data import seeded
from benchmarks.learning_photos import night_spots, pots, recordings, small_photos, trapped
from ornimetrics.arrays import Floats
from ornimetrics.kinds import Kind
from ornimetrics.learning.lessons import Example, FittedLessons
from ornimetrics.learning.training import NAMED
from ornimetrics.messages.sense import NOTHING, Scores

DRAWS, CORRECTIONS = 10, 5
Photo = tuple[str, Scores, Floats]


def taught(photos: Sequence[Photo], model: str, species: str | None = None) -> FittedLessons:
    def example(name: str, scores: Scores, features: Floats) -> Example:
        return Example(Kind.BIRD, name, features[None], model, name in sorted(scores, key=scores.get)[-3:])

    return FittedLessons.fit([example(species or name, scores, features) for name, scores, features in photos])


def errors(photos: Sequence[Photo], lessons: FittedLessons, model: str) -> Floats:
    """Per cent: wrong at the top, not rightly named, and wrongly named."""
    rows = []
    for species, scores, features in photos:
        adjusted = lessons.adjust_species(scores, features[None], model)
        best = max(adjusted, key=adjusted.get, default=None)
        named = adjusted.get(best, 0) >= NAMED
        rows.append((best != species, best != species or not named, best != species and named))
    return 100 * np.mean(rows, axis=0)


def experiment(photos: Sequence[Photo], others: Sequence[Photo], model: str) -> dict[str, Floats]:
    """For each trial, the errors before and after."""
    rng, names, results = seeded("corrections"), sorted({photo[0] for photo in photos}), defaultdict(list)

    def note(trial: str, tested: Sequence[Photo], lessons: FittedLessons) -> None:
        results[trial].append([errors(tested, each, model) for each in (FittedLessons({}), lessons)])

    for draw in range(DRAWS):
        mixed = [photos[index] for index in rng.permutation(len(photos))]
        own = {name: [photo for photo in mixed if photo[0] == name] for name in names}
        lessons = taught([photo for some in own.values() for photo in some[:CORRECTIONS]], model)
        note("taught species", [photo for some in own.values() for photo in some[CORRECTIONS:]], lessons)
        note("untaught species of any kind", others, lessons)
        half = taught([photo for name in names[draw % 2 :: 2] for photo in own[name][:CORRECTIONS]], model)
        note(
            "the untaught half of the species",
            [photo for name in names[1 - draw % 2 :: 2] for photo in own[name]],
            half,
        )
        for name in names[draw % 2 :: 2]:
            wrong = rng.choice([other for other in names if other != name])
            note("one wrong correction, on that bird's species", own[name][1:], taught(own[name][:1], model, wrong))
            # As if the models had no such class: its share of the scores goes to the runners-up.
            blind = [(name, _without(name, scores), features) for _, scores, features in own[name]]
            note("a species that the models lack", blind[CORRECTIONS:], taught(blind[:CORRECTIONS], model))
    return {trial: np.mean(rows, axis=0) for trial, rows in results.items()}


def _without(species: str, scores: Scores) -> Scores:
    rest = {name: share for name, share in scores.items() if name != species}
    scale = min(sum(scores.values()), 0.7) / max(sum(rest.values()), 1e-9)
    return {name: share * scale for name, share in rest.items()}


def report(results: dict[str, Floats]) -> None:
    for trial, (before, after) in results.items():
        words = zip(("top-1 errors", "not rightly named", "wrongly named"), before, after, strict=True)
        print(f"  {trial}:", ", ".join(f"{word} {old:.1f}% to {new:.1f}%" for word, old, new in words))


def static_objects(name: str, places: Sequence[dict[str, list[tuple[Scores, Floats]]]]) -> None:
    """Two crops of each place are marked "not an animal". Its other crops are given a rodent's scores, to be undone."""
    model, stopped, hidden = backbone().id, [], []
    for place in places:
        lessons = FittedLessons.fit([Example(NOTHING, None, np.stack([crop for _, crop in place["alone"][:2]]), model)])
        for _, features in place["alone"][2:]:
            stopped.append(
                lessons.adjust_kinds({Kind.RODENT: 0.95, NOTHING: 0.05}, features[None], model)[NOTHING] > 0.2
            )
        for scores, features in place["rodent"]:
            if scores[NOTHING] < 0.2:
                hidden.append(lessons.adjust_kinds(scores, features[None], model)[NOTHING] >= 0.2)
    print(
        f"{name}: {sum(stopped)} of {len(stopped)} false alarms stopped, {sum(hidden)} of {len(hidden)} rodents hidden"
    )


def kinds() -> None:
    """Five crops of one burst are taught as a kind that sight has no photos of."""
    model, called = backbone().id, defaultdict(list)
    animals = [(label, scores, crop[None]) for label, scores, crop in trapped() if scores[NOTHING] < 0.2]
    for burst, kind in {label.path.parent: label.kind for label, _, _ in animals}.items():
        own = [one for one in animals if one[0].path.parent == burst]
        lessons = FittedLessons.fit(
            [Example(Kind.HEDGEHOG, None, crop, model, foreseen=False) for _, _, crop in own[:5]]
        )
        for trial, tested in (("its other crops", own[5:]), ("other kinds", [a for a in animals if a[0].kind != kind])):
            called[trial] += (lessons.adjust_kinds(was, crop, model)[Kind.HEDGEHOG] > NAMED for _, was, crop in tested)
    for trial, rows in called.items():
        print(f"A new kind from one camera-trap burst, given to {trial}: {sum(rows)} of {len(rows)}")


def main(part: str = "measure") -> None:
    photos, others = small_photos(part), small_photos("fit")
    if part == "measure":
        others = others + small_photos("tune")
    print(f"{len(photos)} photos of {len({photo[0] for photo in photos})} taught species, and {len(others)} of others")
    report(experiment(photos, others, backbone().id))
    static_objects("Garden objects", pots(part))
    static_objects("Infrared camera traps", night_spots())
    kinds()
    songs = {ten: [] for ten in (True, False)}
    for label, scores, features in recordings():
        if label.species:
            songs[label.columns["source"] == "na-west10"].append((label.species, scores, features))
    print(f"{len(songs[True])} recordings of ten taught species, and {len(songs[False])} of others")
    report(experiment(songs[True], songs[False], "birdnet"))


if __name__ == "__main__":
    main(*sys.argv[1:])
