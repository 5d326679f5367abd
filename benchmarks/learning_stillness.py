"""A station watches generated footage of birds that land and stop moving. It takes five minutes, in real time.

Usage: python -m benchmarks.learning_stillness
"""

import asyncio
import sys
import tempfile
from dataclasses import dataclass, fields
from pathlib import Path

import yaml

from benchmarks.clips import empty_view
from benchmarks.data import labels, read
from benchmarks.footage.animals import Stay
from benchmarks.footage.scenes import Encoding, Scene, film
from benchmarks.footage.sprites import Sprite, box_of, cut_out
from benchmarks.learning_data import birds, seeded
from ornimetrics.arrays import Pixels
from ornimetrics.core.signals import Event
from ornimetrics.learning.stillness import USUAL_LIMIT
from ornimetrics.station import Options, run_station
from ornimetrics.taxonomy.names import group_of
from tests.support.process import free_port

SIZE, RATE, ARRIVES, STOPS, ENDS, LATE = (640, 360), 5, 5, 11, 225, 20


@dataclass(frozen=True)
class Frozen(Stay):
    def draw(self, frame: Pixels, at: float) -> None:
        super().draw(frame, min(at, STOPS))


def dove() -> Sprite:
    doves = (one for one in labels("birds") if group_of(one.species) in {"dove", "pigeon"})
    label, box = next((one, box) for one in doves if (box := box_of(one, read(one.path))))
    return Sprite(label, cut_out(read(label.path), box))


def camera(folder: Path, name: str, sprite: Sprite) -> dict[str, str]:
    stay = Stay.plan(seeded(name), sprite, SIZE, ARRIVES, 12, 150)
    frozen = Frozen(*(getattr(stay, field.name) for field in fields(stay)))
    scene = Scene(0, empty_view("ground-feeding"), SIZE, ENDS + 30, stays=[frozen])
    film(scene, RATE, [Encoding(path := folder / f"{name}.mp4", SIZE)])
    return {"name": name, "source": str(path)}


async def watch(data: Path) -> dict[str, float]:
    """For each camera that raises a flag, how long after the bird stopped."""
    flagged = {}
    async with run_station(Options(data, "127.0.0.1", free_port())) as core:

        def note(event: Event) -> None:
            print(event.entity, event.type, *map(event.data.get, ("source", "label", "reason")), flush=True)
            if event.entity == "welfare_alert":
                started = core.visit_store.get(event.data["visit"]).started
                flagged[event.data["source"]] = core.clock() - started - (STOPS - ARRIVES)

        core.events.listen(note)
        await asyncio.sleep(ENDS)
        print("Still in view:", [one.camera for one in core.visits.present.values()])
    return flagged


def main() -> None:
    cardinal = next(one for one in birds("measure") if one.label.species == "Cardinalis cardinalis")
    with tempfile.TemporaryDirectory() as folder:
        cameras = [camera(Path(folder), *each) for each in (("cardinal", cardinal), ("dove", dove()))]
        (Path(folder) / "settings.yaml").write_text(yaml.safe_dump({"cameras": cameras}))
        flagged = asyncio.run(watch(Path(folder)))
    print("Seconds from stopping to the flag:", flagged)
    if list(flagged) != ["cardinal"] or abs(flagged["cardinal"] - USUAL_LIMIT) > LATE:
        sys.exit("The cardinal alone should have been flagged, after three minutes.")


if __name__ == "__main__":
    main()
