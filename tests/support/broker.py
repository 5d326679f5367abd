import getpass
import json
import threading

import paho.mqtt.client as paho

from tests.support.process import ENVIRONMENTS, Server


class Mosquitto(Server):
    @property
    def url(self):
        return f"mqtt://127.0.0.1:{self.port}"

    def start(self, config="allow_anonymous true"):
        path = self.folder / "mosquitto.conf"
        path.write_text(f"user {getpass.getuser()}\nlistener {self.port} 127.0.0.1\n{config}\n")
        self.launch(ENVIRONMENTS / "servers/sbin/mosquitto", "-c", path)


class Subscriber:
    """Hears every topic of a broker, as a context manager."""

    def __init__(self, broker):
        self.messages = []
        subscribed = threading.Event()
        self._client = paho.Client(paho.CallbackAPIVersion.VERSION2)
        self._client.on_message = lambda _client, _data, message: self.messages.append(message)
        self._client.on_subscribe = lambda *_: subscribed.set()
        self._client.connect("127.0.0.1", broker.port)
        self._client.subscribe("#")
        self._client.loop_start()
        assert subscribed.wait(30)

    def payloads(self, ending):
        return [message.payload for message in list(self.messages) if message.topic.endswith(ending)]

    def last(self, ending):
        return next(reversed(self.payloads(ending)), None)

    def objects(self, ending):
        return [json.loads(payload) for payload in self.payloads(ending) if payload]

    def publish(self, topic, payload, retain=False):
        self._client.publish(topic, payload, 1, retain).wait_for_publish(30)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.disconnect()
        self._client.loop_stop()
