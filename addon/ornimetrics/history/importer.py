"""Finds out what a file or folder is, and adds its records to the journal."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ornimetrics.capture.files import MEDIA_ENDINGS, is_recording, media_files
from ornimetrics.errors import OrnimetricsError
from ornimetrics.evaluation.batch import Batch
from ornimetrics.history import detections, own_csv, trail_cameras
from ornimetrics.history.cells import Clock
from ornimetrics.history.report import Report
from ornimetrics.history.text_table import TextTable
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch
from ornimetrics.journal import foreign, imports
from ornimetrics.journal.imports import Record
from ornimetrics.journal.journal import Journal
from ornimetrics.messages.sense import Send, WorkerConfig
from ornimetrics.settings.model import Settings
from ornimetrics.sound import bouts

Runs = tuple[float, float] | None  # the longest gap and duration, of records that are joined
_BOUTS = bouts.MAX_GAP, bouts.MAX_DURATION


def import_path(journal: Journal, path: Path, settings: Settings, send: Send) -> Report:
    """A file that cannot be read to its end adds nothing."""
    report = Report(path.absolute().name.encode(errors="replace").decode())
    fetch(choose("range", {}))  # with the names of all birds
    try:
        with contextlib.ExitStack() as stack:
            with _read(path, settings, send, report) as (found, runs):
                records = stack.enter_context(imports.in_order_of_time(found, journal.folder))
            records = detections.joined(records, *runs) if runs else records
            report.id, report.added, report.repeated = imports.add(journal, report.name, str(report.format), records)
    except OSError as error:
        report.error = f"{str(error.strerror or error).lower()}."
    except OrnimetricsError as error:
        report.error = str(error)
    return report


@contextlib.contextmanager
def _read(path: Path, settings: Settings, send: Send, report: Report) -> Iterator[tuple[Iterable[Record], Runs]]:
    zone = settings.time_zone
    if path.is_dir() or path.suffix.lower() in MEDIA_ENDINGS:
        path.stat()
        files = [one for one in (media_files(path) if path.is_dir() else [path]) if not is_recording(one)]
        if not files:
            raise OrnimetricsError("it holds no photo or video. Name a database or a table by its own path.")
        report.format, batch = "Trail camera", Batch(WorkerConfig(replace(settings, cameras=())), send)
        yield trail_cameras.records(files, batch, report), (trail_cameras.MAX_GAP, trail_cameras.MAX_DURATION)
    elif foreign.is_database(path):
        with foreign.read(path) as (layout, rows):
            report.format = layout.program
            yield (
                detections.records(rows, layout.sense, Clock(zone), report),
                _BOUTS if layout.sense == "sound" else None,
            )
    elif {"date", "time", "sci_name"} <= set((table := TextTable(path, detections.BIRD_DB_COLUMNS)).columns):
        report.format, clock = "BirdNET-Pi", Clock(zone, day_first=table.is_day_first())
        yield detections.records(detections.in_bird_db(table), "sound", clock, report), _BOUTS
    elif own_csv.is_own(table):
        report.format = "CSV"
        yield own_csv.records(table, zone, report), None
    else:
        raise OrnimetricsError(
            "it is not a database, BirdDB.txt or a station's CSV. Save a workbook as CSV, and unpack an archive."
            if table.columns != [""]
            else "it is empty."
        )
