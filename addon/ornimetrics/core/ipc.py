"""What the core and a sense's runner say to each other, beside its config and messages.

Each message is a length and a pickle, on a socket pair that only the two processes hold.
"""

import pickle
import struct
from dataclasses import dataclass

LENGTH = struct.Struct("!I")
HEARTBEAT_EVERY = 1.0


@dataclass(frozen=True)
class Request:
    number: int | None  # None wants no reply, and is answered in order
    body: object


@dataclass(frozen=True)
class Reply:
    number: int
    body: object  # an OrnimetricsError if it failed


@dataclass(frozen=True)
class Heartbeat:
    stalled: bool


def pack(message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(body)) + body


def unpack(body: bytes) -> object:
    return pickle.loads(body)  # noqa: S301 - from the station's own process
