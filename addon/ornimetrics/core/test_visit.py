"""A test visit, which tries the user's automations and is never counted."""

import asyncio
import io
import uuid
from dataclasses import replace

from ornimetrics.core.core import Core
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.sight import Phase, Sighting


def send_test_visit(core: Core, camera: str, kind: Kind, species: str | None, seconds: float) -> str:
    """Returns the visit's id. It arrives now, and ends by itself."""
    now, answer = core.clock(), Answer(kind, 1.0, species, reasons=("This is a test visit.",))
    sighting = Sighting(uuid.uuid4().hex, camera, Phase.ARRIVED, now, now, answer, _picture(kind), None, (), ())
    core.visits.sighting(sighting, test=True)
    core.visits.sighting(replace(sighting, phase=Phase.IDENTIFIED), test=True)
    ended = replace(sighting, phase=Phase.ENDED, last_seen=now + seconds)
    asyncio.get_running_loop().call_later(seconds, lambda: core.visits.sighting(ended, test=True))
    return sighting.id


def _picture(kind: Kind) -> bytes:
    from PIL import Image, ImageDraw  # noqa: PLC0415 - the core rarely needs it

    image, jpeg = Image.new("RGB", (640, 360), "#28503c"), io.BytesIO()
    ImageDraw.Draw(image).text((320, 180), f"Test visit: {kind}", "white", anchor="mm", font_size=48)
    image.save(jpeg, "JPEG")
    return jpeg.getvalue()
