"""The body of an RLE, in its plainest form: counts, `b` (dead), `o` (alive) and `$` (next row).

Pictures and boards are such bodies too, once their marks are translated. Large ones are passed
on to `run_arrays`, which does the same with NumPy.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from sparselife import limits
from sparselife.cells import Cell, Cells, PackedCells, PlainCells, leaf, quadtree
from sparselife.formats.common.size_checks import check_population

# From these sizes on, NumPy repays the time that it takes to import.
LARGE_TEXT = 150_000
LARGE_POPULATION = 60_000
LARGE_BLOCK = 200  # characters on average; each block costs some calls of NumPy

FEW_CELLS = 8
"""With no more than so many to a run or a leaf, cells take less room listed than packed."""

_ITEM = re.compile(r"([0-9]*+)([bo$])")


class Run(NamedTuple):
    """Live cells side by side, from (x, y) to the right."""

    x: int
    y: int
    length: int


def decode(body: str, corner: Cell = (0, 0)) -> Cells:
    return decode_blocks([(body, corner)])


def decode_blocks(blocks: Sequence[tuple[str, Cell]]) -> Cells:
    """The union of several bodies, each with its top-left corner."""
    if sum(len(body) for body, _ in blocks) >= max(LARGE_TEXT, LARGE_BLOCK * len(blocks)):
        from sparselife.formats.runlength import large

        return large.decode_blocks(blocks)
    return from_runs([run for body, corner in blocks for run in _live_runs(body, corner)])


def _live_runs(body: str, corner: Cell) -> Iterator[Run]:
    x, y = corner
    for digits, tag in _ITEM.findall(body):
        count = parse_count(digits) if digits else 1
        if tag == "o":
            yield Run(x, y, count)
        x, y = (corner[0], y + count) if tag == "$" else (x + count, y)


def parse_count(digits: str) -> int:
    """A distance between two cells, which may be twice as large as any coordinate."""
    digits = digits.lstrip("0") or "0"
    if len(digits) > limits.MAX_INTEGER_DIGITS:
        raise limits.too_large("a count")
    return int(digits)


def from_runs(runs: Sequence[Run]) -> Cells:
    population = sum(run.length for run in runs)
    check_population(population)
    if population > max(LARGE_POPULATION, FEW_CELLS * len(runs)):
        return _packed(runs)
    return PlainCells((x + i, y) for x, y, length in runs for i in range(length))


def _packed(runs: Sequence[Run]) -> PackedCells:
    """Long runs as a tree, at a cost that follows their number and not their length."""

    def within(runs: Iterable[Run], left: int, top: int, side: int) -> tuple[Run, ...]:
        return tuple(
            Run(start - left, y - top, end - start)
            for x, y, length in runs
            if top <= y < top + side
            and (start := max(x, left)) < (end := min(x + length, left + side))
        )

    def divide(height: int, runs: tuple[Run, ...]) -> list[tuple[Run, ...]]:
        half = leaf.SIDE << (height - 1)
        return [within(runs, i * half, j * half, half) for i, j in quadtree.QUADRANTS]

    def solve(runs: tuple[Run, ...]) -> int:
        rows = [0] * leaf.SIDE
        for x, y, length in runs:
            rows[y] |= ((1 << length) - 1) << x
        return leaf.from_rows(rows)

    left, top = min(run.x for run in runs), min(run.y for run in runs)
    span = max(max(x + length - left, y + 1 - top) for x, y, length in runs)
    height = max((span - 1).bit_length() - leaf.LEVEL, 0)
    return PackedCells(
        quadtree.build(within(runs, left, top, span), height, divide, solve), left, top
    )


def is_large(cells: Cells) -> bool:
    """Whether to write by way of the packed form. Scattered cells would make a vast tree."""
    if not cells.bounds or cells.population < LARGE_POPULATION:
        return False
    area = cells.bounds.width * cells.bounds.height
    return isinstance(cells, PackedCells) or area <= cells.population * leaf.AREA


def encode(cells: Cells, *, spelled_out: bool = False) -> Iterator[str]:
    """The body for the cells' bounding box, in pieces. Spelled out, `3o` is `ooo`."""
    if not cells.bounds:
        return
    corner = cells.bounds.x, cells.bounds.y
    if is_large(cells):
        from sparselife.formats.runlength import large

        yield from large.encode(cells, corner, spelled_out=spelled_out)
    else:
        yield "".join(
            tag * count if spelled_out or count < 2 else f"{count}{tag}"
            for count, tag in _items(cells, corner)
        )


def _items(cells: Cells, corner: Cell) -> Iterator[tuple[int, str]]:
    x, y = corner
    for run in _runs_of(cells):
        if run.y > y:
            yield run.y - y, "$"
            x, y = corner[0], run.y
        yield run.x - x, "b"
        yield run.length, "o"
        x = run.x + run.length


def _runs_of(cells: Cells) -> Iterator[Run]:
    # Along a run, x grows in step with the place in the order.
    in_order = enumerate(sorted((y, x) for x, y in cells.to_set()))
    for _, group in groupby(in_order, lambda entry: (entry[1][0], entry[1][1] - entry[0])):
        (_, (y, x)), *rest = group
        yield Run(x, y, 1 + len(rest))
