"""Text in counts, `b` (dead), `o` (alive) and `$` (next row), to cells and back.

That is the body of an RLE in its plainest form. Pictures and boards become such bodies too, once
their marks are translated. This module chooses by size between `small`, which is plain Python,
and `large`, which gives the same results with NumPy.
"""

from collections.abc import Iterator, Sequence

from sparselife.cells import Cell, Cells
from sparselife.cells.runs import LARGE_POPULATION
from sparselife.formats.runlength import small

LARGE_TEXT = 150_000
"""From this many characters on, NumPy repays the time that it takes to import."""
LARGE_BLOCK = 200
"""Each body costs some calls of NumPy, so bodies must also have this length on average."""


def decode(body: str, corner: Cell = (0, 0)) -> Cells:
    """Return the cells of a body whose top-left corner lies at `corner`."""
    return decode_blocks([(body, corner)])


def decode_blocks(blocks: Sequence[tuple[str, Cell]]) -> Cells:
    """Return the union of several bodies, each with its top-left corner."""
    if sum(len(body) for body, _ in blocks) >= max(LARGE_TEXT, LARGE_BLOCK * len(blocks)):
        from sparselife.formats.runlength import large

        return large.decode_blocks(blocks)
    return small.decode_blocks(blocks)


def encode(cells: Cells, *, spelled_out: bool = False) -> Iterator[str]:
    """Yield the body for the cells' bounding box, in pieces. Spelled out, `3o` is `ooo`."""
    if not cells.bounds:
        return
    corner = cells.bounds.x, cells.bounds.y
    if is_large(cells):
        from sparselife.formats.runlength import large

        yield from large.encode(cells, corner, spelled_out=spelled_out)
    else:
        yield small.encode(cells, corner, spelled_out=spelled_out)


def is_large(cells: Cells) -> bool:
    """Say whether there are enough cells to write them with NumPy."""
    return cells.population >= LARGE_POPULATION
