"""The CSV that a station exports."""

import re
from collections.abc import Iterator, Mapping

from ornimetrics.history.cells import Clock, confidence_of, number_of, species_of
from ornimetrics.history.report import Report
from ornimetrics.history.text_table import TextTable
from ornimetrics.journal.imports import Record
from ornimetrics.kinds import Kind
from ornimetrics.taxonomy import names

MAX_SECONDS = 7 * 86400
_ID = re.compile(r"[\w-]{8,64}", re.ASCII)  # and not what a spreadsheet made of it, such as 1.2E+31
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+@-])")
# Spreadsheets translate "true".
_TRUE = frozenset(
    {"true", "1", "yes", "wahr", "vrai", "waar", "verdadero", "vero", "verdadeiro", "sant", "sann", "sand", "tosi"}
    | {"prawda", "pravda", "igaz", "истина"}
)


def is_own(table: TextTable) -> bool:
    columns = set(table.columns)
    return bool(columns & {"species", "common_name"}) and ("started" in columns or {"date", "time"} <= columns)


def records(table: TextTable, zone: str, report: Report) -> Iterator[Record]:
    exact = "started" in table.columns
    clock = Clock(zone, day_first=exact or table.is_day_first())
    for line, row in table.rows():
        try:
            yield _record(row, clock.read(row.get("started") if exact else f"{row.get('date')} {row.get('time')}"))
        except ValueError as error:
            report.refuse(f"Row {line}", error)


def _record(row: Mapping[str, str], started: float) -> Record:
    def text(column: str) -> str:
        return _FORMULA_GUARD.sub("", row.get(column, ""))

    def is_set(column: str) -> bool:
        return text(column).lower() in _TRUE

    kind, sense = row.get("kind", Kind.BIRD.value).lower(), row.get("sense", "sight").lower()
    if kind not in set(Kind):
        raise ValueError(f"'{kind[:40]}' is not a kind of visitor.")
    if sense not in {"sight", "sound"}:
        raise ValueError(f"'{sense[:40]}' is neither sight nor sound.")
    name, species = text("species"), None
    if kind == Kind.BIRD and (name or text("common_name")):
        # A user may have taught a station a species that no list has.
        species = names.find(name) or names.find(text("common_name")) or names.identify(name)
        species = species or species_of(name, text("common_name"))
    return Record(
        started=started,
        ended=started + number_of(text("seconds") or 0, "a number of seconds", MAX_SECONDS),
        sense=sense,
        source=text("source") or "CSV",
        kind=kind,
        species=species,
        confidence=confidence_of(text("confidence") or 1),
        # The first release's export says only of some visits that they were sure, and a user's own list of none.
        vouched=is_set("checked") or is_set("vouched" if "vouched" in row else "first_record") or "checked" not in row,
        checked=is_set("checked"),
        favourite=is_set("favourite"),
        individual=text("individual_name") or None,
        id=text("visit") if _ID.fullmatch(text("visit")) else None,
    )
