"""The body of an RLE, to cells and back: counts, the names of states, and `$` for the next row.

With two states, `b` is dead and `o` alive. With more, `.` is the state 0 and `A` to `X` are 1 to
24, to which a prefix from `p` to `y` adds 24, 48 and so on. Pictures and boards become such bodies
too, once their marks are translated.

A small body is handled here, because importing NumPy would take longer than reading it. `large`
gives the same results for the rest.
"""

import re
from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from sparselife.cells import Cell, Cells, ListedCells
from sparselife.cells.listed import MANY_CELLS
from sparselife.limits import parse_run_length

LARGE_TEXT = 150_000
"""From this many characters on, NumPy repays the time that it takes to import."""
LARGE_BLOCK = 200
"""Each body costs some calls of NumPy, so bodies must also have this length on average."""

PREFIXES, LETTERS = "pqrstuvwxy", ascii_uppercase[:24]
NAMES = [".", *(prefix + letter for prefix in ["", *PREFIXES] for letter in LETTERS)]
"""The name of each state. The last few are beyond 255, and no rule has them."""
STATE_BY_NAME = {
    **dict.fromkeys(f"o{PREFIXES}z", 1),  # As in a two-state body, a lone letter is a live cell.
    "b": 0,
    **{name: state for state, name in enumerate(NAMES)},
}

_ITEM = re.compile(r"([0-9]*+)([p-y][A-X]|.)")

Run = tuple[int, int, int, int]
"""The x and y of its first cell, its length, and its state."""


def decode(body: str, corner: Cell = (0, 0)) -> Cells:
    """Return the cells of a checked body whose top-left corner lies at `corner`."""
    return decode_blocks([(body, corner)])


def decode_blocks(blocks: Sequence[tuple[str, Cell]]) -> Cells:
    """Return the union of several bodies, each with its top-left corner."""
    if sum(len(body) for body, _ in blocks) >= max(LARGE_TEXT, LARGE_BLOCK * len(blocks)):
        from sparselife.formats.runlength import large

        return large.decode_blocks(blocks)
    return from_runs([run for body, corner in blocks for run in _runs_in(body, corner)])


def from_runs(runs: Sequence[Run]) -> Cells:
    """Return the cells of some runs, which may overlap if their states are equal."""
    if sum(run[2] for run in runs) >= MANY_CELLS:
        from sparselife.formats.runlength import large

        return large.from_runs(runs)
    states = {(x + i, y): state for x, y, length, state in runs for i in range(length)}
    return ListedCells.from_states(states)


def _runs_in(body: str, corner: Cell) -> Iterator[Run]:
    x, y = corner
    for digits, name in _ITEM.findall(body):
        count = parse_run_length(digits) if digits else 1
        if state := STATE_BY_NAME.get(name):
            yield x, y, count, state
        x, y = (corner[0], y + count) if name == "$" else (x + count, y)


def encode(
    cells: Cells, names: Sequence[str] = "bo", *, spelled_out: bool = False
) -> Iterator[str]:
    """Yield the body for the cells' bounding box, in pieces. Spelled out, `3o` is `ooo`."""
    if not cells.bounds:
        return
    if is_large(cells):
        from sparselife.formats.runlength import large

        at_origin = cells.shift(-cells.bounds.x, -cells.bounds.y)
        yield from large.encode(at_origin, names, spelled_out=spelled_out)
    else:
        items = _items(cells, names)
        yield "".join(tag * n if spelled_out or n < 2 else f"{n}{tag}" for n, tag in items)


def _items(cells: Cells, names: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield each count with its tag, which is `$` or the name of a state."""
    states = cells.to_states()
    listed = cells if isinstance(cells, ListedCells) else ListedCells(states)
    left, row, _, _ = cells.bounds or (0, 0, 0, 0)
    for y, xs in listed.rows.items():
        yield y - row, "$"
        starts = [x for x in xs if states.get((x - 1, y)) != states[x, y]]
        ends = [x + 1 for x in xs if states.get((x + 1, y)) != states[x, y]]
        for gap, start, end in zip([left, *ends], starts, ends, strict=False):
            yield start - gap, names[0]
            yield end - start, names[states[start, y]]
        row = y


def is_large(cells: Cells) -> bool:
    """Say whether there are enough cells to write them with NumPy."""
    return cells.population >= MANY_CELLS
