import av
import numpy as np

RATE = 48_000
CUCKOO, WREN = "Cuculus canorus", "Troglodytes troglodytes"


def write(path, samples, rate=RATE, codec=None):
    """`samples` is mono at 48 kHz, or two such rows."""
    layout = "mono" if samples.ndim == 1 else "stereo"
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(np.atleast_2d(samples), np.float32), "fltp", layout)
    frame.rate = RATE
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec or container.default_audio_codec, rate, layout=layout)
        container.mux(stream.encode(frame) + stream.encode(None))
    return path


def tone(seconds, pitch=1000, level=0.5):
    return (level * np.sin(2 * np.pi * pitch * np.arange(int(seconds * RATE)) / RATE)).astype(np.float32)
