"""Where examples are kept: the journal's corrected visits, and the files that `ornimetrics train` installs."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ornimetrics.errors import OrnimetricsError
from ornimetrics.files import write_atomically
from ornimetrics.journal.journal import Journal
from ornimetrics.learning.lessons import Example
from ornimetrics.learning.specimens import vectors

MOST_OF_A_LABEL = 40
FILE = "trained.npz"


def taught_visits(journal: Journal) -> list[int]:
    """The newest corrected visits of each label."""
    rows = journal.database.execute(
        "SELECT value FROM (SELECT DISTINCT sense, kind, species FROM visits INDEXED BY visits_corrected "
        "WHERE corrected) AS label, json_each((SELECT json_group_array(number) FROM ("
        "SELECT number FROM visits INDEXED BY visits_corrected WHERE corrected AND sense = label.sense "
        "AND kind = label.kind AND species IS label.species AND NOT test ORDER BY started DESC LIMIT ?)))",
        (MOST_OF_A_LABEL,),
    )
    return [row[0] for row in rows]


def from_visits(journal: Journal, numbers: Sequence[int]) -> list[Example]:
    query = (
        "SELECT kind, species, model, instr(answer, json_quote(coalesce(species, kind))), vector "
        "FROM visits JOIN observations ON visit = number JOIN features USING (visit) WHERE number = ? "
        "AND model NOT LIKE '%:%'"  # not an embedder's
    )
    found = []
    for number in numbers:
        if rows := journal.database.execute(query, (number,)).fetchall():
            kind, species, model, foreseen, _ = rows[0]
            found.append(Example(kind, species, vectors([row["vector"] for row in rows]), model, bool(foreseen)))
    return found


def installed(data: Path) -> list[Example]:
    if not (path := data / FILE).exists():
        return []
    try:
        with np.load(path) as arrays:
            return [
                Example(kind, species or None, arrays[f"arr_{index}"], model, foreseen == "True", key)
                for index, (kind, species, model, foreseen, key) in enumerate(arrays["labels"].tolist())
            ]
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        raise OrnimetricsError(f"{path} cannot be read. Remove it, and run 'ornimetrics train' again.") from None


def install(data: Path, examples: Sequence[Example]) -> None:
    content, labels = (
        io.BytesIO(),
        [(one.kind, one.species or "", one.model, one.foreseen, one.key) for one in examples],
    )
    np.savez(content, *(one.features.astype(np.float16) for one in examples), labels=np.array(labels, str))
    try:
        data.mkdir(parents=True, exist_ok=True)
        write_atomically(data / FILE, content.getvalue())
    except OSError as error:
        raise OrnimetricsError(f"{data / FILE} cannot be written: {error.strerror}.") from None
