"""The camera-like streams that speed is measured on. All of it is generated."""

from pathlib import Path

import av
import numpy as np

from benchmarks.clips import empty_view
from benchmarks.data import WORK
from benchmarks.footage.animals import Stay
from benchmarks.footage.scenes import Encoding, Scene, film
from benchmarks.footage.sprites import sprites
from benchmarks.footage.weather import Size
from ornimetrics.kinds import Kind

FULL_HD, SUBSTREAM, UHD, TWELVE_MEGAPIXELS = (1920, 1080), (640, 360), (3840, 2160), (4056, 3040)
RATE, SECONDS, ULTRA_SECONDS = 15, 40, 14
STAY, PAUSE = 8.0, 5.0  # a perch is empty for long enough to end a visit, and the other is taken meanwhile
_X264 = {"preset": "superfast", "tune": "zerolatency", "profile": "high"}
_MAIN = _X264 | {"b": "4M", "minrate": "4M", "maxrate": "4M", "bufsize": "4M", "nal-hrd": "cbr"}
_SUB = _X264 | {"b": "512k", "maxrate": "512k", "bufsize": "1M"}


def scene(name: str, size: Size, seconds: float, seed: int) -> Scene:
    """`quiet`, `wind`, or `birds`, in which at least one bird is nearly always in view."""
    rng = np.random.default_rng(seed)
    made = Scene(seed, empty_view("ground-feeding"), size, seconds, ("wind",) if name == "wind" else ())
    birds = [sprite for sprite in sprites(3) if sprite.label.kind is Kind.BIRD]
    for start in np.arange(0.5, seconds - STAY + 1, (STAY + PAUSE) / 2) if name == "birds" else ():
        bird, pixels = birds[rng.integers(len(birds))], round(rng.uniform(0.07, 0.12) * size[0])
        stay = Stay.plan(rng, bird, size, start, min(STAY, seconds - start - 0.2), pixels)
        side = 0.28 if len(made.stays) % 2 else 0.72
        shift = side * size[0] - stay.spots[1][0]
        stay.spots[:] = [(x + shift, y) for x, y in stay.spots]
        made.stays.append(stay)
    return made


def full_hd(name: str, seed: int) -> dict[str, Path]:
    paths = {form: WORK / "streams" / f"{name}-{seed}-{form}.mp4" for form in ("main", "sub")}
    if not all(path.exists() for path in paths.values()):
        encodings = [Encoding(paths["main"], FULL_HD, options=_MAIN), Encoding(paths["sub"], SUBSTREAM, options=_SUB)]
        film(scene(name, FULL_HD, SECONDS, seed), RATE, encodings)
    return paths


def ultra_hd(seed: int) -> dict[str, Path]:
    path = WORK / "streams" / f"birds-{seed}-4k.mp4"
    if not path.exists():
        x265 = {"preset": "ultrafast", "b": "8M", "x265-params": "log-level=none:open-gop=0:pools=1:bframes=0"}
        film(scene("birds", UHD, ULTRA_SECONDS, seed), RATE, [Encoding(path, UHD, "libx265", x265)])
    return {"main": path}


def looped(path: Path, seconds: float) -> Path:
    """The same packets again and again."""
    longer = path.with_name(f"{path.stem}-{seconds:.0f}s.mp4")
    if not longer.exists():
        with av.open(str(path)) as source, av.open(str(longer), "w") as output:
            video = source.streams.video[0]
            stream, packets = output.add_stream_from_template(video), [p for p in source.demux(video) if p.size]
            for index in range(round(seconds * RATE)):
                original = packets[index % len(packets)]
                packet = av.Packet(bytes(original))
                packet.pts = packet.dts = round(index / RATE / video.time_base)
                packet.time_base, packet.is_keyframe, packet.stream = video.time_base, original.is_keyframe, stream
                output.mux(packet)
    return longer
