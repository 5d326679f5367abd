"""Runs one sense in this process, until the core hangs up.

Usage: python -m ornimetrics.core.sense_runner CLASS SOCKET
"""

import contextlib
import logging
import os
import pkgutil
import socket
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from ornimetrics.core.ipc import HEARTBEAT_EVERY, LENGTH, Heartbeat, Reply, Request, pack, unpack
from ornimetrics.errors import OrnimetricsError
from ornimetrics.logs import set_up_logging
from ornimetrics.messages.sense import Sense, WorkerConfig

_LOGGER = logging.getLogger(__name__)
CLOSE_TIMEOUT = 15.0


class SenseRunner:
    def __init__(self, connection: socket.socket) -> None:
        self._connection, self._sending = connection, threading.Lock()

    def run(self, sense_class: str) -> None:
        messages = self._receive()
        sense: Sense = pkgutil.resolve_name(sense_class)(next(messages), self._send)
        threading.Thread(target=self._beat, args=(sense,), daemon=True).start()
        requests, in_order = ThreadPoolExecutor(8), ThreadPoolExecutor(1)
        for message in messages:
            if isinstance(message, WorkerConfig):
                sense.apply(message)
            elif isinstance(message, Request):
                (in_order if message.number is None else requests).submit(self._answer, sense, message)
        # If the core was killed, nobody else would end a close that hangs.
        threading.Timer(CLOSE_TIMEOUT, os._exit, (1,)).start()
        sense.close()

    def _receive(self) -> Iterator[object]:
        with self._connection.makefile("rb") as stream, contextlib.suppress(OSError):
            while len(header := stream.read(LENGTH.size)) == LENGTH.size:
                yield unpack(stream.read(LENGTH.unpack(header)[0]))

    def _send(self, message: object) -> None:
        packed = pack(message)
        with self._sending, contextlib.suppress(OSError):  # the receiving side notices that the core has gone
            self._connection.sendall(packed)

    def _beat(self, sense: Sense) -> None:
        while True:
            self._send(Heartbeat(sense.stalled()))
            time.sleep(HEARTBEAT_EVERY)

    def _answer(self, sense: Sense, request: Request) -> None:
        try:
            body = sense.answer(request.body)
        except OrnimetricsError as error:
            body = error
        except Exception:
            _LOGGER.exception("%s failed", type(request.body).__name__)
            body = OrnimetricsError("The station met an error of its own. Its log has the details.")
        if request.number is not None:
            self._send(Reply(request.number, body))


def main() -> None:
    set_up_logging("%(levelname)s %(message)s")
    status = 0
    try:
        SenseRunner(socket.socket(fileno=int(sys.argv[2]))).run(sys.argv[1])
    except Exception:
        _LOGGER.exception("It cannot go on")
        status = 1
    os._exit(status)  # a thread that is blocked on a camera must not keep the process alive


if __name__ == "__main__":
    main()
