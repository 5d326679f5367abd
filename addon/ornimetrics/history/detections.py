"""The detections of BirdNET-Pi, BirdNET-Go and WhosAtMyFeeder, and the bouts that runs of them make."""

from collections.abc import Iterable, Iterator

from ornimetrics.history.cells import Clock, confidence_of, species_of
from ornimetrics.history.report import Report
from ornimetrics.history.text_table import TextTable
from ornimetrics.journal.foreign import Detection
from ornimetrics.journal.imports import Record
from ornimetrics.kinds import Kind

BIRD_DB_COLUMNS = ("date", "time", "sci_name", "com_name", "confidence", "lat", "lon", "cutoff", "week")
WINDOW = 3.0  # seconds that BirdNET hears at a time


def in_bird_db(table: TextTable) -> Iterator[Detection]:
    for line, row in table.rows():
        time = f"{row.get('date', '')} {row.get('time', '')}"
        yield Detection(line, time, row.get("sci_name"), row.get("com_name"), row.get("confidence", ""), None, None)


def records(detections: Iterable[Detection], sense: str, clock: Clock, report: Report) -> Iterator[Record]:
    """All are vouched for: they passed their own program's limits, and are on the list that the user knows."""
    length = WINDOW if sense == "sound" else 0.0
    for one in detections:
        try:
            started, species = clock.read(one.time), species_of(one.scientific, one.common)
            confidence = confidence_of(one.confidence)
        except ValueError as error:
            report.refuse(f"Row {one.row}", error)
            continue
        if species is None or one.verdict == "false_positive":
            report.left_out += 1
            continue
        source, checked = str(one.camera or report.format), one.verdict == "correct"
        yield Record(
            started,
            started + length,
            sense,
            source,
            Kind.BIRD.value,
            species,
            confidence,
            vouched=True,
            checked=checked,
        )


def joined(in_order: Iterable[Record], max_gap: float, max_duration: float) -> Iterator[Record]:
    """Each run of one animal at one source, as one record."""
    runs: dict[tuple[str, str, str | None], Record] = {}
    for one in in_order:
        run = runs.get(key := (one.source, one.kind, one.species))
        if run and one.started - run.ended <= max_gap and one.ended - run.started <= max_duration:
            runs[key] = run._replace(
                ended=max(run.ended, one.ended),
                confidence=max(run.confidence, one.confidence),
                vouched=run.vouched or one.vouched,
                checked=run.checked or one.checked,
            )
        else:
            runs[key] = one
            if run:
                yield run
    yield from runs.values()
