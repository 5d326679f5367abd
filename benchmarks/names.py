"""How long the search for a name takes in each language, for a new station and one with many species.

python -m benchmarks.names
"""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.settings.languages import LANGUAGES
from ornimetrics.settings.model import Place
from ornimetrics.taxonomy import names
from ornimetrics.taxonomy.index import index_for
from ornimetrics.taxonomy.range_worker import RangeWorker
from ornimetrics.taxonomy.resolver import MAX_NAME, Resolver

TIT, MANY = "Cyanistes caeruleus", 2000


def milliseconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return (time.process_time() - began) * 1000


def look(resolver: Resolver, text: str) -> None:
    """As `GET names` does."""
    resolver.search(text, 12)
    resolver.suggest(text)


def main() -> None:
    here = RangeWorker(WorkerConfig(), print).answer(Place(50.1, 8.7))
    many = dict.fromkeys(list(names.birds())[:MANY], 500)
    times: dict[str, dict[str, float]] = defaultdict(dict)
    wrong = 0
    for language in LANGUAGES:
        times["The first search, which builds the index"][language] = milliseconds(partial(index_for, language))
        name = names.local_name(TIT, language)
        texts = {
            "One letter": name[0],
            "A whole name": name,
            "A misspelt name": name[:-2] + name[:-3:-1] + name[1],
            f"{MAX_NAME} characters": " ".join(
                list(names.local_names(language).values() or names.birds().values())[:50]
            )[:MAX_NAME],
        }
        for size, resolver in (("new", Resolver(language)), (f"{MANY} species", Resolver(language, here, many))):
            for title, text in texts.items():
                times[f"{title}, {size}"][language] = milliseconds(partial(look, resolver, text))
        refuse = partial(Resolver(language, here).refusal, texts["A misspelt name"])
        times["Refusing a misspelt name, after reading every list"][language] = milliseconds(refuse)
        local = [species for species, share in here.items() if share > 0.1]
        meant = {species: Resolver(language, here).species(names.local_name(species, language)) for species in local}
        wrong += sum(species != found for species, found in meant.items())
    for title, by_language in times.items():
        slowest = max(by_language, key=by_language.__getitem__)
        print(f"| {title} | {statistics.median(by_language.values()):.0f} | {by_language[slowest]:.0f} ({slowest}) |")
    print(f"Of the names of {len(local)} local birds in {len(LANGUAGES)} languages, {wrong} did not give their bird.")


if __name__ == "__main__":
    main()
