"""Hides the passwords of a settings document, and puts them back when it returns."""

from copy import deepcopy
from typing import Any

from ornimetrics.errors import SettingsError
from ornimetrics.redaction import HIDDEN, redact
from ornimetrics.settings_file.schema import Document

_ADDRESSES = {"cameras": ("source", "substream"), "microphones": ("source",), "mqtt": ("url",)}


def addresses(document: Document) -> list[tuple[Document, str]]:
    """Each section that holds an address, with the key that it has there."""
    found: list[tuple[Document, str]] = []
    for name, keys in _ADDRESSES.items():
        value: Any = document.get(name) or []
        found += [
            (part, key) for part in ([value] if name == "mqtt" and value else value) for key in keys if key in part
        ]
    return found


def hide(document: Document) -> Document:
    hidden = deepcopy(document)
    for section, key in addresses(hidden):
        section[key] = redact(section[key])
    if "password" in hidden.get("mqtt", {}):
        hidden["mqtt"]["password"] = HIDDEN
    return hidden


def restore(document: Document, stored: Document) -> Document:
    """A password is kept only for the very address that it was stored with, so it cannot be sent elsewhere."""
    restored = deepcopy(document)
    known = {(section.get("id"), redact(section[key])): section[key] for section, key in addresses(stored)}
    for section, key in addresses(restored):
        if HIDDEN in section[key] and redact(section[key]) == section[key]:
            if (section.get("id"), section[key]) not in known:
                raise SettingsError(f"{section[key]}: the address has changed, so type its password again.")
            section[key] = known[section.get("id"), section[key]]
    broker, before = restored.get("mqtt", {}), stored.get("mqtt", {})
    if broker.get("password") == HIDDEN:
        if broker["url"] != before.get("url") or "password" not in before:
            raise SettingsError("mqtt.password: the broker has changed, so type its password again.")
        broker["password"] = before["password"]
    return restored
