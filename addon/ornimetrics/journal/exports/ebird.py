"""The eBird record format: 19 columns and no header. Each day is one incidental checklist."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal.exports.common import line, local, place_for
from ornimetrics.journal.read_only import ReadOnlyJournal
from ornimetrics.journal.reading import VisitFilter
from ornimetrics.journal.visit import Visit
from ornimetrics.settings.model import Settings
from ornimetrics.taxonomy.names import common_name

_METHOD = "Recorded by an unattended camera or microphone and identified by Ornimetrics."


def write(journal: ReadOnlyJournal, wanted: VisitFilter, settings: Settings) -> Iterator[bytes]:
    place, empty = place_for("An eBird file", settings), True
    # Another program's word is not this station's, and may have gone to eBird already.
    sure = (visit for visit in journal.visits(wanted) if visit.vouched and not visit.imported)
    for _, visits in groupby(sure, lambda visit: local(visit.started, settings).date()):
        by_species: defaultdict[str, list[Visit]] = defaultdict(list)
        for visit in visits:
            by_species[visit.species or ""].append(visit)
        # eBird tells checklists apart by their start, so every row of a day has the same one.
        start = local(min(found[-1].started for found in by_species.values()), settings)
        where = (_plain(settings.name), round(place.latitude, 5), round(place.longitude, 5))
        when = (f"{start:%m/%d/%Y}", f"{start:%H:%M}")
        state_and_country, effort = ("", ""), ("Incidental", 1, "", "N", "", "")
        for species, found in sorted(by_species.items()):
            genus, _, epithet = _plain(species).partition(" ")
            # X is "present": visits say nothing of how many birds made them.
            bird = (_plain(common_name(species)), genus, epithet, "X", _evidence(found))
            yield line((*bird, *where, *when, *state_and_country, *effort, _METHOD))
            empty = False
    if empty:
        raise OrnimetricsError("No bird was named with enough certainty for eBird in that time.")


def _evidence(visits: list[Visit]) -> str:
    senses = Counter(visit.sense for visit in visits)
    checked = sum(visit.corrected for visit in visits)
    return f"Visits seen: {senses['sight']}. Heard: {senses['sound']}. Checked by a person: {checked}."


def _plain(text: str) -> str:
    """The importer does not understand quoting."""
    return " ".join(re.sub(r'[",]', " ", text).split())
