"""Remuxes a camera's packets into a silent MP4."""

import io
from collections.abc import Sequence
from fractions import Fraction
from typing import cast

import av

from ornimetrics.capture.packets import Packet
from ornimetrics.errors import MediaError

TICKS = 90_000


def remux(packets: Sequence[Packet], skip: float = 0.0) -> bytes:
    """Players pass over the first `skip` seconds, which are there only because later frames build on them."""
    first = packets[0]
    zero = first.dts + skip
    if first.format.template is None:
        raise MediaError(f"An MP4 file cannot hold this camera's {first.format.codec} video.")
    buffer = io.BytesIO()
    try:
        with av.open(buffer, "w", format="mp4") as output:
            if first.format.described:
                stream = output.add_stream_from_template(first.format.template, opaque=True)
            else:
                size = {"width": first.format.width, "height": first.format.height}
                stream = cast("av.VideoStream", output.add_mux_stream(first.format.codec, **size))
            stream.set_display_rotation(90 * first.format.quarter_turns)
            stream.time_base = Fraction(1, TICKS)
            dts = round(-skip * TICKS) - 1
            step = max(round((packets[-1].dts - first.dts) * TICKS / max(len(packets) - 1, 1)), 1)
            for packet in packets:
                coded = av.Packet(packet.data)
                coded.dts = dts = max(round((packet.dts - zero) * TICKS), dts + 1)
                coded.pts = max(round((packet.pts - zero) * TICKS), dts)
                coded.time_base = Fraction(1, TICKS)
                coded.is_keyframe = packet.key
                coded.stream = stream
                coded.duration = step  # without one, the last frame is not shown
                output.mux(coded)
    except av.FFmpegError as error:
        raise MediaError(f"The camera's video could not be saved: {error.strerror}.") from None
    return buffer.getvalue()
