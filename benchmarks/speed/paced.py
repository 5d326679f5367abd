"""Frigate's steps on a file played at its own speed, in a process of its own. Prints when each object came."""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import cv2

from benchmarks.baselines import common, frigate
from benchmarks.data import detector, species_model
from ornimetrics.capture.decoding import Timed


def paced(path: Path) -> Iterator[Timed]:
    detector(), species_model()
    print("ready", flush=True)
    began = time.monotonic()
    # Packet by packet, as a camera sends them and as the station gets them.
    return common.frames(path, frigate.RATE, lambda at: time.sleep(max(began + at - time.monotonic(), 0)))


if __name__ == "__main__":
    cv2.setNumThreads(1)
    print(json.dumps([(found.start, found.answer.species) for found in frigate.run(paced(Path(sys.argv[1])))]))
