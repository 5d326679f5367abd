"""The settings file of a running station."""

import contextlib
import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import voluptuous as vol

from ornimetrics.errors import SettingsError
from ornimetrics.files import write_atomically
from ornimetrics.settings.model import Settings
from ornimetrics.settings_file import schema, secrets, source_ids, species_lists, text
from ornimetrics.settings_file.schema import SOURCE_GROUPS, Document
from ornimetrics.taxonomy.resolver import Resolver

_LOGGER = logging.getLogger(__name__)
LAST_GOOD, SOURCES = "settings.last-good.yaml", "sources.json"


def checked(document: object) -> Document:
    try:
        return schema.check(document)
    except vol.Invalid as error:
        raise SettingsError(text.explain(error)) from None


class SettingsStore:
    """Three layers: `defaults` from the surroundings, the file, and `overrides` from the command line.

    Cameras and microphones of the command line are added to the file's. Beside the file are its last good text and the
    ids that have been given out. Only `poll` and `update` write, so a command may open a running station's store.
    """

    def __init__(self, path: Path, defaults: Document | None = None, overrides: Document | None = None) -> None:
        self.path = path
        self.problem: str | None = None  # why the file, as it is now, is not in use
        self.unknown_bird: str | None = None  # why a name in the file is left out, while the rest is in use
        self._resolver_for: Callable[[Settings], Resolver] = lambda settings: Resolver(settings.language)
        self._defaults, self._overrides = checked(defaults or {}), checked(overrides or {})
        self._kept = {name: _read_quietly(path.with_name(name)) for name in (SOURCES, LAST_GOOD)}
        self._known = source_ids.load(self._kept[SOURCES])
        self._polled = self._read()
        self._emptied = False
        if not self._is_blank(self._polled):
            self._adopt(self._polled)
            return
        try:
            self._adopt(self._kept[LAST_GOOD])
        except SettingsError:
            self._adopt(b"")
        self.reload()

    def poll(self) -> None:
        """Reloads once the file has kept still, since an editor may empty or remove it for a moment as it saves."""
        with contextlib.suppress(SettingsError):  # `reload` reports it
            before, self._polled = self._polled, self._read()
            if self._polled != before:
                return
        self.reload()
        self._keep()

    def reload(self) -> None:
        """Takes up an edit made by hand. After a bad one, the last good settings stay in use."""
        self._emptied = False
        try:
            if (content := self._read()) != self._content:
                self._refuse_blank(content)
                self._adopt(content)
            self.problem = None
        except SettingsError as error:
            if str(error) != self.problem:
                _LOGGER.warning("%s The last good settings stay in use.", error)
            self.problem = str(error)

    def preview(self, changes: Document) -> Document:
        """The document that `update` would store."""
        self.reload()
        if self._emptied and not self._is_blank(self._polled):
            raise SettingsError("The settings file is being saved by another program. Try again in a moment.")
        if self.problem and not self._emptied:
            raise SettingsError(f"Correct the settings file first. {self.problem}")
        (document, _), _ = source_ids.identify([checked(self.document | changes), self._overrides], self._known)
        document = secrets.restore(document, self.document)
        if "species" in changes and "species" in document:
            document["species"], _, refusal = self._birds_in(document)
            if refusal:
                raise SettingsError(refusal)
        return document

    def update(self, changes: Document) -> None:
        """Replaces whole top-level settings. None removes one. A file that was emptied gets the last good text back."""
        document = self.preview(changes)
        if document == self.document and not self._emptied:
            return
        self._combine(document)
        written = self._parse(self._content)  # without the ids that it leaves to the station
        wanted = {key: written[key] if value == self.document.get(key) else value for key, value in document.items()}
        if "species" in wanted and self._birds_in(wanted).written != document["species"]:
            wanted["species"] = document["species"]  # its names were typed for another language or place
        content = text.rewrite(text.decode(self._content, str(self.path)), written, wanted).encode()
        self._parse(content)
        try:
            write_atomically(self.path, content, 0o600)
        except OSError as error:
            raise SettingsError(f"{self.path} cannot be written: {error.strerror}.") from None
        self._adopt(content)
        self._polled, self.problem, self._emptied = content, None, False
        self._keep()

    def set_defaults(self, defaults: Document) -> None:
        self._defaults |= checked(defaults)
        self._adopt(self._content)

    def read_names_with(self, resolver_for: Callable[[Settings], Resolver]) -> None:
        """Call it again whenever the resolver has come to know more."""
        self._resolver_for = resolver_for
        self._adopt(self._content)

    def reserve_ids(self, ids: Iterable[str]) -> None:
        """Those that visits have, of sources that may have gone before anything kept a list."""
        self._known = source_ids.with_removed(self._known, ids)
        self._adopt(self._content)

    def new_id(self, group: str, entry: Document) -> str:
        return source_ids.new_id(group, entry, self._known)

    def _read(self) -> bytes:
        try:
            with self.path.open("rb") as file:
                return file.read(text.MAX_BYTES + 1)
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise SettingsError(f"{self.path} cannot be read: {error.strerror}.") from None

    def _parse(self, content: bytes) -> Document:
        return text.parse(text.decode(content, str(self.path)), str(self.path))

    def _is_blank(self, content: bytes) -> bool:
        return text.is_blank(text.decode(content, str(self.path)))

    def _refuse_blank(self, content: bytes) -> None:
        if self.document and self._is_blank(content):
            self._emptied = True
            raise SettingsError(
                f"{self.path} is empty or gone. Change any setting, or copy {LAST_GOOD} over it, to have the last good "
                "settings written back. To have none, write {} in it."
            )

    def _combine(self, written: Document) -> tuple[Document, Document, source_ids.Known]:
        (document, overrides), known = source_ids.identify([written, self._overrides], self._known)
        added = {key: [*document.get(key, ()), *overrides.get(key, ())] for key in SOURCE_GROUPS}
        return document, checked(self._defaults | document | overrides | added), known

    def _birds_in(self, document: Document) -> species_lists.Resolved:
        settings = schema.build(self._combine(document)[1])
        return species_lists.resolve(document["species"], self._resolver_for(settings))

    def _adopt(self, content: bytes) -> None:
        self.document, self.effective, self._known = self._combine(self._parse(content))
        self.unknown_bird = None
        if "species" in self.document:
            self.document["species"], self.effective["species"], self.unknown_bird = self._birds_in(self.document)
        self.settings = replace(schema.build(self.effective), removed_sources=source_ids.removed_names(self._known))
        self._content = content
        self._to_keep = {SOURCES: source_ids.dump(self._known), LAST_GOOD: content}

    def _keep(self) -> None:
        for name, content in self._to_keep.items():
            if content != self._kept[name]:
                with contextlib.suppress(OSError):  # the next poll tries again
                    write_atomically(self.path.with_name(name), content, 0o600, wait=False)
                    self._kept[name] = content


def _read_quietly(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
