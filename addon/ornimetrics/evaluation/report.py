"""The tables and contact sheets of an evaluation."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from ornimetrics.capture.frames import whole
from ornimetrics.evaluation.scoring import Case, Scores
from ornimetrics.evaluation.viewing import frame_at
from ornimetrics.kinds import Kind
from ornimetrics.taxonomy.names import common_name

SIZES = (0, 50, 100, 200, math.inf)
MISTAKES = ("false alert", "missed", "false visit", "wrong kind", "wrong species")
TILE, CAPTION, COLUMNS, MAX_TILES = 200, 48, 6, 60
HEADINGS = (
    "",
    "Animals",
    "Found",
    "Right kind",
    "Visits",
    "False alerts",
    "In video, an hour",
    "Named correctly",
    "Precision",
)


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (headings, ["---"] * len(headings), *rows))


def percent(part: float | None, of: float = 1) -> str:
    return "" if part is None or not of else f"{part / of:.1%}"


def summary(scores: Scores) -> str:
    parts = {
        "All": scores,
        "Day": scores.where(lambda case: not case.night, scores.day_hours),
        "Night": scores.where(lambda case: case.night, scores.night_hours),
    }
    for low, high in pairwise(SIZES):
        name = f"{low} to {high - 1} px" if high < math.inf else f"{low} px and more"
        parts[name] = Scores([case for case in scores.cases if case.pixels and low <= case.pixels < high], scores.hours)
    for kind in Kind:
        parts[kind.capitalize()] = Scores([case for case in scores.cases if _kind(case) is kind], scores.hours)
    table = markdown_table(HEADINGS, (row(name, part) for name, part in parts.items() if part.cases or name == "All"))
    notes = [f"{scores.hours * 60:.1f} minutes of video."] if scores.hours else []
    if scores.empties:
        notes.append(f"{scores.empties_with_visit} of {scores.empties} empty files gave a visit.")
    return f"{table}\n\n{' '.join(notes)}".strip()


def row(name: str, scores: Scores) -> tuple[object, ...]:
    return (
        name,
        scores.animals,
        percent(scores.found, scores.animals),
        percent(scores.count(lambda case: case.kind_is_right), scores.animals),
        scores.visits,
        scores.false_alerts,
        "" if (rate := scores.false_alerts_an_hour) is None else f"{rate:.1f}",
        percent(scores.named_share),
        percent(scores.naming_precision),
    )


def _kind(case: Case) -> Kind | None:
    return case.label.kind if case.label else case.finding.answer.kind if case.finding else None


def write_sheets(scores: Scores, folder: Path) -> str:
    """Saves a contact sheet for each sort of mistake, and gives the Markdown that shows them."""
    mistakes: dict[str | None, list[Case]] = defaultdict(list)
    for case in scores.cases:
        mistakes[case.mistake].append(case)
    sections = []
    for mistake in MISTAKES:
        path = folder / f"{mistake.replace(' ', '-')}.jpg"
        path.unlink(missing_ok=True)
        if cases := mistakes[mistake]:
            _sheet(cases[:MAX_TILES]).save(path, quality=88)
            shown = f", the first {MAX_TILES} shown" if len(cases) > MAX_TILES else ""
            sections.append(f"## {mistake.capitalize()}: {len(cases)}{shown}\n\n![{mistake}]({path.name})")
    return "\n\n".join(sections)


def _sheet(cases: Sequence[Case]) -> Image.Image:
    sheet = Image.new("RGB", (min(len(cases), COLUMNS) * TILE, math.ceil(len(cases) / COLUMNS) * (TILE + CAPTION)))
    font = ImageFont.load_default(12)
    for index, case in enumerate(cases):
        tile = Image.new("RGB", (TILE - 4, TILE + CAPTION))
        picture, at = _picture(case)
        tile.paste(picture)
        label, answer = case.label, case.finding.answer if case.finding else None
        truth = "nothing" if label is None else common_name(label.species) if label.species else label.kind
        said = "nothing" if answer is None else f"{common_name(answer.species or answer.kind)} {answer.confidence:.0%}"
        where = f"{case.path.parent.name}/{case.path.name}"[-26:] + (f" {at:.0f} s" if at else "")
        ImageDraw.Draw(tile).multiline_text((2, TILE - 2), f"{where}\nis: {truth}\nsaid: {said}", font=font, spacing=2)
        sheet.paste(tile, (index % COLUMNS * TILE, index // COLUMNS * (TILE + CAPTION)))
    return sheet


def _picture(case: Case) -> tuple[Image.Image, float]:
    finding, label = case.finding, case.label
    at = finding.shown_at if finding else ((label.start or 0) + (label.end or label.start or 2)) / 2 if label else 0
    frame = frame_at(case.path, at)
    if frame is None:
        return Image.new("RGB", (1, 1)), at
    box = finding.box if finding else next(iter(label.boxes if label else ()), None)
    window = whole(frame)
    if box:
        box = box.scaled(frame.width, frame.height)
        window = box.window(max(box.size * 1.5, 64), frame.width, frame.height)
    scale = (TILE - 4) / window.size
    size = max(round(window.width * scale), 1), max(round(window.height * scale), 1)
    return Image.fromarray(frame.window(window, TILE)).resize(size), at if finding or (label and label.end) else 0
