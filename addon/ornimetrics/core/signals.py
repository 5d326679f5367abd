"""How parts of the core hear of changes."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

_LOGGER = logging.getLogger(__name__)
Message = TypeVar("Message")


@dataclass(frozen=True)
class Event:
    """Something that happened, for one of the station's event entities."""

    entity: str  # its key in the catalogue
    type: str
    data: Mapping[str, object]


class Signal(Generic[Message]):
    """Calls its listeners in order, on the event loop. One that fails does not silence the others."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[Message], object]] = []

    def listen(self, listener: Callable[[Message], object]) -> Callable[[], None]:
        """Returns the call that stops it listening."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def send(self, message: Message) -> None:
        for listener in list(self._listeners):
            try:
                listener(message)
            except Exception:
                _LOGGER.exception("Handling a %s failed", type(message).__name__)
