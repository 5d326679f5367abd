import contextlib
import logging

import psutil
import pytest

from ornimetrics.capture import feed
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.settings.model import Camera, Settings
from ornimetrics.sight.sense import Sight
from tests.sight.footage import lawn
from tests.support.process import until
from tests.support.rtsp import Publisher

SIZE = (1280, 720)


@pytest.mark.timeout(1800)
@pytest.mark.usefixtures("default_models")
def test_memory_is_flat_over_two_thousand_reconnects(rtsp, monkeypatch, caplog):
    connections = []

    def a_few_packets(*arguments, real=feed.read_packets):
        connections.append(None)
        yield from (packet for _, packet in zip(range(3), real(*arguments), strict=False))

    def megabytes_after(count):
        until(lambda: len(connections) >= count, 1500)
        return psutil.Process().memory_info().rss / 1e6

    caplog.set_level(logging.ERROR)  # pytest keeps each record
    monkeypatch.setattr(feed, "read_packets", a_few_packets)
    monkeypatch.setattr(feed, "FIRST_RETRY", 0.001)
    monkeypatch.setattr(feed, "MAX_RETRY", 0.001)
    with Publisher(rtsp.url("yard"), SIZE, scene=lawn(SIZE), key_every=2) as publisher:
        cameras = tuple(Camera(name, name, publisher.url, publisher.url) for name in "abcdef")
        with contextlib.closing(Sight(WorkerConfig(Settings(cameras=cameras)), lambda _: None)):
            sizes = [megabytes_after(count) for count in range(400, 2401, 400)]
    assert max(sizes[3:]) - max(sizes[:3]) < 25, sizes
