"""Many cells: a quadtree in which equal squares are stored once, so that none need be listed.

Layout: a square of level n has the side 2^n. Those of level 4 are the bitmaps in `leaves`. Any
larger one is a *node*: a row of the four indices of its quadrants (nw, ne, sw, se) one level down.
`nodes[0]` is the table of level 5, `nodes[1]` that of level 6, and so on.

Invariants: at every level, index 0 is the empty square and no two squares are equal. Every square
is part of the root, which is the last row of the last table, and is no smaller than a patch.

Operations take a whole level at once, because a tree may be deeper than Python lets us recurse.
"""

from __future__ import annotations

import heapq
import operator
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparselife.cells import leaves as bitmaps
from sparselife.cells.base import FINGERPRINT_PRIME, Cells, Operation, Plane, swapped, weight
from sparselife.cells.geometry import Bounds, Cell, Transform
from sparselife.cells.integer_arrays import (
    Indices,
    Integers,
    Rows,
    batches,
    integer_type,
    intern,
    intern_parts,
    shifted,
    spread,
)
from sparselife.cells.leaves import LEAF_LEVEL, LEAF_SIDE, PATCH_LEVEL, Leaves, Words
from sparselife.errors import LimitError
from sparselife.support import resources
from sparselife.support.forks import cached_property

QUADRANTS = ((0, 0), (1, 0), (0, 1), (1, 1))
"""The (column, row) of nw, ne, sw and se."""

BYTES_PER_NODE = 32
"""While a tree is built, each node has a row in the plan and a row in the result."""
BYTES_PER_TASK = 96
"""Each task of the level in hand needs this much until the equal ones have been found."""

_SURELY_FITS = 1 << 24  # bytes; for less it is not worth asking the system
_HALVES = (((0, 2), (1, 3)), ((0, 1), (2, 3)))  # the quadrants of west and east, north and south
# The grandchildren of a node in reading order, as places in the list of its children's children.
_GRID = np.array([0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15])
_SQUARE_IN_GRID = np.array([0, 1, 4, 5])


class Placed(NamedTuple):
    """Occupied squares of one level: their columns and rows in the root, and their indices."""

    columns: Integers
    rows: Integers
    squares: Indices


class TreeCells(Cells):
    """A tree whose top-left cell lies at (x, y)."""

    def __init__(self, leaves: Leaves, nodes: Sequence[Indices], x: int = 0, y: int = 0) -> None:
        self.leaves, self.nodes, self.x, self.y = leaves, nodes, x, y

    def __reduce__(self) -> tuple[Any, ...]:
        return TreeCells, (self.leaves, self.nodes, self.x, self.y)

    # The tree itself

    @property
    def tree(self) -> TreeCells:
        return self

    @property
    def level(self) -> int:
        return LEAF_LEVEL + len(self.nodes)

    @property
    def side(self) -> int:
        return 1 << self.level

    @property
    def root(self) -> int:
        return len(self.nodes[-1]) - 1

    def table(self, level: int) -> Indices:
        """Return the quadrants of all nodes of a level."""
        return self.nodes[level - LEAF_LEVEL - 1]

    @property
    def node_count(self) -> int:
        """How many distinct squares there are from the size of a patch up."""
        return sum(len(self.table(level)) for level in range(PATCH_LEVEL, self.level + 1))

    @cached_property
    def patch_count(self) -> int:
        """How many patches hold cells, equal ones included."""
        counts = np.minimum(np.arange(len(self.table(PATCH_LEVEL)), dtype=np.int64), 1)
        *_, top = _totals(counts, self.nodes[PATCH_LEVEL - LEAF_LEVEL :])
        return int(top[self.root])

    def patches(self, which: Integers) -> Words:
        """Return the bitmaps of some nodes of the size of a patch."""
        quadrants = self.table(PATCH_LEVEL).take(which, axis=0)
        sixteenths = self.table(PATCH_LEVEL - 1).take(quadrants, axis=0)
        return bitmaps.to_patches(self.leaves.take(sixteenths, axis=0))

    def placed(self, level: int) -> Placed:
        """List all occupied squares of a level, in no order. There must be few enough."""
        root = np.arange(1, self.root + 1, dtype=np.uint32)
        corner = np.zeros(len(root), integer_type(self.side))
        placed = Placed(corner, corner, root)
        for above in range(self.level, level, -1):
            placed = self.placed_quadrants(above, placed)
        return placed

    def placed_quadrants(self, level: int, placed: Placed) -> Placed:
        """Return the occupied quadrants of some placed nodes of a level."""
        quadrants = self.table(level).take(placed.squares, axis=0).ravel()
        occupied = np.flatnonzero(quadrants)
        parents, east, south = occupied >> 2, occupied & 1, occupied >> 1 & 1
        columns, rows = 2 * placed.columns[parents] + east, 2 * placed.rows[parents] + south
        return Placed(columns, rows, quadrants[occupied])

    def square_at(self, level: int, column: int, row: int) -> int:
        """Find the square in that column and row of a level, or 0 if that is outside the root."""
        depth = self.level - level
        if column >> depth or row >> depth:
            return 0
        square = self.root
        for bit in reversed(range(depth)):
            quadrant = (column >> bit & 1) + 2 * (row >> bit & 1)
            square = self.table(level + bit + 1).item(square, quadrant)
        return square

    def squares_in(self, level: int, box: Bounds) -> Indices:
        """Return the square of a level at each row and column of a box, which counts in squares."""
        grid, x, y = np.array([[self.root]], np.uint32), 0, 0
        result = np.zeros((box.height, box.width), np.uint32)
        for depth in reversed(range(self.level - level + 1)):
            edges = box.x >> depth, box.y >> depth, -(-box.right >> depth), -(-box.bottom >> depth)
            if not (
                part := Bounds.from_edges(*edges).intersection(Bounds(x, y, *grid.shape[::-1]))
            ):
                return result
            grid = grid[part.y - y : part.bottom - y, part.x - x : part.right - x]
            x, y = part.x, part.y
            if depth:
                quadrants = self.table(level + depth)[grid].reshape(*grid.shape, 2, 2)
                grid, x, y = quadrants.swapaxes(1, 2).reshape(2 * part.height, -1), 2 * x, 2 * y
        result[y - box.y :, x - box.x :][: grid.shape[0], : grid.shape[1]] = grid
        return result

    def square(self, x: int, y: int, level: int) -> TreeCells:
        """Return the cells in the square of that level at (x, y), as a tree of just that square."""
        if (x, y) == (self.x, self.y) and level >= self.level:
            return self._raised(level)
        return self.cut_anew(x, y, level)

    def cut_anew(self, x: int, y: int, level: int) -> TreeCells:
        """Do what `square` does, with indices that depend on the cells alone.

        A square of the new tree overlaps at most four of the old one. Those four are its task.
        """
        tree, dx, dy = self._raised(level), x - self.x, y - self.y

        def divide(level: int, around: Indices) -> Indices:
            grandchildren = tree.table(level).take(around, axis=0)
            if around.shape[1] == 1:
                return grandchildren.reshape(-1, 1)
            half = 1 << (level - 1)
            tasks = windows(grandchildren, bool(dx & half), bool(dy & half))
            if dx % half == dy % half == 0:
                return tasks[:, :1].copy()  # From here down, a square is one of the old tree.
            # A side that the new square does not reach into would only keep equal tasks apart.
            if dx % half == 0:
                tasks[:, 1::2] = 0
            if dy % half == 0:
                tasks[:, 2:] = 0
            return tasks

        def solve(around: Indices) -> Leaves:
            fours = tree.leaves.take(around, axis=0)
            if around.shape[1] == 1:
                return fours[:, 0]
            return bitmaps.cut(fours, dx % LEAF_SIDE, dy % LEAF_SIDE)

        around = [tree.square_at(level, (dx >> level) + i, (dy >> level) + j) for i, j in QUADRANTS]
        return build(around, level, divide, solve).shift(x, y)

    def _raised(self, level: int) -> TreeCells:
        """Put the same cells in the north-west corner of a tree of at least that level."""
        if level <= self.level:
            return self
        lone_child = np.array([(0, 0, 0, 0), (1, 0, 0, 0)][: self.root + 1], np.uint32)
        nodes = [*self.nodes, *[lone_child] * (level - self.level)]
        return TreeCells(self.leaves, nodes, self.x, self.y)

    def _lowered(self) -> TreeCells:
        """Drop the roots that have one quadrant, or a tree would grow with every operation."""
        level, x, y = self.level, self.x, self.y
        while level > PATCH_LEVEL and (root := self.table(level)[-1].tolist()).count(0) >= 3:
            level -= 1
            column, row = QUADRANTS[root.index(max(root))]
            x, y = x + (column << level), y + (row << level)
        return TreeCells(self.leaves, self.nodes[: level - LEAF_LEVEL], x, y)

    # What it holds

    @property
    def plane_count(self) -> int:
        return int(self.leaves.shape[1])

    @property
    def memory(self) -> int:
        return self.leaves.nbytes + sum(table.nbytes for table in self.nodes)

    def __bool__(self) -> bool:
        return self.root != 0

    @property
    def population(self) -> int:
        return int(self.populations(self.level)[self.root])

    def populations(self, level: int) -> Integers:
        """Return the population of every square of a level."""
        return self._populations[level - LEAF_LEVEL]

    @cached_property
    def _populations(self) -> list[Integers]:
        words = bitmaps.occupied(self.leaves.view(np.uint64))
        return list(_totals(np.bitwise_count(words).sum(axis=1, dtype=np.int64), self.nodes))

    @cached_property
    def state_counts(self) -> dict[int, int]:
        copies = np.arange(self.root + 1).astype(integer_type(self.population))
        for table in reversed(self.nodes):  # Count how often each square occurs, from the top down.
            above, copies = copies, np.zeros(int(table.max()) + 1, copies.dtype)
            np.add.at(copies, table, above[:, np.newaxis])
            copies[0] = 0
        states, counts = 1 << self.plane_count, 0
        for part in batches(len(self.leaves), LEAF_SIDE):
            cells = bitmaps.to_states(self.leaves[part])
            keys = cells + states * np.arange(len(cells)).reshape(-1, 1, 1)
            in_leaves = np.bincount(keys.ravel(), minlength=states * len(cells))
            counts += copies[part] @ in_leaves.reshape(-1, states)[:, 1:]
        return {state: count for state, count in enumerate(np.ravel(counts).tolist(), 1) if count}

    @property
    def bounds(self) -> Bounds | None:
        return self._extent.shifted(self.x, self.y) if self else None

    @property
    def rough_bounds(self) -> Bounds:
        return Bounds(self.x, self.y, self.side, self.side)

    @cached_property
    def _extent(self) -> Bounds:
        left, top, right, bottom = (self._edge(axis, far) for far in (0, 1) for axis in (0, 1))
        return Bounds.from_edges(left, top, right + 1, bottom + 1)

    def _edge(self, axis: int, far: int) -> int:
        """Find the first occupied column (axis 0) or row (axis 1), or the last one if `far`."""
        squares, position = {self.root}, 0
        for table in reversed(self.nodes):
            quadrants = table.take(list(squares), axis=0).T.tolist()
            sides = [{*quadrants[one], *quadrants[other]} - {0} for one, other in _HALVES[axis]]
            side = far if sides[far] else 1 - far
            squares, position = sides[side], 2 * position + side
        union = np.bitwise_or.reduce(self.leaves.take(list(squares), axis=0), keepdims=True)
        lines = np.flatnonzero(bitmaps.to_states(union)[0].any(axis=axis))
        return position * LEAF_SIDE + int(lines[-far])

    @cached_property
    def _unplaced_fingerprint(self) -> int:
        planes = range(self.plane_count)
        weights = np.array([weight(0, y, bit) for bit in planes for y in range(LEAF_SIDE)])
        # Half of a weight times a row of cells is small enough to be added up in 64 bits.
        rows = self.leaves.reshape(len(self.leaves), -1)
        high, low = ((rows @ half).astype(object) for half in divmod(weights, 1 << 32))
        sums = (high << 32) + low
        for level, table in enumerate(self.nodes, LEAF_LEVEL):
            east, south = weight(1 << level, 0), weight(0, 1 << level)
            nw, ne, sw, se = sums[table.T]
            sums = (nw + east * ne + south * (sw + east * se)) % FINGERPRINT_PRIME
        return int(sums[self.root])

    @property
    def fingerprint(self) -> int:
        return self._unplaced_fingerprint * weight(self.x, self.y) % FINGERPRINT_PRIME

    def state_of(self, cell: Cell) -> int:
        column, x = divmod(cell[0] - self.x, LEAF_SIDE)
        row, y = divmod(cell[1] - self.y, LEAF_SIDE)
        rows = self.leaves[self.square_at(LEAF_LEVEL, column, row), :, y].tolist()
        return sum((bits >> x & 1) << plane for plane, bits in enumerate(rows))

    def coordinates(self) -> tuple[Integers, Integers, NDArray[np.uint8]]:
        """Return the x, the y and the state of every cell, in no order."""
        places, states = [], []
        for part in batches(len(self.leaves), LEAF_SIDE):
            cells = bitmaps.to_states(self.leaves[part]).ravel()
            places.append(np.flatnonzero(cells != 0))
            states.append(cells[places[-1]])
        counts = self.populations(LEAF_LEVEL)
        columns, rows, leaves = self.placed(LEAF_LEVEL)
        owners, offsets = spread(counts[leaves])
        chosen = (np.cumsum(counts) - counts)[leaves][owners] + offsets
        ys, xs = divmod(np.concatenate(places)[chosen] % LEAF_SIDE**2, LEAF_SIDE)
        xs, ys = columns[owners] * LEAF_SIDE + xs, rows[owners] * LEAF_SIDE + ys
        return shifted(xs, self.x), shifted(ys, self.y), np.concatenate(states)[chosen]

    def to_states(self) -> dict[Cell, int]:
        xs, ys, states = (values.tolist() for values in self.coordinates())
        return dict(zip(zip(xs, ys, strict=True), states, strict=True))

    def to_set(self) -> frozenset[Cell]:
        xs, ys, _ = self.coordinates()
        return frozenset(zip(xs.tolist(), ys.tolist(), strict=True))

    def __iter__(self) -> Iterator[Cell]:
        """Open the squares in the order of their first rows, since even a row may be endless."""
        tops = self._first_rows()

        @lru_cache(maxsize=1 << 12)
        def rows_of(patch: int) -> list[int]:
            rows: list[int] = bitmaps.occupied(self.patches(np.array([patch])))[0].tolist()
            return rows

        # An entry is a square's next occupied y, its corner, its level and its index.
        pending = [(self.y, self.x, self.y, self.level, self.root)] if self else []
        while pending:
            y, left, top, level, square = heapq.heappop(pending)
            if level > PATCH_LEVEL:
                level -= 1
                for (i, j), part in zip(
                    QUADRANTS, self.table(level + 1)[square].tolist(), strict=True
                ):
                    if part:
                        x, y = left + (i << level), top + (j << level)
                        heapq.heappush(pending, (y + tops[level].item(part), x, y, level, part))
                continue
            rows = rows_of(square)
            bits = rows[y - top]
            while bits:
                yield left + (bits & -bits).bit_length() - 1, y
                bits &= bits - 1
            if below := next((row for row in range(y - top + 1, len(rows)) if rows[row]), None):
                heapq.heappush(pending, (top + below, left, top, level, square))

    def _first_rows(self) -> dict[int, Integers]:
        """Return, by level, the first occupied row of each square. An empty one has its side."""
        tops = {LEAF_LEVEL: np.argmax(bitmaps.occupied(self.leaves) != 0, axis=1)}
        for level, table in enumerate(self.nodes, LEAF_LEVEL):
            below = tops[level].astype(integer_type(2 << level))
            below[0] = 2 << level
            nw, ne, sw, se = below[table.T]
            tops[level + 1] = np.minimum(np.minimum(nw, ne), np.minimum(sw, se) + (1 << level))
        return tops

    # What it becomes

    def shift(self, dx: int, dy: int) -> TreeCells:
        moved = TreeCells.__new__(TreeCells)
        # All that is cached holds at any position.
        vars(moved).update(vars(self), x=self.x + dx, y=self.y + dy)
        return moved

    def crop(self, window: Bounds) -> TreeCells:
        box = Bounds(self.x, self.y, self.side, self.side).intersection(window)
        if not box:
            return from_boxes([], 0, 0, PATCH_LEVEL)
        # Four of our squares cover the box, and the levels above them need no work.
        level = max((max(box.width, box.height) - 1).bit_length(), PATCH_LEVEL - 1)
        x, y = box.x - (box.x - self.x) % (1 << level), box.y - (box.y - self.y) % (1 << level)
        part = self.square(x, y, level + 1) if level + 1 < self.level else self
        mask = from_boxes([(box, (1 << self.plane_count) - 1)], part.x, part.y, part.level)
        return part._combined(operator.and_, mask)

    def transformed(self, transform: Transform) -> Cells:
        assert not transform.shears, "only cells that are listed can be sheared"
        a, b, c, d = transform
        leaves = np.empty_like(self.leaves)
        for part in batches(len(leaves)):
            leaves[part] = bitmaps.reflected(
                self.leaves[part], transpose=bool(b), flip_x=a + b < 0, flip_y=c + d < 0
            )
        images = transform.apply(QUADRANTS)
        order = sorted(range(4), key=lambda quadrant: images[quadrant][::-1])
        last = self.side - 1
        xs, ys = zip(
            *transform.apply([(self.x, self.y), (self.x + last, self.y + last)]), strict=True
        )
        return TreeCells(
            leaves, [table.take(order, axis=1) for table in self.nodes], min(xs), min(ys)
        )

    def with_planes(self, change: Callable[[Sequence[Plane], Plane], list[Plane]]) -> TreeCells:
        def solve(leaves: Leaves) -> Leaves:
            return np.stack(change(list(leaves.swapaxes(0, 1)), bitmaps.occupied(leaves)), axis=1)

        leaves, indices = intern_results(solve, self.leaves)
        return stacked(leaves, [], indices, self.nodes[::-1]).shift(self.x, self.y)._lowered()

    def combine(self, operation: Operation, other: Cells) -> Cells:
        if other.absorbs(self):
            return other.combine(swapped(operation), self)
        ours, theirs = self, other.tree
        if not theirs:
            return self if operation(1, 0) else theirs
        if not ours:
            return theirs if operation(0, 1) else self
        # Keep the alignment of the larger tree, so that only the smaller one is cut anew.
        small, large = sorted([theirs, ours], key=lambda tree: tree.node_count)
        x = large.x + min(0, (small.x - large.x) // large.side * large.side)
        y = large.y + min(0, (small.y - large.y) // large.side * large.side)
        span = max(max(tree.x - x, tree.y - y) + tree.side for tree in (large, small))
        level = (span - 1).bit_length()
        return ours.square(x, y, level)._combined(operation, theirs.square(x, y, level))

    def _combined(self, operation: Operation, other: TreeCells) -> TreeCells:
        """Apply a set operation to this tree and another of the same level in the same place."""
        plane_count = max(self.plane_count, other.plane_count)

        def divide(level: int, pairs: Indices) -> Indices:
            ours = self.table(level).take(pairs[:, 0], axis=0)
            theirs = other.table(level).take(pairs[:, 1], axis=0)
            # An operation that drops the cells of one side alone need not look at them.
            if not operation(1, 0):
                ours *= theirs != 0
            if not operation(0, 1):
                theirs *= ours != 0
            return np.stack([ours.ravel(), theirs.ravel()], axis=1)

        def solve(pairs: Indices) -> Any:
            ours, theirs = self.leaves.take(pairs[:, 0], 0), other.leaves.take(pairs[:, 1], 0)
            return operation(bitmaps.padded(ours, plane_count), bitmaps.padded(theirs, plane_count))

        result = build([self.root, other.root], self.level, divide, solve)
        return result.shift(self.x, self.y)._lowered()


# Making trees from the top down. A *task* is a row of numbers that stands for a square, and a row
# of zeros for an empty one. Equal tasks are done once.

Divide = Callable[[int, Indices], Indices]
"""Given a level and tasks for squares of it, this returns four rows for the quadrants of each."""


def build(
    root: Sequence[int], level: int, divide: Divide, solve: Callable[[Indices], Leaves]
) -> TreeCells:
    """Make a tree at (0, 0) by divide and conquer. `solve` turns tasks into their leaves."""
    tasks, plans = planned(root, level, LEAF_LEVEL, divide)
    leaves, indices = intern_results(solve, tasks)
    return stacked(leaves, [], indices, plans)


def planned(
    root: Sequence[int], level: int, lowest: int, divide: Divide
) -> tuple[Indices, list[Indices]]:
    """Divide a task down to the `lowest` level, and return the distinct tasks there.

    Return too, for each level from the top, the numbers of the four tasks that each task has.
    """
    tasks = np.array([[0] * len(root), root], np.uint32)
    plans, nodes = [], 0
    for above in range(level, lowest, -1):
        nodes += len(tasks)
        require_memory(nodes * BYTES_PER_NODE + 4 * len(tasks) * BYTES_PER_TASK)
        tasks, plan = intern_results(partial(divide, above), tasks)
        plans.append(plan.reshape(-1, 4))
    return tasks, plans


def stacked(
    leaves: Leaves, nodes: list[Indices], solved: Indices, plans: Sequence[Indices]
) -> TreeCells:
    """Finish a planned tree, given its lowest levels and the square that solves each task there."""
    for plan in reversed(plans):
        table, solved = intern(solved[plan])
        nodes.append(table)
    return TreeCells(leaves, nodes)


def windows(grandchildren: Indices, east: bool, south: bool) -> Indices:
    """Of the 4×4 quadrants of each four squares, return the four 2×2 windows in a 3×3 corner."""
    places = _GRID[east + 4 * south + _SQUARE_IN_GRID[:, np.newaxis] + _SQUARE_IN_GRID]
    fours: Indices = grandchildren.reshape(-1, 16).take(places, axis=1)
    return fours.reshape(-1, 4)


def from_boxes(boxes: Sequence[tuple[Bounds, int]], x: int, y: int, level: int) -> TreeCells:
    """Fill rectangles with states, in the square at (x, y), at a cost that ignores their area."""
    plane_count = max((state for _, state in boxes), default=1).bit_length()
    # A task is the number of what a square holds: the edges and the state of each rectangle.
    whole = tuple((b.x - x, b.y - y, b.right - x, b.bottom - y, state) for b, state in boxes)
    contents, numbers = [(), whole], {(): 0, whole: int(bool(whole))}

    def quadrant(task: int, dx: int, dy: int, side: int) -> int:
        inside = tuple(
            (max(left - dx, 0), max(top - dy, 0), min(right - dx, side), min(bottom - dy, side), s)
            for left, top, right, bottom, s in contents[task]
            if left < dx + side and right > dx and top < dy + side and bottom > dy
        )
        if numbers.setdefault(inside, len(contents)) == len(contents):
            contents.append(inside)
        return numbers[inside]

    def divide(level: int, tasks: Indices) -> Indices:
        half = 1 << (level - 1)
        corners = [(i * half, j * half) for i, j in QUADRANTS]
        parts = [quadrant(task, *at, half) for task in tasks.ravel().tolist() for at in corners]
        return np.array(parts, np.uint32).reshape(-1, 1)

    def solve(tasks: Indices) -> Leaves:
        states = np.zeros((len(tasks), LEAF_SIDE, LEAF_SIDE), np.uint8)
        for leaf, task in zip(states, tasks.ravel().tolist(), strict=True):
            for left, top, right, bottom, state in contents[task]:
                leaf[top:bottom, left:right] = state
        return bitmaps.from_states(states, plane_count)

    return build([numbers[whole]], level, divide, solve).shift(x, y)


def require_memory(size: int) -> None:
    """Refuse to build a tree that needs `size` bytes, if that is too much for this process.

    A tree may take three quarters of what the process may use. That is more than an engine gets
    by default, so that an engine's result can be saved and read again.
    """
    if size > _SURELY_FITS and size > (allowance := resources.default_memory_budget() * 3 // 2):
        raise LimitError(
            f"the pattern is too intricate: this needs over {allowance >> 20:,} MiB of memory"
        )


def intern_results(work: Callable[[Rows], Rows], tasks: Rows) -> tuple[Rows, Indices]:
    """Intern the rows that `work` makes, in batches, so that empty and equal ones never pile up."""
    tables, indices = [], []
    for part in batches(len(tasks)):
        table, numbers = intern(work(tasks[part]))
        tables.append(table)
        indices.append(numbers)
    if len(tables) == 1:
        return tables[0], indices[0]
    table, merged = intern_parts(tables)
    return table, np.concatenate([new[indices.pop(0)] for new in merged])


def _totals(counts: Integers, nodes: Sequence[Indices]) -> Iterator[Integers]:
    """Yield `counts`, and then for each table the sums over its nodes' quadrants."""
    yield counts
    for table in nodes:
        counts = counts.astype(integer_type(4 * int(counts.max())), copy=False)
        nw, ne, sw, se = table.T
        yield (counts := counts[nw] + counts[ne] + counts[sw] + counts[se])
