"""Mirrors the state store on the broker, and takes commands from it."""

import asyncio
import json
import logging
import time
from functools import partial

from ornimetrics import __version__
from ornimetrics.core.core import Core
from ornimetrics.core.data_folder import Owner
from ornimetrics.entities.description import Device
from ornimetrics.entities.state_store import Message, StateStore
from ornimetrics.errors import OrnimetricsError
from ornimetrics.mqtt.client import MqttClient
from ornimetrics.mqtt.discovery import config_topic, device_config, entity_topic, station_topic
from ornimetrics.mqtt.outbox import Outbox
from ornimetrics.settings.model import Broker

_LOGGER = logging.getLogger(__name__)

SETTLE = 30.0
"""After an outage, Home Assistant needs a while to subscribe again. Held events wait for that."""

RESTART_TIMEOUT = 900.0
"""They also wait while Home Assistant says that it is offline, but not for ever: it may never say that it is back."""
INTEGRATION_GRACE = 180.0
"""A Home Assistant that starts without the integration, as one restored from a backup does, gets discovery back."""

_WORDS: dict[object, str] = {True: "ON", False: "OFF"}


class MqttPublisher:
    def __init__(self, core: Core, state_store: StateStore, port: int) -> None:
        self._core, self._state_store, self._port = core, state_store, port
        self._station = core.identity.id
        self._broker: Broker | None = None
        self._client: MqttClient | None = None
        self._online = False
        self._owner: Owner = core.identity.owner
        self._retained: set[str] = set()  # the topics of the last announcement
        self._outbox = Outbox(core.data / "outbox.json")
        self._in_flight: set[tuple[str, str]] = set()  # from the outbox
        self._settled_at = 0.0
        self._release_at: float | None = None
        core.refreshed.listen(lambda _: self._refresh())
        state_store.messages.listen(self._forward)

    async def close(self) -> None:
        self._online = False
        if self._client:
            await asyncio.wait([self._client.close()], timeout=3)

    def connected(self) -> None:
        assert self._client
        _LOGGER.info("Connected to the MQTT broker.")
        if self._core.broker_problem or self._outbox.waiting:
            self._settled_at = time.monotonic() + SETTLE
        self._online, self._core.broker_problem, self._core.broker_connected = True, None, True
        self._core.refresh()
        self._client.subscribe(
            f"{self._prefix}/status", config_topic(self._prefix, "+"), station_topic(self._station, "+/+/set")
        )
        self._announce()

    def disconnected(self, why: str) -> None:
        if why != self._core.broker_problem:
            _LOGGER.warning("%s The station keeps trying.", why)
        self._online, self._core.broker_problem, self._core.broker_connected = False, why, False
        self._release_at = None
        self._in_flight.clear()

    def received(self, topic: str, payload: bytes, *, retained: bool) -> None:
        levels = topic.split("/")
        if topic == f"{self._prefix}/status":
            self._release_at = None
            if payload == b"offline" and not retained:
                self._settled_at = time.monotonic() + RESTART_TIMEOUT
            if payload == b"online" and not retained:
                self._settled_at = min(self._settled_at, time.monotonic() + SETTLE)
                self._release_at = time.monotonic() + INTEGRATION_GRACE
                self._announce()
        elif levels[-1] == "config":
            # A camera that was removed while the station was off has left its device behind.
            if (
                payload
                and levels[-2].startswith(self._state_store.catalogue.identifier(""))
                and topic not in self._retained
            ):
                self._publish(topic, "")
        elif not retained:  # a retained command is an old one
            try:
                self._state_store.command(
                    self._state_store.catalogue.unique_id(*levels[-3:-1]), payload.decode(errors="replace")
                )
            except OrnimetricsError as error:
                _LOGGER.warning("A command from MQTT was refused. %s", error)

    @property
    def _prefix(self) -> str:
        assert self._broker
        return self._broker.discovery_prefix

    def _refresh(self) -> None:
        core, now = self._core, time.monotonic()
        if core.settings.mqtt != self._broker:
            if self._client:
                self._client.close()
            self._in_flight.clear()
            self._broker = core.settings.mqtt
            self._online, core.broker_problem, core.broker_connected = False, None, False
            self._client = (
                MqttClient(self._broker, station_topic(self._station, "status"), self) if self._broker else None
            )
        if core.identity.owner != self._owner:
            self._owner = core.identity.owner
            self._announce()
        self._outbox.save()
        self._send_outbox()
        if self._state_store.integrations:
            self._release_at = None
        elif self._release_at is not None and now >= self._release_at:
            self._release_at = None
            core.update_identity(owner="mqtt")

    def _send_outbox(self) -> None:
        if self._client and self._online and time.monotonic() >= self._settled_at:
            for message in self._outbox.waiting:
                if message not in self._in_flight:
                    self._in_flight.add(message)
                    self._client.deliver(*message, partial(self._delivered, message))

    def _delivered(self, message: tuple[str, str]) -> None:
        self._in_flight.discard(message)
        self._outbox.remove(message)

    def _announce(self) -> None:
        """States go first and availability last, so that Home Assistant never acts on what the broker had kept."""
        if not self._online:
            return
        catalogue = self._state_store.catalogue
        messages: dict[str, str | bytes] = {}
        for key in self._state_store.states:
            messages |= self._state_messages(key)
        for device in catalogue.devices:
            messages[config_topic(self._prefix, catalogue.identifier(device.key))] = self._discovery_payload(device)
        info = {"id": self._station, "name": self._core.settings.name, "version": __version__, "port": self._port}
        messages[station_topic(self._station, "info")] = json.dumps(
            info | {"host": self._client and self._client.address}
        )
        messages[station_topic(self._station, "status")] = "online"
        gone, self._retained = self._retained - messages.keys(), set(messages)
        for topic, payload in (dict.fromkeys(gone, "") | messages).items():
            self._publish(topic, payload)

    def _discovery_payload(self, device: Device) -> str:
        match self._owner:
            case "mqtt":
                return json.dumps(device_config(self._state_store.catalogue, device))
            case "migrating":
                return json.dumps({"migrate_discovery": True})
        return ""

    def _state_messages(self, key: str) -> dict[str, str | bytes]:
        entity, state = self._state_store.catalogue.entities[key], self._state_store.states[key]
        payload: str | bytes | None = _WORDS[state.value] if isinstance(state.value, bool) else str(state.value)
        if entity.description.platform == "image":
            payload = None if state.value is None else self._core.visit_store.read(str(state.value), "picture")
        return {
            entity_topic(self._station, entity, "attributes"): json.dumps(state.attributes),
            entity_topic(self._station, entity, "state"): payload or "",
        }

    def _forward(self, message: Message) -> None:
        if message["type"] == "catalogue":
            self._announce()
        elif message["type"] == "state" and self._online:
            for topic, payload in self._state_messages(message["entity"]).items():
                self._retained.add(topic)
                self._publish(topic, payload)
        elif message["type"] == "event" and self._client:
            entity = self._state_store.catalogue.entities[message["entity"]]
            topic = entity_topic(self._station, entity, "state")
            payload = json.dumps({"event_type": message["event_type"], **message["data"]})
            # An outage drops the other events: an hour-old intruder must not set off a sprinkler.
            if entity.description.deliver_late:
                self._outbox.add((topic, payload))
                self._send_outbox()
            elif self._online:
                self._client.publish(topic, payload)

    def _publish(self, topic: str, payload: str | bytes) -> None:
        assert self._client
        self._client.publish(topic, payload, retain=True)
