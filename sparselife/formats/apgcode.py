"""Apgcodes, Catagolue's names for objects: `xq4_153` is the glider.

The picture is cut into strips five rows high. A digit of base 32 is one column of a strip, with
its lowest bit on top; `w`, `x` and `y` skip empty columns, and `z` starts the next strip.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from sparselife.cells import Bounds, Cell, Cells
from sparselife.errors import FormatError, quoted
from sparselife.formats import runlength
from sparselife.formats.metadata import Metadata
from sparselife.formats.text import numbered_lines

_STRIP = 5
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_SHORT_GAPS = ("", "0", "w", "x")
_LONGEST_GAP = len(_SHORT_GAPS) + len(_DIGITS) - 1

_OBJECT = re.compile(r"x[spq][0-9]++_([0-9a-z]++)")
_NO_CELLS = re.compile(r"(?:yl[0-9]++|ov|zz)_[0-9A-Za-z_]++")
_COUNTED_GAP = re.compile(r"y(.?)")

# For each row of a strip, what a column or a gap is in an RLE body. A gap that is written with y
# is first turned into one character, beyond ASCII.
_FIRST_GAP = 128
_TO_BODY = [
    {ord(digit): "bo"[column >> row & 1] for column, digit in enumerate(_DIGITS[: 1 << _STRIP])}
    | {ord("w"): "2b", ord("x"): "3b"}
    | {_FIRST_GAP + ord(digit): f"{len(_SHORT_GAPS) + i}b" for i, digit in enumerate(_DIGITS)}
    for row in range(_STRIP)
]


def matches(text: str) -> bool:
    """Say whether this has the form of an apgcode, with cells or without."""
    return bool(_OBJECT.fullmatch(text) or _NO_CELLS.fullmatch(text))


def read(text: str, metadata: Metadata) -> Cells:
    """Read a text that holds one apgcode, and perhaps comments."""
    code = None
    for number, line in numbered_lines(text):
        if line[0] in "#!":
            metadata.plain_comment(line)
        elif code is None:
            code = line.rstrip()
        elif re.fullmatch("[0-9a-z_]+", line.rstrip()) or matches(line.split()[0]):
            cause = "this is a second apgcode, or the rest of the first: give one, in one line"
            raise FormatError(cause, line=number)
        elif not metadata.take_fact(line):
            metadata.skip(f"the note {quoted(line)}", [line])
    assert code
    cells = to_cells(code)
    if code.startswith("xs") and not code.startswith(f"xs{cells.population}_"):
        raise FormatError(
            f"{quoted(code)} has {cells.population} cells, not the number after its xs: "
            "it was cut short or mistyped"
        )
    if cells.bounds:
        metadata.box = Bounds(0, 0, cells.bounds.right, cells.bounds.bottom)
    return cells


def decode(code: str) -> set[Cell]:
    """Return the cells of a whole apgcode, such as `xs4_33`."""
    return set(to_cells(code).to_set())


def to_cells(code: str) -> Cells:
    match = _OBJECT.fullmatch(code)
    if not match:
        raise FormatError(f"{quoted(code)} is no apgcode with cells: those start with xs, xp or xq")

    def one_character(gap: re.Match[str]) -> str:
        if not gap[1]:
            raise FormatError(f"the apgcode {quoted(code)} ends in y, so it was cut short")
        return chr(_FIRST_GAP + ord(gap[1]))

    strips = _COUNTED_GAP.sub(one_character, match[1]).split("z")
    return runlength.decode("$".join(strip.translate(row) for strip in strips for row in _TO_BODY))


def encode(cells: Iterable[Cell]) -> str:
    """Return the part after the underscore for these cells, without turning or reflecting them."""
    cells = list(cells)
    if not cells:
        return "0"
    left, top = map(min, zip(*cells, strict=True))
    strips: defaultdict[int, defaultdict[int, int]] = defaultdict(lambda: defaultdict(int))
    for x, y in cells:
        strip, row = divmod(y - top, _STRIP)
        strips[strip][x - left] |= 1 << row
    return "z".join(_encode_strip(strips[strip]) for strip in range(max(strips) + 1))


def _encode_strip(columns: dict[int, int]) -> str:
    items, reached = [], 0
    for x in sorted(columns):
        items.append(_gap(x - reached) + _DIGITS[columns[x]])
        reached = x + 1
    return "".join(items)


def _gap(width: int) -> str:
    longest, rest = divmod(width, _LONGEST_GAP)
    if rest < len(_SHORT_GAPS):
        return "yz" * longest + _SHORT_GAPS[rest]
    return "yz" * longest + "y" + _DIGITS[rest - len(_SHORT_GAPS)]
