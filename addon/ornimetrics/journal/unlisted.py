"""Species that no list has: those that the user has added on purpose, and those that a misspelt correction made."""

from ornimetrics.journal import counts
from ornimetrics.journal.journal import Journal
from ornimetrics.taxonomy import names


def add(journal: Journal, species: str) -> None:
    with journal.database as database:
        database.execute("INSERT OR IGNORE INTO added_species VALUES (?)", (species,))


def own_species(journal: Journal) -> set[str]:
    """Those that were added, and those that only a model has named."""
    return (_added(journal) | (counts.by_species(journal).keys() - names.birds().keys())) - invented(journal).keys()


def invented(journal: Journal) -> dict[str, int]:
    """With their visits."""
    query = (
        "SELECT 1 FROM visits INDEXED BY visits_corrected "
        "WHERE corrected AND sense IN ('sight', 'sound') AND kind = 'bird' AND species = ?"
    )
    added = _added(journal)
    return {
        species: visits
        for species, visits in counts.by_species(journal).items()
        if species not in names.birds()
        and species not in added
        and journal.database.execute(query, (species,)).fetchone()
    }


def visits_of(journal: Journal, species: str) -> list[str]:
    query = "SELECT id FROM visits INDEXED BY visits_by_species WHERE species = ?"
    return [visit for (visit,) in journal.database.execute(query, (species,))]


def move_individuals(journal: Journal, species: str, into: str) -> None:
    """Before their visits are corrected, so that those stay with their birds."""
    with journal.database as database:
        database.execute("UPDATE individuals SET species = ? WHERE species = ?", (into, species))


def _added(journal: Journal) -> set[str]:
    return {species for (species,) in journal.database.execute("SELECT species FROM added_species")}
