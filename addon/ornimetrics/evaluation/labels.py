"""Reads what a folder is known to hold: from its `labels.csv`, or else from the names of its subfolders."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ornimetrics.capture.files import media_files
from ornimetrics.errors import OrnimetricsError
from ornimetrics.geometry import WHOLE, Box
from ornimetrics.kinds import Kind
from ornimetrics.settings.model import Place
from ornimetrics.taxonomy import names

TABLE = "labels.csv"
_EMPTY = {"", "empty", "nothing", "none", "background", "noise", "nobird", "notananimal"}
_KINDS = {f"{kind}{plural}": kind for kind in Kind for plural in ("", "s")} | {
    **dict.fromkeys(("rat", "rats", "mouse", "mice"), Kind.RODENT),
    **dict.fromkeys(("stoat", "stoats", "weasel", "weasels"), Kind.MARTEN),
    **dict.fromkeys(("hare", "hares"), Kind.RABBIT),
    **dict.fromkeys(("hen", "hens", "chicken", "chickens"), Kind.POULTRY),
    "foxes": Kind.FOX,
    "people": Kind.PERSON,
}
_COLUMNS = {"filename": "file", "path": "file", "latitude": "lat", "longitude": "lon", "scientificname": "species"}
BOX_SLACK = 0.05  # of the frame: labelling tools let a box stick out a little


class LabelError(OrnimetricsError):
    """The labels cannot be read."""


@dataclass(frozen=True)
class Label:
    """One animal in a file, or a file that holds none. A file may have several."""

    path: Path
    kind: Kind | None
    species: str | None = None
    place: Place | None = None
    start: float | None = None  # seconds into the file; None for all of it
    end: float | None = None
    boxes: tuple[Box, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)  # the whole row, by lower-case heading without spaces


def read_labels(folder: Path) -> list[Label]:
    if not folder.is_dir():
        raise LabelError(f"{folder}: there is no such folder.")
    table = next((path for path in folder.iterdir() if path.name.lower() == TABLE), None)
    labels = list(_from_table(table)) if table else [_from_folder_name(folder, path) for path in media_files(folder)]
    if not labels:
        raise LabelError(f"{table or folder}: it holds no photos, videos or recordings.")
    return labels


def _from_folder_name(folder: Path, path: Path) -> Label:
    if path.parent == folder:
        raise LabelError(f"{path}: it has no label. Add a {TABLE}, or sort the files into a folder for each label.")
    name = path.relative_to(folder).parts[0].replace("_", " ")
    key = names.name_key(name)
    if key in _EMPTY or key in _KINDS:
        return Label(path, _KINDS.get(key))
    if species := _species(name):
        return Label(path, Kind.BIRD, species)
    raise LabelError(f"{folder / path.relative_to(folder).parts[0]}: '{name}' is not a kind, a species or 'empty'.")


def _from_table(table: Path) -> Iterator[Label]:
    try:
        text = table.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise LabelError(f"{table}: it is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    for delimiter in ",;\t|":
        rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
        try:
            headings = ([_COLUMNS.get(key, key) for key in map(names.name_key, row)] for row in rows)
            heading = next((heading for heading in headings if "file" in heading), None)
        except csv.Error:
            continue
        if heading is None:
            continue
        try:
            if twice := [name for name in ("file", "kind", "species") if heading.count(name) > 1]:
                raise ValueError(f"two columns give the {twice[0]}")  # noqa: TRY301
            for row in rows:
                if any(cell.strip() for cell in row[len(heading) :]):
                    raise ValueError("it has more cells than there are headings")  # noqa: TRY301
                if any(cell.strip() for cell in row):
                    yield _label(table.parent, dict(zip(heading, (" ".join(c.split()) for c in row), strict=False)))
        except (ValueError, csv.Error) as error:
            raise LabelError(f"{table}, line {rows.line_num}: {error}.") from None
        return
    raise LabelError(f"{table}: no row has the heading 'file'.")


def _label(folder: Path, row: Mapping[str, str]) -> Label:
    name = row.get("file", "").replace("\\", "/")
    spellings = (folder / name, *(folder / unicodedata.normalize(form, name) for form in ("NFC", "NFD")))
    path = next((path for path in spellings if path.is_file()), None)
    if path is None:
        raise ValueError(f"there is no file '{name}'")
    if "kind" not in row and "species" not in row:  # a list of empty files, unless a heading is misspelt
        for heading, cell in row.items():
            if names.name_key(cell) in _KINDS or names.find(cell):
                raise ValueError(f"'{cell}' is under '{heading}'; name that column 'kind' or 'species'")
    kind, species = names.name_key(row.get("kind", "")), None
    if kind not in _EMPTY and kind not in _KINDS:
        raise ValueError(f"'{row['kind']}' is not a kind; use one of {', '.join(Kind)}, or leave it empty")
    if names.name_key(row.get("species", "")) not in _EMPTY and not (species := _species(row["species"])):
        raise ValueError(f"'{row['species']}' is not a known species; give its scientific name")
    latitude, longitude = _number(row, "lat", 90), _number(row, "lon", 180)
    if (latitude is None) != (longitude is None):
        raise ValueError("give both lat and lon, or neither")
    return Label(
        path,
        _KINDS.get(kind, Kind.BIRD if species else None),
        species,
        None if latitude is None or longitude is None else Place(latitude, longitude),
        _number(row, "start"),
        _number(row, "end"),
        tuple(_box(text) for text in row.get("boxes", "").split(";") if text.strip()),
        row,
    )


def _species(name: str) -> str | None:
    """A bird that no list knows is taken as a scientific name, unless it starts like a common one."""
    species = names.identify(name)
    if species is None or species in names.birds():
        return species
    return None if any(common.startswith(species.split()[0] + " ") for common in names.birds().values()) else species


def _number(row: Mapping[str, str], column: str, limit: float = math.inf) -> float | None:
    if not (text := row.get(column)):
        return None
    try:
        number = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise ValueError(f"{column} '{text}' is not a number") from None
    if limit == math.inf and re.fullmatch(r"(?!0,)[^,]*,\d{3}", text):
        raise ValueError(f"{column} '{text}' could be thousands or a fraction; write it without the comma")
    if not abs(number) <= limit:
        raise ValueError(f"{column} '{text}' is out of range")
    return number


def _box(text: str) -> Box:
    corners = [float(number) for number in text.replace(",", ".").split()]
    if len(corners) != len(WHOLE) or not all(-BOX_SLACK <= corner <= 1 + BOX_SLACK for corner in corners):
        raise ValueError(f"the box '{text}' is not four numbers from 0 to 1")
    return Box(*corners)
