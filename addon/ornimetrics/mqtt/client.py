"""A connection to a broker that keeps itself up, and reports on the event loop."""

import asyncio
import socket
import ssl
import sys
from collections.abc import Callable
from typing import Protocol, cast
from urllib.parse import unquote, urlsplit

import paho.mqtt.client as paho
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from ornimetrics.redaction import encode_secrets
from ornimetrics.settings.model import Broker

KEEP_ALIVE = 15  # short, because it bounds how late an event can come through a dying connection


class MqttListener(Protocol):
    def connected(self) -> None: ...

    def disconnected(self, why: str) -> None: ...

    def received(self, topic: str, payload: bytes, *, retained: bool) -> None: ...


class MqttClient:
    def __init__(self, broker: Broker, status_topic: str, listener: MqttListener) -> None:
        self._loop = asyncio.get_running_loop()
        self._status = status_topic
        self._closed = False
        self._listener, self._accepted = listener, True
        self._awaited: dict[int, Callable[[], None]] = {}  # by paho's numbers
        address = urlsplit(encode_secrets(broker.url))
        secure = address.scheme == "mqtts"
        self._host, self._port = address.hostname or "", address.port or (8883 if secure else 1883)
        # With a fixed id, a new connection ends a dead one before that one's last will could come late.
        client = self._client = paho.Client(CallbackAPIVersion.VERSION2, status_topic.replace("/", "-"))
        if username := broker.username or unquote(address.username or ""):
            client.username_pw_set(username, broker.password or unquote(address.password or ""))
        client.will_set(status_topic, "offline", 1, retain=True)
        client.reconnect_delay_set(1, 15)
        client.on_connect = lambda _client, _data, _flags, reason, _properties: self._answered(reason)
        # paho calls this while it handles the error, and does not pass it.
        client.on_connect_fail = lambda *_: self._fail(f"cannot be reached: {_cause(sys.exception())}")
        client.on_disconnect = lambda *_: self._fail("has dropped the connection") if self._accepted else None
        client.on_publish = lambda _client, _data, number, *_: self._on_loop(lambda: self._acknowledged(number))
        client.on_message = lambda _client, _data, message: self._on_loop(
            lambda: listener.received(message.topic, bytes(message.payload), retained=message.retain)
        )
        self.address: str | None = None  # this machine's, as the broker's network knows it
        try:
            if secure:
                client.tls_set_context(ssl.create_default_context(cafile=broker.ca_file))
        except OSError as error:
            self._fail(f"is not tried, because mqtt.ca_file cannot be used: {_cause(error)}")
            return
        client.connect_async(self._host, self._port, KEEP_ALIVE)
        client.loop_start()

    def publish(self, topic: str, payload: str | bytes, *, retain: bool = False) -> None:
        """A message that cannot go now is dropped, not queued."""
        self._client.publish(topic, payload, 0, retain)

    def deliver(self, topic: str, payload: str, then: Callable[[], None]) -> None:
        """Calls `then` once the broker has the message, unless the connection fails first."""
        self._awaited[self._client.publish(topic, payload, 1).mid] = then

    def subscribe(self, *topics: str) -> None:
        self._client.subscribe([(topic, 0) for topic in topics])

    def close(self) -> asyncio.Future[object]:
        """The result comes when the last message has left."""
        self._closed = True
        self.publish(self._status, "offline", retain=True)
        self._client.disconnect()
        return self._loop.run_in_executor(None, self._client.loop_stop)

    def _answered(self, reason: ReasonCode) -> None:
        self._accepted = not reason.is_failure
        if self._accepted:
            self.address = cast("socket.socket", self._client.socket()).getsockname()[0]
            self._on_loop(self._listener.connected)
        else:
            self._fail(f"refused the station: {str(reason).lower()}. Check the user name and password")

    def _acknowledged(self, number: int) -> None:
        if then := self._awaited.pop(number, None):
            then()

    def _fail(self, what: str) -> None:
        self._on_loop(self._awaited.clear)
        self._on_loop(lambda: self._listener.disconnected(f"The MQTT broker at {self._host}:{self._port} {what}."))

    def _on_loop(self, call: Callable[[], None]) -> None:
        if not self._closed:
            self._loop.call_soon_threadsafe(lambda: None if self._closed else call())


def _cause(error: BaseException | None) -> str:
    return str(getattr(error, "verify_message", None) or getattr(error, "strerror", None) or error).lower().rstrip(".")
