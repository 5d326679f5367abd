"""Draws today's counts for an e-paper panel."""

import io
from datetime import date
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from ornimetrics.taxonomy.spelling import in_ascii
from ornimetrics.words import say, table

# Lengths are in the pixels of a 250 x 122 panel, and grow with the picture.
MARGIN, HEADER, FIGURES, ROW = 5, 19, 46, 14
MIN_LETTERS = 2  # of a text that is cut, with its full stop
BOLDER = 0.1  # thin strokes break up in 1 bit
MIN_SIDE, WIDE = 122, 210


class _Canvas:
    def __init__(self, width: int, height: int, *, invert: bool) -> None:
        self.ink, self.paper = (255, 0) if invert else (0, 255)
        self.image = Image.new("L", (width, height), self.paper)
        self.pen = ImageDraw.Draw(self.image)
        self.scale = min(width / MIN_SIDE, height / MIN_SIDE, max((width * height / 250 / 122) ** 0.4, 1))
        self.width, self.height = width / self.scale, height / self.scale

    def band(self, top: float, bottom: float) -> None:
        self.pen.rectangle((0, round(top * self.scale), self.image.width, round(bottom * self.scale)), self.ink)

    def text(self, at: tuple[float, float], text: str, size: float, room: float, side: str, colour: int) -> None:
        """On its baseline, and cut to the room that it has."""
        font = ImageFont.load_default(max(round(size * self.scale), 1))
        text = in_ascii(text) or ""  # the font has nothing else
        while len(text) > MIN_LETTERS and self.pen.textlength(text, font) > room * self.scale:
            text = f"{text[:-2].rstrip()}."
        self.pen.text(
            (round(at[0] * self.scale), round(at[1] * self.scale)),
            text,
            colour,
            font,
            anchor=f"{side}s",
            stroke_width=BOLDER * self.scale,
        )


def draw(
    today: dict[str, Any], warning: str | None, language: str, *, width: int, height: int, bits: int, invert: bool
) -> bytes:
    canvas = _Canvas(width, height, invert=invert)
    species = [one for one in today["species"] if one["confirmed"]]
    day = date.fromisoformat(today["day"])
    right = canvas.width - MARGIN
    wide = canvas.width >= WIDE
    canvas.band(0, HEADER - 1)
    canvas.text(
        (MARGIN, 14), say(language, warning or ("At the feeder" if wide else "Today")), 13, right, "l", canvas.paper
    )
    if wide or not warning:
        canvas.text(
            (right, 14),
            f"{day.day}.{day.month}." if table(language) else f"{day.day} {day:%b}",
            13,
            right,
            "r",
            canvas.paper,
        )

    figures = {"seen": today["seen"], "heard": today["heard"], "species": len(species)}
    figures["rodents"] = today["rodents_tonight"]
    across = 4 if wide else 2
    column = canvas.width / across
    for index, (label, count) in enumerate(figures.items()):
        middle, top = column * (index % across + 0.5), HEADER + FIGURES * (index // across)
        canvas.text((middle, top + 26), str(count), min(26, column * 1.5 / len(str(count))), right, "m", canvas.ink)
        canvas.text((middle, top + 39), say(language, label), 12, column, "m", canvas.ink)

    top = HEADER + FIGURES * (len(figures) // across) - 1
    canvas.band(top, top)
    rows = [(in_ascii(one["local_name"]) or one["common_name"], str(one["sight"] + one["sound"])) for one in species]
    rows = rows or [(say(language, "No bird named yet"), "")]
    for index, (name, visits) in enumerate(rows[: int((canvas.height - top) // ROW)]):
        baseline = top + ROW * (index + 1) - 1
        canvas.text((MARGIN, baseline), name, 12, right - MARGIN - 9 * len(visits), "l", canvas.ink)
        canvas.text((right, baseline), visits, 13, 40, "r", canvas.ink)
    png = io.BytesIO()
    # A threshold keeps small digits apart, which the font's own 1-bit forms do not.
    image = canvas.image.convert("1", dither=Image.Dither.NONE) if bits == 1 else canvas.image
    image.save(png, "PNG")
    return png.getvalue()
