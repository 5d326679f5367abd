"""Draws today's counts for an e-paper panel."""

import io
import unicodedata
from datetime import date
from typing import Any

from PIL import Image, ImageDraw, ImageFont

# Lengths are in the pixels of a 250 x 122 panel, and grow with the picture.
MARGIN, HEADER, FIGURES, ROW = 5, 19, 46, 14
BOLDER = 0.15  # thin strokes break up in 1 bit
SMALLEST = (190, 122)


class _Sheet:
    def __init__(self, width: int, height: int, *, invert: bool) -> None:
        self.ink, self.paper = (255, 0) if invert else (0, 255)
        self.image = Image.new("L", (width, height), self.paper)
        self.pen = ImageDraw.Draw(self.image)
        self.scale = min(width / SMALLEST[0], height / SMALLEST[1], max((width * height / 250 / 122) ** 0.4, 1))
        self.width, self.height = width / self.scale, height / self.scale

    def band(self, top: float, bottom: float) -> None:
        self.pen.rectangle((0, round(top * self.scale), self.image.width, round(bottom * self.scale)), self.ink)

    def text(self, at: tuple[float, float], text: str, size: float, room: float, side: str, colour: int) -> None:
        """On its baseline, and cut to the room that it has."""
        font = ImageFont.load_default(max(round(size * self.scale), 1))
        text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()  # the font has no accents
        while len(text) > 2 and self.pen.textlength(text, font) > room * self.scale:
            text = f"{text[:-2].rstrip()}."
        self.pen.text(
            (round(at[0] * self.scale), round(at[1] * self.scale)),
            text,
            colour,
            font,
            anchor=f"{side}s",
            stroke_width=BOLDER * self.scale,
        )


def draw(today: dict[str, Any], warning: str | None, *, width: int, height: int, bits: int, invert: bool) -> bytes:
    sheet = _Sheet(width, height, invert=invert)
    species = [one for one in today["species"] if one["confirmed"]]
    day, right = date.fromisoformat(today["day"]), sheet.width - MARGIN
    sheet.band(0, HEADER - 1)
    sheet.text((MARGIN, 14), f"! {warning}" if warning else "At the feeder", 13, right - 48, "l", sheet.paper)
    sheet.text((right, 14), f"{day.day} {day:%b}", 13, 48, "r", sheet.paper)

    figures = {"seen": today["seen"], "heard": today["heard"], "species": len(species)}
    figures["rodents"] = today["rodents_tonight"]
    column = sheet.width / len(figures)
    for index, (label, count) in enumerate(figures.items()):
        middle, size = column * (index + 0.5), min(26, column * 1.6 / len(str(count)))
        sheet.text((middle, HEADER + 26), str(count), size, sheet.width, "m", sheet.ink)
        sheet.text((middle, HEADER + 39), label, 12, column, "m", sheet.ink)

    top = HEADER + FIGURES - 1
    sheet.band(top, top)
    rows = [(one["common_name"], str(one["sight"] + one["sound"])) for one in species] or [("No bird named yet", "")]
    for index, (name, visits) in enumerate(rows[: int((sheet.height - top) // ROW)]):
        baseline = top + ROW * (index + 1) - 1
        sheet.text((MARGIN, baseline), name, 12, right - 40, "l", sheet.ink)
        sheet.text((right, baseline), visits, 12, 40, "r", sheet.ink)
    png = io.BytesIO()
    # A threshold keeps small digits apart, which the font's own 1-bit forms do not.
    image = sheet.image.convert("1", dither=Image.Dither.NONE) if bits == 1 else sheet.image
    image.save(png, "PNG")
    return png.getvalue()
