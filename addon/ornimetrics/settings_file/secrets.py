"""Hides the passwords of a settings document, and puts them back when it returns."""

from copy import deepcopy
from typing import Any

from ornimetrics.errors import SettingsError
from ornimetrics.redaction import HIDDEN, hide_address, is_hidden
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
        section[key] = hide_address(section[key])
    if "password" in hidden.get("mqtt", {}):
        hidden["mqtt"]["password"] = HIDDEN
    return hidden


def restore(document: Document, stored: Document) -> Document:
    """A password is kept only for the very address that it was stored with, so it cannot be sent elsewhere."""
    restored = deepcopy(document)
    for section, key in addresses(restored):
        if is_hidden(section[key]):
            # A camera's two streams may look the same once they are hidden.
            fitting = {
                old_key: old[old_key]
                for old, old_key in addresses(stored)
                if old.get("id") == section.get("id") and hide_address(old[old_key]) == section[key]
            }
            if not fitting:
                raise SettingsError(f"{key}: the address has changed, so type all of it, with its password again.")
            section[key] = fitting.get(key) or fitting.popitem()[1]
    broker, before = restored.get("mqtt", {}), stored.get("mqtt", {})
    if broker.get("password") == HIDDEN:
        if broker["url"] != before.get("url") or "password" not in before:
            raise SettingsError("mqtt.password: the broker has changed, so type its password again.")
        broker["password"] = before["password"]
    return restored
