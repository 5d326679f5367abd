"""A station in the test's own process, whose senses do what they are told, for what footage cannot time."""

import contextlib
import time
import uuid
from dataclasses import dataclass

import aiohttp
import numpy as np
import yaml

from ornimetrics.errors import MediaError
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.delivery import DescribeFile, ExamineFiles, FileFacts
from ornimetrics.messages.sight import (
    CameraAudio,
    Crop,
    Encode,
    NearMiss,
    PathPoint,
    Phase,
    Sighting,
    Still,
    TakeStill,
    TryCamera,
)
from ornimetrics.messages.sound import Bout
from ornimetrics.station import Options, run_station
from tests.support.process import eventually, free_port

SCRIPTED = f"{__name__}:ScriptedSense"
TIT = "Cyanistes caeruleus"
FEEDER = {"cameras": [{"name": "Feeder", "source": "rtsp://admin:s3cr#t@127.0.0.1:9/feeder", "listen": True}]}


def sighting(kind=Kind.BIRD, species=None, *, phase=Phase.ENDED, at=None, strong=False, **fields):
    at = time.time() if at is None else at
    crop = Crop(b"crop", at, Box(0.1, 0.1, 0.4, 0.4), 120, 0.9, infrared=False, features=np.ones(8), model="test")
    defaults = {"id": uuid.uuid4().hex, "camera": "feeder", "picture": b"picture", "frame": b"frame", "crops": (crop,)}
    answer, path = Answer(kind, 0.9, species, strong=strong), (PathPoint(at, 0.25, 0.5),)
    return Sighting(phase=phase, started=at, last_seen=at + 2, answer=answer, path=path, **defaults | fields)


def near_miss(best_guess=Kind.RODENT, why="It was in view for a single frame.", **fields):
    return NearMiss(sighting(Kind.ANIMAL, **{"frame": None} | fields), 0.4, best_guess, why)


def bout(species, at):
    answer = Answer(Kind.BIRD, 0.9, species, strong=True)
    return Bout(uuid.uuid4().hex, "feeder", at, at + 3, answer, b"mp3", b"jpeg", np.ones((2, 8)), "test")


@dataclass(frozen=True)
class Emit:
    messages: tuple


class ScriptedSense:
    def __init__(self, config, send):
        self.config, self.send, self.stuck, self.audio = config, send, False, []
        self.jpeg = b"still"
        self.encoded = {}  # answers to `Encode`, by the first crop

    def apply(self, config):
        self.config = config

    def answer(self, request):  # noqa: C901
        match request:
            case Emit(messages):
                for item in messages:
                    self.send(item)
            case TryCamera(source) if "wrong" in source:
                raise MediaError(f"{source}: there is no stream at that path.")
            case TryCamera() | TakeStill():
                return Still(self.jpeg, 640, 360)
            case DescribeFile():
                return FileFacts(is_photo=True)
            case ExamineFiles(camera, paths, at=at):  # a file holds the name of a kind, and then anything
                picture = paths[0].read_bytes()
                return (sighting(Kind(picture.split()[0].decode()), at=at, camera=camera, picture=picture),)
            case Encode(jpegs):
                return self.encoded.get(jpegs[0])
            case CameraAudio():
                self.audio.append(request.at)
            case ("print", text):
                print(text, flush=True)  # noqa: T201 - as a library would
            case ("set", name, value):
                setattr(self, name, value)
            case ("get", name):
                return getattr(self, name)
        return None

    def stalled(self):
        return self.stuck

    def close(self):
        pass


class ScriptedStation:
    def __init__(self, core, http, url):
        self.core, self.http, self.url, self.events = core, http, url, []
        core.events.listen(self.events.append)

    async def emit(self, *messages):
        await self.core.sight.ask(Emit(messages))

    async def api(self, method, path, body=None, status=200):
        async with self.http.request(method, path, json=body) as reply:
            assert reply.status == status, await reply.text()
            return await (reply.json() if reply.content_type == "application/json" else reply.read())

    async def get(self, path, status=200):
        return await self.api("GET", path, status=status)

    async def state(self, device, key):
        return (await self.get("states"))["states"][f"{self.core.identity.id}_{device}_{key}"]

    async def value(self, device, key):
        return (await self.state(device, key))["value"]

    async def shows(self, device, key, value):
        """Waits until the entity has the value."""

        async def check():
            return await self.value(device, key) == value

        await eventually(check)

    async def learns(self, visit):
        """Waits until the visit has an individual, and returns it. Visits are learned from in order."""

        async def check():
            return (await self.get(f"visits/{visit.id}"))["individual"]

        return await eventually(check)

    async def lessons(self, wanted=bool):
        """Waits until sight has been sent lessons that pass the check, and returns them."""

        async def check():
            lessons = (await self.core.sight.ask(("get", "config"))).lessons
            return [lessons] if wanted(lessons) else []

        return (await eventually(check))[0]


@contextlib.asynccontextmanager
async def scripted_station(data, settings=FEEDER, clock=time.time, sight=SCRIPTED):
    """With `settings=None` the file stays as it is."""
    if settings is not None:
        (data / "settings.yaml").write_text(yaml.safe_dump(settings))
    senses, port = {"sight": sight, "sound": SCRIPTED}, free_port()
    async with run_station(Options(data, "127.0.0.1", port), senses, clock) as core:
        url, headers = f"http://127.0.0.1:{port}", {"Authorization": f"Bearer {core.identity.token}"}
        async with aiohttp.ClientSession(f"{url}/api/v1/", headers=headers) as http:
            yield ScriptedStation(core, http, url)
