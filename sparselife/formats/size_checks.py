"""Refuses a pattern that is too large for a flat format, without listing its cells.

A few lines of macrocell can stand for a file that would take minutes to find too long.
"""

from typing import NamedTuple

from sparselife import limits
from sparselife.cells import Bounds, Cells, PackedCells, leaf
from sparselife.errors import LimitError
from sparselife.limits import check_bytes, check_population

_NOT_FIRST_COLUMN = leaf.rectangle(1, 0, leaf.SIDE, leaf.SIDE)


def check_picture(cells: Cells) -> None:
    if cells.bounds and cells.bounds.width * cells.bounds.height > limits.MAX_FLAT_CELLS:
        raise LimitError(f"a plaintext picture covers at most {limits.MAX_FLAT_CELLS:,} cells")


def check_coordinates(cells: Cells) -> None:
    """Check the size of a list of `x y` lines, whose length can be counted exactly."""
    check_population(cells.population)
    x, y, width, height = cells.bounds or (0, 0, 0, 0)
    longest = max(len(str(number)) for number in (x, y, x + width, y + height))
    if not _may_be_too_long(cells, 2 * longest + 2):
        return
    size = len("0 0\n") * cells.population
    for characters in range(1, longest):
        # The integers from `low` to `high` take so many characters. Any other takes one more.
        low, high = 1 - 10 ** (characters - 1), 10**characters - 1
        count = high - low + 1
        for short in (Bounds(low, y, count, height), Bounds(x, low, width, count)):
            size += cells.population - cells.crop(short).population
        check_bytes(size)


def check_rle(cells: Cells) -> None:
    check_population(cells.population)
    _, _, width, height = cells.bounds or (0, 0, 0, 0)
    if _may_be_too_long(cells, len(f"{height}${width}bo")):
        check_bytes(least_rle_size(cells))


def _may_be_too_long(cells: Cells, most_per_cell: int) -> bool:
    """Say whether to measure first. Listed cells take no longer to write than to measure."""
    most = cells.population * most_per_cell
    return isinstance(cells, PackedCells) and most > limits.MAX_FILE_BYTES


class _AtLeast(NamedTuple):
    """Lower bounds for the RLE of one square."""

    rows: int
    """The number of rows that have cells."""
    leading: int
    """The digits in the counts of dead cells with which those rows start."""
    rest: int
    """The other characters within the rows."""


def least_rle_size(cells: Cells) -> int:
    """Return a lower bound for the length of the body, which is close if it has wide gaps."""
    if not cells.bounds:
        return 0
    x, y, width, height = cells.bounds
    tree = cells.placed_tree.square(x, y, ((max(width, height) - 1) // leaf.SIDE).bit_length())
    sizes = [_of_leaf(bits) for bits in tree.leaves]
    for level, layer in enumerate(tree.layers, leaf.LEVEL):
        digits = len(str(1 << level))
        sizes = [
            _stacked(_beside(sizes[nw], sizes[ne], digits), _beside(sizes[sw], sizes[se], digits))
            for nw, ne, sw, se in layer
        ]
    return sum(sizes[tree.root])  # each row ends in $ or !


def _of_leaf(bits: int) -> _AtLeast:
    after_a_gap = bits & ~(bits << 1) & _NOT_FIRST_COLUMN
    return _AtLeast(leaf.occupied_rows(bits).bit_count(), 0, len("bo") * after_a_gap.bit_count())


def _beside(west: _AtLeast, east: _AtLeast, digits_of_side: int) -> _AtLeast:
    if not west.rows:
        return east._replace(leading=east.rows * digits_of_side)
    return _AtLeast(max(west.rows, east.rows), west.leading, west.rest + east.leading + east.rest)


def _stacked(north: _AtLeast, south: _AtLeast) -> _AtLeast:
    return _AtLeast(north.rows + south.rows, north.leading + south.leading, north.rest + south.rest)
