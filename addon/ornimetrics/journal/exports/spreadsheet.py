"""CSV, one row a visit."""

import codecs
from collections.abc import Callable, Iterator

from ornimetrics.journal.exports.common import line, local
from ornimetrics.journal.read_only import ReadOnlyJournal
from ornimetrics.journal.reading import VisitFilter
from ornimetrics.journal.visit import Visit
from ornimetrics.settings.model import Settings

COLUMNS: dict[str, Callable[[Visit, Settings], object]] = {
    "date": lambda visit, settings: local(visit.started, settings).date(),
    "time": lambda visit, settings: local(visit.started, settings).time(),
    "started": lambda visit, settings: local(visit.started, settings).isoformat(),
    "seconds": lambda visit, _: round(visit.last_seen - visit.started, 1),
    "sense": lambda visit, _: visit.sense,
    "source": lambda visit, settings: settings.source_name(visit.source),
    "kind": lambda visit, _: visit.kind,
    "common_name": lambda visit, _: visit.common_name,
    "species": lambda visit, _: visit.species,
    "confidence": lambda visit, _: None if visit.corrected else round(visit.answer.confidence, 3),
    "checked": lambda visit, _: visit.corrected,
    "model_kind": lambda visit, _: visit.answer.kind.value,
    "model_species": lambda visit, _: visit.answer.species,
    "individual": lambda visit, _: visit.individual,
    "first_record": lambda visit, _: visit.first_record,
    "favourite": lambda visit, _: visit.favourite,
    "visit": lambda visit, _: visit.id,
    "intruder": lambda visit, settings: visit.kind in settings.intruders_at(visit.source),
    "individual_name": lambda visit, _: visit.individual_name,
    "first_this_year": lambda visit, settings: visit.is_first_of_year(settings.time_zone),
    "back_after_days": lambda visit, _: visit.back_after_days,
    "vouched": lambda visit, _: visit.vouched,
    "imported": lambda visit, _: visit.imported is not None,
}


def write(journal: ReadOnlyJournal, wanted: VisitFilter, settings: Settings) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + line(COLUMNS)  # without the mark, Excel garbles accents
    for visit in journal.visits(wanted):
        yield line(cell(visit, settings) for cell in COLUMNS.values())
