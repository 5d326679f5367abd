"""The settings file of a running station."""

import contextlib
import logging
from pathlib import Path

import voluptuous as vol

from ornimetrics.errors import SettingsError
from ornimetrics.files import write_atomically
from ornimetrics.settings_file import schema, secrets, text
from ornimetrics.settings_file.schema import Document

_LOGGER = logging.getLogger(__name__)


def checked(document: object) -> Document:
    try:
        return schema.check(document)
    except vol.Invalid as error:
        raise SettingsError(text.explain(error)) from None


class SettingsStore:
    """Three layers: `defaults` from the surroundings, the file, and `overrides` from the command line.

    Cameras and microphones of the command line are added to the file's. Only the file is ever written.
    """

    def __init__(self, path: Path, defaults: Document | None = None, overrides: Document | None = None) -> None:
        self.path = path
        self.problem: str | None = None  # why the file, as it is now, is not in use
        self._defaults, self._overrides = checked(defaults or {}), overrides or {}
        checked(self._overrides)
        self._content = self._polled = self._read()
        self._adopt(self._parse(self._content))

    def poll(self) -> None:
        """Reloads once the file has kept still, since an editor may empty or remove it for a moment as it saves."""
        with contextlib.suppress(SettingsError):  # `reload` reports it
            before, self._polled = self._polled, self._read()
            if self._polled != before:
                return
        self.reload()

    def reload(self) -> None:
        """Takes up an edit made by hand. After a bad one, the last good settings stay in use."""
        try:
            content = self._read()
            if content != self._content or self.problem:
                self._adopt(self._parse(content))
                self._content, self.problem = content, None
        except SettingsError as error:
            if str(error) != self.problem:
                _LOGGER.warning("%s The last good settings stay in use.", error)
            self.problem = str(error)

    def preview(self, changes: Document) -> Document:
        """The document that `update` would store."""
        self.reload()
        if self.problem:
            raise SettingsError(f"Correct the settings file first. {self.problem}")
        return secrets.restore(checked(self.document | changes), self.document)

    def update(self, changes: Document) -> None:
        """Replaces whole top-level settings. None removes one."""
        document = self.preview(changes)
        if document == self.document:
            return
        self._combine(document)
        content = text.rewrite(text.decode(self._content, str(self.path)), self.document, document).encode()
        self._parse(content)
        try:
            write_atomically(self.path, content, 0o600)
        except OSError as error:
            raise SettingsError(f"{self.path} cannot be written: {error.strerror}.") from None
        self._content = content
        self._adopt(document)

    def set_defaults(self, defaults: Document) -> None:
        self._defaults |= checked(defaults)
        self._adopt(self.document)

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

    def _combine(self, document: Document) -> Document:
        added = {key: [*document.get(key, ()), *self._overrides.get(key, ())] for key in ("cameras", "microphones")}
        return checked(self._defaults | document | self._overrides | added)

    def _adopt(self, document: Document) -> None:
        self.effective = self._combine(document)
        self.document = document
        self.settings = schema.build(self.effective)
