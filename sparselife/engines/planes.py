"""How the fast engines hold cells of any number of states, and which logic steps them.

A plane has one bit for each cell, which says whether its state is in some set. There is one for
each bit of the state. The planes that a cell's neighbours read come first, and are stored even if
they follow from the others, because each is read nine times.

All here is plain data. `gates` turns it into vector code, and its `repr` names that code on disk.
"""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sparselife.cells import Cell, Cells
from sparselife.cells.base import among
from sparselife.cells.leaves import Words, padded
from sparselife.jit import loader
from sparselife.jit.target import LoadedCode
from sparselife.rules import Rule
from sparselife.rules.diagram import Diagram

MOST_EDGES = 150
"""A diagram with more edges than this is walked. At 277, its gates were slower than the walk."""

StateSet = tuple[int, ...]


class Counting(NamedTuple):
    """The circuit of a two-state rule reads the live cells, and its verdict changes each state."""

    table: bytes
    """This is empty in the logic whose code takes any table as data."""
    after: tuple[tuple[int, int], ...]
    wall_places: tuple[Cell, ...]
    """A live cell dies if a wall is at any of these. Then the second plane holds the walls."""


class Choosing(NamedTuple):
    """Each bit of the next state has a small diagram, whose every choice becomes a few gates."""

    places: tuple[Cell, ...]
    choices: tuple[tuple[int, tuple[int, ...]], ...]
    """Each is the number of a place, and the result for each state there.

    Result 0 is false, 2k + 2 is that of choice k, and one more is the opposite of either.
    """
    roots: tuple[int, ...]


class Walking(NamedTuple):
    """Each cell is looked up in the diagram, which is data, so that many rules share the code."""

    places: tuple[Cell, ...]


class Logic(NamedTuple):
    planes: tuple[StateSet, ...]
    seen: int
    """The number of planes that a cell's neighbours read."""
    bits: tuple[int, ...]
    """The plane that holds each bit of the state, from the lowest up."""
    step: Counting | Choosing | Walking

    def from_bits(self, bits: Words) -> Words:
        """Return all planes, given those of the state's bits. Planes are the second axis."""
        bits = padded(bits, len(self.bits))
        if self.bits == tuple(range(len(self.planes))):
            return bits
        own = list(bits.swapaxes(0, 1))
        return np.stack([among(states, own, ~np.uint64(0)) for states in self.planes], axis=1)

    def population(self, planes: Words, rule: Rule) -> int:
        """Count the live cells, given all planes."""
        live = planes[:, 0]
        if not isinstance(self.step, Counting):
            live = among(rule.states.live, [planes[:, bit] for bit in self.bits], ~np.uint64(0))
        return int(np.bitwise_count(live).sum())

    def code(self, module: str, rule: Rule) -> LoadedCode:
        """Return what that module's `emit` writes for this logic, ready to run the rule."""
        if isinstance(step := self.step, Counting):
            return loader.table_code(
                module, step.table, lambda table: self._replace(step=step._replace(table=table))
            )
        data = _rows(rule.diagram) if isinstance(step, Walking) else b""
        return loader.rule_code(module, self, data=data)


def logic_for(rule: Rule, cells: Cells) -> Logic:
    """Choose the quickest logic for a run. No rule makes walls, so most runs need none."""
    wall = rule.states.wall
    has_walls = wall is not None and wall < 1 << cells.plane_count and cells.where([wall])
    return _logic(rule, has_walls=bool(has_walls))


@lru_cache(maxsize=64)
def _logic(rule: Rule, *, has_walls: bool) -> Logic:
    states = rule.states
    patterns = range(1 << states.plane_count)
    bits = [tuple(s for s in patterns if s >> bit & 1) for bit in range(states.plane_count)]
    # Bits that are no state never occur. They act as if the highest were 0, which saves gates.
    count = states.count if has_walls else states.wall or states.count
    acts_as = [s if s < count else s - len(patterns) // 2 for s in patterns]
    step: Counting | Choosing | Walking
    if after := states.after:
        step = Counting(rule.table, tuple(after[s] for s in acts_as), rule.neighbours * has_walls)
        seen = [tuple(s for s in patterns if acts_as[s] in states.live)]
        seen += [(states.wall,)] if has_walls and states.wall else []
    else:
        step, seen = _choosing(rule.diagram) or Walking(rule.diagram.places), bits
    planes = tuple(dict.fromkeys(seen + bits))
    return Logic(planes, len(seen), tuple(map(planes.index, bits)), step)


def _choosing(diagram: Diagram) -> Choosing | None:
    """Split a diagram into one for each bit of the next state, unless they would be too large."""
    if sum(map(len, diagram.levels)) > MOST_EDGES:
        return None
    plane_count = (len(diagram.levels[0][0]) - 1).bit_length()
    choices: dict[tuple[int, tuple[int, ...]], int] = {}

    @cache
    def result(depth: int, node: int, bit: int) -> int:
        if depth == len(diagram.levels):
            return node >> bit & 1
        row = [result(depth + 1, child, bit) for child in diagram.levels[depth][node]]
        if len(set(row)) == 1:
            return row[0]
        half, flip = 1 << (plane_count - 1), row[0] & 1
        row += row[len(row) - half : half]
        choice = depth, tuple(child ^ flip for child in row)
        return choices.setdefault(choice, 2 * len(choices) + 2) | flip

    roots = tuple(result(0, 0, bit) for bit in range(plane_count))
    edges = sum(len(set(row)) - 1 for _, row in choices)
    return Choosing(diagram.places, tuple(choices), roots) if edges <= MOST_EDGES else None


@lru_cache(maxsize=16)
def _rows(diagram: Diagram) -> bytes:
    """Lay a diagram out for the walk, as uint32. A node is known by the index of its first entry.

    Beyond its edges an engine may read any bits, so each node has an entry for all of them.
    """
    count = len(diagram.levels[0][0])
    width = 1 << (count - 1).bit_length()
    levels = [
        np.pad(np.array(rows, np.uint32), [(0, 0), (0, width - count)]) for rows in diagram.levels
    ]
    for level, end in zip(levels[:-1], accumulate(level.size for level in levels), strict=False):
        level[:] = end + level * width
    return b"".join(level.tobytes() for level in levels)
