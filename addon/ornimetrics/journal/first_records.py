"""Each species on the life list has one first record, and no visit that still waits to be that.

The visits of any other species wait for the user's word.
"""

from collections.abc import Iterable

from ornimetrics.journal.counts import on_life_list
from ornimetrics.journal.journal import Journal


def settle_first_records(journal: Journal, changed: Iterable[str | None]) -> None:
    """Call it inside a transaction. A species that lacks a first record gets its oldest vouched visit."""
    for species in filter(None, changed):
        if on_life_list(journal, species):
            journal.database.execute(
                "UPDATE visits SET first_record = 1 WHERE number = ("
                "SELECT number FROM visits WHERE species = :name AND vouched AND counted ORDER BY started LIMIT 1) "
                "AND NOT EXISTS (SELECT 1 FROM visits INDEXED BY first_records WHERE first_record AND species = :name)",
                {"name": species},
            )
            journal.database.execute(
                "UPDATE visits INDEXED BY unconfirmed_records SET review = NULL "
                "WHERE review = 'first_record' AND species = ?",
                (species,),
            )
        else:
            journal.database.execute(
                "UPDATE visits INDEXED BY visits_by_species SET review = 'first_record' "
                "WHERE species = ? AND review IS NULL AND counted AND NOT corrected",
                (species,),
            )
