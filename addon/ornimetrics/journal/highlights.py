"""The visits that are best to look at, or to listen to."""

import json
from dataclasses import replace

from ornimetrics.journal import reading
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.visit import Visit

RECENT = 1000  # visits that are compared, beside as many favourites
ENOUGH_PIXELS = 400  # a bird that is longer makes no better picture

# Pictures before recordings; then what is starred, does not look unwell, is new, and is surely named.
_BEST_FIRST = f"""
SELECT id, species FROM visits NOT INDEXED CROSS JOIN observations ON visit = number
WHERE number IN (SELECT value FROM json_each(:numbers)) AND kind = 'bird' AND counted
AND EXISTS (SELECT 1 FROM media WHERE media.visit = number AND role IN ('picture', 'recording'))
ORDER BY sense = 'sight' DESC, favourite DESC, review IS 'welfare', first_record AND :firsts DESC, vouched DESC,
    species IS NULL, coalesce(
        (SELECT quality * min(pixels, {ENOUGH_PIXELS}) * iif(infrared, 0.5, 1) FROM crops
            WHERE crops.visit = number AND rank = 0),
        json_extract(answer, '$.confidence')) DESC,
    started DESC
"""  # noqa: S608 - constants


def best(journal: Journal, wanted: reading.VisitFilter, limit: int, *, each_species: bool = False) -> list[Visit]:
    """Birds only, best first. With `each_species`, only the best of each, and of those that have no name."""
    numbers = [
        number
        for among in (wanted, replace(wanted, favourite=True))
        for number in reading.numbers(journal, among, RECENT)
    ]
    values = {"numbers": json.dumps(numbers), "firsts": wanted.species is None}
    chosen: dict[str | None, str] = {}
    for visit, species in journal.database.execute(_BEST_FIRST, values):
        chosen.setdefault(species if each_species else visit, visit)
    return list(filter(None, (reading.get(journal, visit) for visit in list(chosen.values())[:limit])))
