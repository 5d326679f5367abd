import sys

import cv2

from benchmarks.speed import cameras, commands, latency, replays

PARTS = (
    cameras.substream,
    cameras.main_stream,
    cameras.saver,
    cameras.ultra,
    cameras.four,
    cameras.memory,
    replays.frames,
    replays.day,
    latency.latency,
    commands.commands,
)

if unknown := set(sys.argv[1:]) - {part.__name__ for part in PARTS}:
    sys.exit(f"There is no part called {', '.join(unknown)}. Choose from: {', '.join(p.__name__ for p in PARTS)}.")
cv2.setNumThreads(1)
for part in PARTS:
    if part.__name__ in (sys.argv[1:] or [part.__name__]):
        print(f"## {part.__name__}\n", flush=True)
        for text in part():
            print(text, end="\n\n", flush=True)
