"""Remuxes a camera's packets into a silent MP4."""

import io
from collections.abc import Sequence
from fractions import Fraction

import av

from ornimetrics.capture.packets import Packet
from ornimetrics.errors import MediaError

TICKS = 90_000


def remux(packets: Sequence[Packet]) -> bytes:
    first = packets[0]
    if first.format.template is None:
        raise MediaError(f"An MP4 file cannot hold this camera's {first.format.codec} video.")
    buffer = io.BytesIO()
    try:
        with av.open(buffer, "w", format="mp4") as output:
            stream = output.add_stream_from_template(first.format.template, opaque=True)
            stream.time_base = Fraction(1, TICKS)
            dts = -1
            step = max(round((packets[-1].dts - first.dts) * TICKS / max(len(packets) - 1, 1)), 1)
            for packet in packets:
                coded = av.Packet(packet.data)
                coded.dts = dts = max(round((packet.dts - first.dts) * TICKS), dts + 1)
                coded.pts = max(round((packet.pts - first.dts) * TICKS), dts)
                coded.time_base = Fraction(1, TICKS)
                coded.is_keyframe = packet.key
                coded.stream = stream
                coded.duration = step  # without one, the last frame is not shown
                output.mux(coded)
    except av.FFmpegError as error:
        raise MediaError(f"The camera's video could not be saved: {error.strerror}.") from None
    return buffer.getvalue()
