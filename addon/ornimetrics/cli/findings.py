"""What `analyze` prints."""

import json
import os
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ornimetrics.capture.files import is_photo, media_files
from ornimetrics.capture.sources import is_stream
from ornimetrics.cli.bars import Bars
from ornimetrics.cli.explain import trace_lines, trace_record
from ornimetrics.evaluation.batch import Batch, Outcome
from ornimetrics.kinds import Kind
from ornimetrics.messages.finding import Finding
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.redaction import redact
from ornimetrics.settings.model import Settings
from ornimetrics.taxonomy.groups import english_group
from ornimetrics.taxonomy.names import common_name

MIN_GUESS = 0.01  # a lesser one would be printed as 0%


def print_findings(
    paths: Sequence[str], config: WorkerConfig, day: date | None, *, as_json: bool, explain: bool
) -> bool:
    """Whether every file could be read."""
    table = Table("File", "Captured", "When", "What", "Confidence", "Best guesses", box=box.SIMPLE_HEAD)
    table.columns[0].overflow = "fold"
    sources: dict[Path, str] = {}
    explanations: list[str] = []
    fine = True
    with Bars() as bars:
        for given in paths:
            if not (found := {} if is_stream(given) else _files(given)):
                cause = (
                    "give a camera to `serve`"
                    if is_stream(given)
                    else "the folder holds no photos, videos or recordings"
                )
                bars.say(f"{redact(given)}: {cause}.")
                fine = False
            sources |= found
        task = bars.add_task("Analysing", total=len(sources), visible=not as_json)
        done: list[Path] = []
        batch = Batch(config, bars.show_download, day, explain=explain, thorough=True)
        for outcome in batch.run(sources, lambda share: bars.update(task, completed=len(done) + share)):
            done.append(outcome.path)
            bars.update(task, completed=len(done))
            if outcome.error:
                bars.say(str(outcome.error))
                fine = False
            elif as_json:
                for record in _records(sources[outcome.path], outcome):
                    print(json.dumps(record), flush=True)  # noqa: T201
            else:
                explanations += trace_lines(sources[outcome.path], outcome.traces) if outcome.traces else ()
                for row in _rows(sources[outcome.path], outcome, config.settings):
                    table.add_row(*map(Text, row))
    if explanations:
        print(*explanations, sep="\n")  # noqa: T201
    if table.rows:
        console = Console()
        console.width = console.width if console.is_terminal else 200
        console.print(table)
    return fine


def _files(given: str) -> dict[Path, str]:
    """Each file, and its path as the user gave it."""
    path = Path(given)
    if not path.is_dir():
        return {path: given}
    return {file: os.path.join(given, file.relative_to(path)) for file in media_files(path)}  # noqa: PTH118


def _records(source: str, outcome: Outcome) -> Iterator[dict[str, object]]:
    captured = {"captured": outcome.captured and outcome.captured.isoformat(timespec="seconds")}
    yield from (_record(source, finding) | captured for finding in outcome.findings)
    for trace in outcome.traces:
        yield {"source": source, "track": trace_record(trace)}


def _record(source: str, finding: Finding) -> dict[str, object]:
    answer = finding.answer
    return {
        "source": source,
        "sense": finding.sense,
        "kind": answer.kind,
        "species": answer.species,
        "common_name": answer.species and common_name(answer.species),
        "confidence": round(answer.confidence, 3),
        "candidates": [{"species": one.species, "confidence": round(one.confidence, 3)} for one in answer.candidates],
        "start": round(finding.start, 2),
        "end": round(finding.end, 2),
        "group": answer.group,
        "detail": answer.detail,
        "certainty": answer.certainty,
        "unusual": answer.unusual,
        "box": finding.box and [round(edge, 4) for edge in finding.box],
        "pixels": finding.pixels,
    }


def _rows(source: str, outcome: Outcome, settings: Settings) -> Iterator[tuple[str, ...]]:
    file = source, f"{outcome.captured:%Y-%m-%d %H:%M %Z}".strip() if outcome.captured else ""
    if not outcome.findings:
        yield *file, "", "no bird" if outcome.sound_only else "no animal", "", ""
    for index, finding in enumerate(outcome.findings):
        answer = finding.answer
        when = "" if is_photo(outcome.path) else f"{_clock(finding.start)} to {_clock(finding.end)}"
        guesses = (
            f"{common_name(one.species)} {one.confidence:.0%}"
            for one in answer.candidates
            if one.confidence >= MIN_GUESS
        )
        confidence = " ".join(filter(None, (f"{answer.confidence:.0%}", answer.certainty, answer.detail)))
        what = _what(finding, settings) + (", heard" if finding.sense == "sound" and not outcome.sound_only else "")
        yield *(("", "") if index else file), when, what, confidence, ", ".join(guesses)


def _what(finding: Finding, settings: Settings) -> str:
    answer = finding.answer
    if answer.species:
        return common_name(answer.species) + (" (unusual here)" if answer.unusual else "")
    if finding.sense == "sound" and answer.kind is Kind.BIRD:
        return "unknown bird"
    if answer.kind is Kind.POULTRY:
        return "poultry"
    noun = english_group(answer.group, settings) if answer.group else answer.kind.value
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds, 1), 60)
    return f"{minutes:.0f}:{seconds:04.1f}"
