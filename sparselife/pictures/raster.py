"""Images in pixels, with Pillow."""

import base64
import io
import unicodedata

from PIL import Image, ImageDraw, ImageFont

from sparselife.pattern_data import PatternData
from sparselife.pictures import caption
from sparselife.pictures.colouring import colouring
from sparselife.pictures.sizing import STILL_SIDE, Sizing, Style, sizing_of_still
from sparselife.pictures.themes import EDGE, GRID_LINE, OUTSIDE, TEXT

_SMALLEST_FONT = 8  # pixels


def draw(data: PatternData, sizing: Sizing) -> Image.Image:
    """Draw the cells as a palette image in the colours of the theme."""
    scale, (width, height) = sizing.scale, sizing.size
    rows, palette = colouring(data, sizing)
    image = Image.frombytes("P", sizing.dots, b"".join(rows))
    if scale > 1:
        whole_dots = image.width * scale, image.height * scale
        image = image.resize(whole_dots, Image.Resampling.NEAREST).crop((0, 0, width, height))
    image.putpalette(b"".join(palette))
    if sizing.has_grid_lines:
        for x in range(scale, width, scale):
            image.paste(GRID_LINE, (x, 0, x + 1, height))
        for y in range(scale, height, scale):
            image.paste(GRID_LINE, (0, y, width, y + 1))
    if grid := data.rule.grid:
        _mark_edges(image, *sizing.edges(grid))
    return image


def picture(data: PatternData, sizing: Sizing) -> Image.Image:
    """Draw the pattern, with a caption if the style has one."""
    image = draw(data, sizing)
    if not sizing.style.caption:
        return image
    sheet = Image.new("P", sizing.size_with_caption)
    sheet.putpalette(image.getpalette() or [])
    sheet.paste(image, ((sheet.width - image.width) // 2, 0))
    letters = _lettering(caption.caption_lines(data, sizing.window), sheet.width)
    indices = letters.point([TEXT[grey * len(TEXT) // 256] for grey in range(256)])
    sheet.paste(Image.frombytes("P", indices.size, indices.tobytes()), (0, image.height))
    return sheet


def _lettering(lines: tuple[str, str], width: int) -> Image.Image:
    """Write a caption in white on black, with smaller letters for a line that needs them."""
    letters = Image.new("L", (width, caption.HEIGHT))
    pen = ImageDraw.Draw(letters)
    for line, baseline in zip(lines, caption.BASELINES, strict=True):
        # Pillow's own font, the only one that every machine has, lacks letters with accents.
        text = "".join(
            c for c in unicodedata.normalize("NFD", line) if not unicodedata.combining(c)
        )
        full_length = pen.textlength(text, font_size=caption.FONT_SIZE)
        fitting = int(caption.FONT_SIZE * min(0.95 * width / full_length, 1))
        font = ImageFont.load_default(max(fitting, _SMALLEST_FONT))
        left = max((width - int(font.getlength(text))) // 2, 0)
        pen.text((left, baseline), text, fill=255, font=font, anchor="ls")
    return letters


def still(data: PatternData, style: Style, longest_side: int = STILL_SIDE) -> Image.Image:
    return picture(data, sizing_of_still(data.cells, data.rule.grid, style, longest_side))


def png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def data_url(content: bytes, format: str) -> str:
    """Return an address that holds the bytes of a "png" or "gif" file."""
    return f"data:image/{format};base64,{base64.b64encode(content).decode()}"


def _mark_edges(image: Image.Image, left: int, top: int, right: int, bottom: int) -> None:
    """Draw the edge just outside the grid, so that it hides no cell."""
    inside = image.crop((left, top, right, bottom))
    image.paste(OUTSIDE, (0, 0, *image.size))
    ImageDraw.Draw(image).rectangle((left - 1, top - 1, right, bottom), fill=EDGE)
    image.paste(inside, (left, top))
