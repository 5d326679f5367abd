"""The ids of cameras and microphones. Visits and entities hang on them, so none is changed, or given out twice."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TypeAlias

from ornimetrics.settings.model import STATION
from ornimetrics.settings_file.schema import SOURCE_GROUPS, Document


@dataclass(frozen=True)
class Source:
    group: str = ""
    name: str = ""  # as it was given
    address: str = ""  # a hash, so that a removed camera's password is not kept
    removed: bool = False

    @classmethod
    def of(cls, group: str, entry: Document) -> "Source":
        address = hashlib.sha256(f"{entry['source']} {entry.get('channel')}".encode()).hexdigest()
        return cls(group, entry.get("name", ""), address)


Known: TypeAlias = Mapping[str, Source]
"""Every id that has been given out."""


def load(content: bytes) -> Known:
    try:
        return {key: Source(**fields) for key, fields in json.loads(content).items()}
    except (ValueError, TypeError, AttributeError):
        return {}  # the journal still knows which ids are taken


def dump(known: Known) -> bytes:
    return json.dumps({key: asdict(one) for key, one in known.items()}, indent=1).encode() if known else b""


def with_removed(known: Known, ids: Iterable[str]) -> Known:
    return {key: Source(removed=True) for key in ids} | dict(known)


def removed_names(known: Known) -> dict[str, str]:
    return {key: one.name or _name_of(key) for key, one in known.items() if one.removed}


def new_id(group: str, entry: Document, taken: Container[str]) -> str:
    plain = unicodedata.normalize("NFKD", entry.get("name", "")).encode("ascii", "ignore").decode()
    stem = identifier = "_".join(re.findall(r"[a-z0-9]+", plain.lower()))[:36] or group.removesuffix("s")
    number = 1
    while identifier in taken or identifier == STATION:
        number += 1
        identifier = f"{stem}_{number}"
    return identifier


def identify(documents: Sequence[Document], known: Known) -> tuple[list[Document], Known]:
    """The documents with an id and a name for each camera and microphone, and what is known after that."""
    complete = [one | {key: list(map(dict, one[key])) for key in SOURCE_GROUPS if key in one} for one in documents]
    entries = [
        (Source.of(key, entry), entry) for one in complete for key in SOURCE_GROUPS for entry in one.get(key, ())
    ]
    given = {entry["id"] for _, entry in entries if "id" in entry}
    free = {key: one for key, one in known.items() if key not in given}
    names = {one.name for one in free.values() if not one.removed}
    # A removed one returns only with its name and its address. One that is there may change either.
    rules: tuple[Callable[[Source, Source], bool], ...] = (
        lambda new, old: (new.name, new.address, False) == (old.name, old.address, old.removed),
        lambda new, old: (new.name, new.address) == (old.name, old.address),
        lambda new, old: not old.removed and new.address == old.address and new.name not in names,
        lambda new, old: not old.removed and new.name == old.name,
    )
    for same in rules:
        for new, entry in entries:
            ids = [key for key, old in free.items() if old.group == new.group and same(new, old)]
            if ids and "id" not in entry:
                entry["id"] = ids[0]
                del free[ids[0]]
    now = {key: replace(one, removed=True) for key, one in known.items()}
    for new, entry in entries:
        identifier = entry.get("id") or new_id(new.group, entry, given | now.keys())
        now[identifier], rest = new, dict(entry)
        entry.clear()  # so that the id and the name come first in the file
        entry.update({"id": identifier, "name": _name_of(identifier)} | rest)
    return complete, now


def _name_of(identifier: str) -> str:
    return identifier.replace("_", " ").capitalize()
