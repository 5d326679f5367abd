"""Makes a clip that every browser plays. It runs as a process, so that the core never holds a codec.

Usage: python -m ornimetrics.capture.transcode FILE. It prints an H.264 MP4.
"""

import io
import os
import sys
from fractions import Fraction

import av

MAX_WIDTH = 1920
_TICK = Fraction(1, 90000)


def convert(path: str) -> bytes:
    converted = io.BytesIO()
    with av.open(path, format="mp4") as source:
        video = source.streams.video[0]
        with av.open(converted, "w", format="mp4") as output:
            stream = output.add_stream("libx264", options={"preset": "veryfast", "crf": "23", "threads": "2"})
            assert isinstance(stream, av.VideoStream)
            scale = min(MAX_WIDTH / video.width, 1)
            stream.width, stream.height = (int(side * scale) // 2 * 2 for side in (video.width, video.height))
            stream.pix_fmt, stream.codec_context.time_base = "yuv420p", _TICK
            for number, frame in enumerate(source.decode(video)):
                if number == 0:
                    stream.set_display_rotation(frame.rotation)
                output.mux(stream.encode(frame))
            output.mux(stream.encode())
    return converted.getvalue()


if __name__ == "__main__":
    os.nice(10)
    sys.stdout.buffer.write(convert(sys.argv[1]))
