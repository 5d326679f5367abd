"""The birds that the station names for knocking and dripping, and whether it still hears drumming.

python -m benchmarks.knocks /usr/share [--tuning]
"""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.knock_data import HELD_OUT, TUNING, drip, drumming, knock, recorded, repeated
from benchmarks.sound import Ours
from ornimetrics.arrays import Floats
from ornimetrics.settings.model import SpeciesRules
from ornimetrics.taxonomy.names import group_of

SECONDS, GENERATED = 12, 100
WOODPECKERS = {"woodpecker", "sapsucker", "flicker"}


def report(title: str, ours: Ours, streams: Iterable[Floats], groups: set[str] | None = None) -> None:
    best = []
    for stream in streams:
        named = [one.answer for one in ours.findings(stream) if one.answer.species]
        best.append(
            max((one.confidence for one in named if not groups or group_of(str(one.species)) in groups), default=0)
        )
    records = sum(confidence >= SpeciesRules().min_confidence for confidence in best)
    print(f"{title}: of {len(best)} streams, {sum(map(bool, best))} got a name, and {records} of them a record")


def main(ours: Ours, share: Path, *, tuning: bool) -> None:
    random = np.random.default_rng(1 if tuning else 2)
    strokes = recorded(share, TUNING if tuning else HELD_OUT).values()
    report(
        "Recorded strokes", ours, (repeated(random, one, SECONDS) for one in strokes for _ in range(1 if tuning else 2))
    )
    for make in (knock, drip):
        report(f"Generated {make.__name__}s", ours, (repeated(random, make(random), SECONDS) for _ in range(GENERATED)))
    report("Generated drumming", ours, (drumming(random, SECONDS) for _ in range(GENERATED)), WOODPECKERS)


if __name__ == "__main__":
    main(Ours(), Path(sys.argv[1]), tuning="--tuning" in sys.argv)
