"""RLE bodies with more than two states, to cells and back.

`.` is the state 0, and `A` to `X` are 1 to 24. A prefix from `p` to `y` adds 24, 48 and so on.
Reading makes one two-state body for each bit of the state, and decodes those.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from string import ascii_uppercase

from sparselife.cells import Cell
from sparselife.cells.layered import LayeredCells
from sparselife.formats import runlength
from sparselife.rules.states import States

PREFIXES = "pqrstuvwxy"
LETTERS = ascii_uppercase[:24]
NAMES = [".", *(prefix + letter for prefix in ["", *PREFIXES] for letter in LETTERS)]
"""The name of each state. The last few are beyond 255, and no rule has them."""
STATE_BY_NAME = {
    **dict.fromkeys(f"o{PREFIXES}z", 1),  # As in a two-state body, a lone letter is a live cell.
    "b": 0,
    **{name: state for state, name in enumerate(NAMES)},
}

_TWO_LETTERS = re.compile(r"([p-y][A-X])")
_SET = "+"  # This stands for a two-letter state that has the bit, since `o` is itself a state.


def decode(body: str, corner: Cell, states: States) -> LayeredCells:
    """Return the cells of a checked body whose top-left corner lies at `corner`."""
    bodies = bodies_by_bit(body, states.bit_count)
    return LayeredCells([runlength.decode(plain, corner) for plain in bodies], states.live)


def bodies_by_bit(body: str, bit_count: int) -> Iterator[str]:
    """Yield for each bit, from the lowest up, a body in which `o` is a state that has the bit."""
    parts = _TWO_LETTERS.split(body) if any(prefix in body for prefix in PREFIXES) else [body]
    long_names = parts[1::2]
    for bit in range(bit_count):
        tags = {name: "bo"[state >> bit & 1] for name, state in STATE_BY_NAME.items()}
        parts[1::2] = [_SET if tags[name] == "o" else "b" for name in long_names]
        short_tags = {ord(name): tag for name, tag in tags.items() if len(name) == 1}
        yield "".join(parts).translate(short_tags | {ord(_SET): "o"})


def encode(cells: LayeredCells) -> Iterator[str]:
    """Yield the body for the cells' bounding box, in pieces."""
    if not cells.bounds:
        return
    at_origin = cells.shift(-cells.bounds.x, -cells.bounds.y)
    if any(map(runlength.is_large, cells.bits)):
        from sparselife.formats.runlength import large_states

        yield from large_states.encode(at_origin, NAMES)
    else:
        items = _items(at_origin)
        yield "".join(f"{count}{tag}" if count > 1 else tag * count for count, tag in items)


def _items(cells: LayeredCells) -> Iterator[tuple[int, str]]:
    in_order = sorted((y, x, state) for (x, y), state in cells.to_states().items())
    # Along a run, x grows in step with the place in the order.
    keys = ((y, x - place, state) for place, (y, x, state) in enumerate(in_order))
    column = row = place = 0
    for (y, offset, state), run in groupby(keys):
        if y > row:
            yield y - row, "$"
            column, row = 0, y
        x, length = offset + place, len(list(run))
        yield x - column, NAMES[0]
        yield length, NAMES[state]
        column, place = x + length, place + length
