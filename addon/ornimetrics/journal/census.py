"""How many different birds come: the galleries' estimate, raised to what is certain.

Birds of different species are different birds, and so are birds that one camera has in view together.
"""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from ornimetrics.journal import counts
from ornimetrics.journal.journal import Journal

REMEMBERED = 7 * 86400  # seconds before today, in which birds that were in view together count as known

_CROWDS = """
WITH birds AS (
    SELECT source, iif(:by_species, species, '') AS flock, started, last_seen FROM visits INDEXED BY visits_by_kind
    WHERE kind = 'bird' AND started >= :since AND started < :until AND sense = 'sight' AND counted AND flock NOT NULL
)
SELECT flock, max(there) FROM (
    SELECT flock, sum(step) OVER (PARTITION BY source, flock ORDER BY at, step) AS there FROM (
        SELECT source, flock, started AS at, 1 AS step FROM birds
        UNION ALL SELECT source, flock, max(last_seen, started + 0.001), -1 FROM birds)
) GROUP BY flock
"""
_ESTIMATES = """
SELECT species, count(*) FILTER (WHERE first_seen < :today), count(*) FILTER (WHERE first_seen >= :today),
    count(*) FILTER (WHERE first_seen < :today AND last_seen >= :today)
FROM individuals WHERE visits + settled > 1 GROUP BY species
"""


class Census(NamedTuple):
    earlier: int = 0  # known before today
    new: int = 0
    returning: int = 0

    @property
    def today(self) -> int:
        return self.new + self.returning

    @property
    def known(self) -> int:
        return self.earlier + self.new

    def at_least(self, earlier: int, today: int) -> "Census":
        """A bird that no gallery accounts for is taken for a known one, while there is one that it could be."""
        earlier, today = max(self.earlier, earlier), max(self.today, today)
        returning = min(today - self.new, earlier)
        return Census(earlier, today - returning, returning)


def census(journal: Journal, today: tuple[float, float]) -> Census:
    database, week = journal.database, (today[0] - REMEMBERED, today[0])
    estimates = {species: Census(*figures) for species, *figures in database.execute(_ESTIMATES, {"today": today[0]})}
    seen_before = Counter(dict(database.execute("SELECT species, visits FROM totals WHERE sense = 'sight'").fetchall()))
    for tally in counts.tallies(journal, *today):
        if tally.sense == "sight" and tally.species:
            seen_before[tally.species] -= tally.visits
    past = _past_crowds(journal, week, (journal.generation, *counts.tallies(journal, *week)))
    present = _crowds(journal, today, by_species=True)
    each = [
        estimates.get(species, Census()).at_least(past.get(species, min(visits, 1)), present.get(species, 0))
        for species, visits in seen_before.items()
    ]
    return Census(*map(sum, zip(*each, strict=True))).at_least(past.get("", 0), most_at_once(journal, *today))


def most_at_once(journal: Journal, since: float, until: float) -> int:
    return _crowds(journal, (since, until), by_species=False).get("", 0)


def _crowds(journal: Journal, span: tuple[float, float], *, by_species: bool) -> dict[str, int]:
    """The most birds in view at once, of each species, or under "" of all."""
    values = {"since": span[0], "until": span[1], "by_species": by_species}
    return dict(journal.database.execute(_CROWDS, values).fetchall())


@lru_cache(maxsize=1)
def _past_crowds(journal: Journal, span: tuple[float, float], _counts: object) -> dict[str, int]:
    """It reads a week of visits, so it is done again only when their counts have changed."""
    return _crowds(journal, span, by_species=True) | _crowds(journal, span, by_species=False)
