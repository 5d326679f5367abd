"""The present state of every entity, and one numbered stream of changes for MQTT and the WebSocket."""

from dataclasses import asdict
from typing import Any, TypeAlias

from ornimetrics.core.core import Core
from ornimetrics.core.describe import details
from ornimetrics.core.signals import Event, Signal
from ornimetrics.errors import OrnimetricsError
from ornimetrics.mqtt.catalogue import Catalogue, Entry
from ornimetrics.mqtt.entity import State
from ornimetrics.settings.schema import STATION

Message: TypeAlias = dict[str, Any]


class Board:
    def __init__(self, core: Core) -> None:
        self._core, self._settings = core, core.settings
        self.catalogue = Catalogue(core.identity.id, core.settings)
        self.states: dict[str, State] = {}
        self.messages: Signal[Message] = Signal()
        self.number = 0  # of the last message
        self.integrations = 0  # how many are connected
        self._changed_at: dict[str, float] = {}
        core.changed.listen(lambda _: self._refresh())
        core.events.listen(self._fire)
        core.visits.updated.listen(lambda visit: self._send("visit", visit=details(visit, core.settings)))
        core.visits.deleted.listen(lambda gone: self._send("deleted", visits=[visit.id for visit in gone]))
        self._refresh()

    def snapshot(self) -> Message:
        return {"number": self.number, "states": {key: asdict(state) for key, state in self.states.items()}}

    def command(self, unique_id: str, option: str) -> None:
        entry = self.catalogue.entries.get(unique_id)
        if entry is None or entry.entity.command is None:
            raise OrnimetricsError("That entity takes no commands.")
        if option not in (options := entry.entity.options or ()):
            raise OrnimetricsError(f"{entry.entity.name} must be one of {', '.join(options)}.")
        entry.entity.command(self._core, option)

    def _refresh(self) -> None:
        if self._settings != self._core.settings:
            self._settings, before = self._core.settings, self.catalogue
            self.catalogue = Catalogue(before.station, self._settings)
            if self.catalogue.devices != before.devices:
                self.states = {key: state for key, state in self.states.items() if key in self.catalogue.entries}
                self._send("catalogue", catalogue=self.catalogue.describe())
        for entry in self.catalogue.entries.values():
            self._update(entry)

    def _update(self, entry: Entry) -> None:
        now, key, entity = self._core.clock(), entry.unique_id, entry.entity
        before = self.states.get(key)
        held = before and before.value is not None and abs(now - self._changed_at[key]) < entity.at_most_every
        if entity.state and not held and (state := entity.state(self._core, entry.device)) != before:
            self.states[key], self._changed_at[key] = state, now
            self._send("state", entity=key, **asdict(state))

    def _fire(self, event: Event) -> None:
        if (key := self.catalogue.unique_id(STATION, event.entity)) in self.catalogue.entries:
            self._send("event", entity=key, event_type=event.type, data=event.data)

    def _send(self, message_type: str, **fields: object) -> None:
        self.number += 1
        self.messages.send({"type": message_type, "number": self.number} | fields)
