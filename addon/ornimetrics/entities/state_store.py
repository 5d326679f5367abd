"""The present state of every entity, and one numbered stream of changes for MQTT and the WebSocket."""

import json
from dataclasses import asdict
from typing import Any, TypeAlias

from ornimetrics.core import days
from ornimetrics.core.core import Core
from ornimetrics.core.describe import details
from ornimetrics.core.signals import Event, Signal
from ornimetrics.entities.catalogue import Catalogue, Entity
from ornimetrics.entities.description import Device, State
from ornimetrics.entities.view import DeviceView, view_of
from ornimetrics.errors import OrnimetricsError
from ornimetrics.settings.model import STATION

Message: TypeAlias = dict[str, Any]
UNKNOWN = State(None)


class StateStore:
    """Computes a device's states when its view has changed. One that fails is unknown, reported, and tried again."""

    def __init__(self, core: Core) -> None:
        self._core, self._settings = core, core.settings
        self.catalogue = Catalogue(core.identity.id, core.settings)
        self.states: dict[str, State] = {}
        self.messages: Signal[Message] = Signal()
        self.number = 0  # of the last message
        self.integrations = 0  # how many are connected
        self._views: dict[Device, DeviceView] = {}
        self._stale: dict[Device, list[Entity]] = {}  # not yet computed from the device's present view
        self._changed_at: dict[str, float] = {}
        self._today = days.today(core.clock(), core.settings.time_zone)
        core.refreshed.listen(lambda _: self._refresh())
        core.events.listen(self._fire)
        core.visits.updated.listen(lambda visit: self._send("visit", visit=details(visit, core.settings)))
        core.visits.deleted.listen(lambda gone: self._send("deleted", visits=[visit.id for visit in gone]))
        core.imports.changed.listen(lambda _: self._send("imported"))
        self._refresh()

    def all_states(self) -> Message:
        return {"number": self.number, "states": {key: asdict(state) for key, state in self.states.items()}}

    def command(self, unique_id: str, option: str) -> None:
        entity = self.catalogue.entities.get(unique_id)
        if entity is None or entity.description.setting is None:
            raise OrnimetricsError("That entity takes no commands.")
        if option not in (options := entity.description.options or ()):
            raise OrnimetricsError(f"{entity.description.name} must be one of {', '.join(options)}.")
        self._core.update_settings({entity.description.setting: option})

    def _refresh(self) -> None:
        if self._settings != self._core.settings:
            self._follow_settings()
        for device in self.catalogue.devices:
            self._refresh_device(device)
        # Midnight changes no state on a day that only a cat has had, and yet it changes what is listed as today's.
        if (today := days.today(self._core.clock(), self._settings.time_zone)) != self._today:
            self._today = today
            self._send("day")

    def _follow_settings(self) -> None:
        self._settings, before = self._core.settings, self.catalogue
        self.catalogue = Catalogue(before.station, self._settings)
        if (self.catalogue.devices, self.catalogue.language) != (before.devices, before.language):
            self._views, self._stale = {}, {}
            self.states = {key: state for key, state in self.states.items() if key in self.catalogue.entities}
            self._send("catalogue", catalogue=self.catalogue.describe())

    def _refresh_device(self, device: Device) -> None:
        subject = f"the entities of {device.name}"
        try:
            view = view_of(self._core, device.source, sample=device.sample)
        except Exception as error:  # noqa: BLE001 - reported, and the other devices go on
            self._core.errors.report(subject, error)
            self._views.pop(device, None)
            for entity in self.catalogue.entities_of(device):
                if entity.description.state:
                    self._set(entity, UNKNOWN)
            return
        self._core.errors.clear(subject)
        if view != self._views.get(device):
            self._views[device], self._stale[device] = view, self.catalogue.entities_of(device)
        self._stale[device] = [entity for entity in self._stale[device] if not self._compute(entity, view)]

    def _compute(self, entity: Entity, view: DeviceView) -> bool:
        """Returns whether its state is now up to date."""
        if entity.description.state is None:
            return True
        if self._changed_too_lately(entity):
            return False
        subject = f"{entity.device.name}'s entity '{entity.description.name}'"
        try:
            state = entity.description.state(view)
            json.dumps(asdict(state))  # one that cannot be sent would break every message that holds all states
        except Exception as error:  # noqa: BLE001 - reported, and the other entities go on
            self._core.errors.report(subject, error)
            self._set(entity, UNKNOWN)
            return False
        self._core.errors.clear(subject)
        self._set(entity, state)
        return True

    def _changed_too_lately(self, entity: Entity) -> bool:
        if self.states.get(entity.unique_id, UNKNOWN).value is None:
            return False
        return abs(self._core.clock() - self._changed_at[entity.unique_id]) < entity.description.min_interval

    def _set(self, entity: Entity, state: State) -> None:
        key = entity.unique_id
        if state != self.states.get(key):
            self.states[key], self._changed_at[key] = state, self._core.clock()
            self._send("state", entity=key, **asdict(state))

    def _fire(self, event: Event) -> None:
        if (key := self.catalogue.unique_id(STATION, event.entity)) in self.catalogue.entities:
            self._send("event", entity=key, event_type=event.type, data=event.data)

    def _send(self, message_type: str, **fields: object) -> None:
        self.number += 1
        self.messages.send({"type": message_type, "number": self.number} | fields)
