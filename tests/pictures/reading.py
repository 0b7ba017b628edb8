"""Reading cells back from pictures. Nothing here uses sparselife."""

import base64
import io
from html.parser import HTMLParser

from PIL import Image, ImageSequence

WHITE, INK = (255, 255, 255), (17, 24, 39)
HOSTILE = "[bold]x[/y] \x1b[31m<script>alert(1)</script> $\\oops$ &"
SHOWN = HOSTILE.replace("\x1b", "\\x1b")

# A table of 256 states, each with its own colour, in which state 1 becomes 2.
PAINTS = [(state, 37 * state % 256, 255 - state) for state in range(256)]
RAINBOW = "\n".join(
    [
        "x = 1, y = 1, rule = Rainbow\nA!\n@RULE Rainbow\n@TABLE",
        "n_states:256\nneighborhood:vonNeumann\nsymmetries:none",
        "var a={0,1,2,3}\n1,0,a,0,0,2\n@COLORS",
        *(f"{state} {red} {green} {blue}" for state, (red, green, blue) in enumerate(PAINTS)),
    ]
)

# The dots of a Braille character in the order of their bits, from the Unicode standard.
_BRAILLE = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
_HALVES = {"▀": [0], "▄": [1], "█": [0, 1], "'": [0], ".": [1], ":": [0, 1]}


def at_origin(cells):
    left, top = min(x for x, _ in cells), min(y for _, y in cells)
    return {(x - left, y - top) for x, y in cells}


def characters(lines):
    return [(x, y, character) for y, line in enumerate(lines) for x, character in enumerate(line)]


def from_braille(lines):
    return {
        (2 * x + i, 4 * y + j)
        for x, y, character in characters(lines)
        for bit, (i, j) in enumerate(_BRAILLE)
        if ord(character) >> 8 == 0x28 and ord(character) >> bit & 1
    }


def from_halves(lines):
    return {(x, 2 * y + j) for x, y, half in characters(lines) for j in _HALVES.get(half, [])}


def from_pixels(image, side, ink=INK):
    """The squares of `side` pixels whose middle has the colour of a live cell."""
    pixels = image.convert("RGB").load()
    return {
        (x, y)
        for x in range(image.width // side)
        for y in range(image.height // side)
        if pixels[x * side + side // 2, y * side + side // 2] == ink
    }


def gif_frames(file):
    with Image.open(file) as gif:
        return [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]


class Page(HTMLParser):
    """The tags, texts and images of some HTML."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.images = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img":
            data = dict(attributes)["src"].partition("base64,")[2]
            self.images.append(Image.open(io.BytesIO(base64.b64decode(data))))

    def handle_data(self, data):
        self.texts.append(data)
