"""The groups of cells that are joined by short steps, and the groups that any links make.

`clusters` walks outwards from its seeds, so it costs only as much as what it finds.
`cluster_labels` sorts all the cells at once, in arrays. `components` takes any distance.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import product

import numpy as np

from sparselife.cells import Cell, Cells, ListedCells
from sparselife.cells.integer_arrays import Integers
from sparselife.parts.edges import unfolding
from sparselife.parts.shapes import Shape, by_square, listed
from sparselife.rules import Rule
from sparselife.support.clock import check_time

_STEPS = {reach: tuple(product(range(-reach, reach + 1), repeat=2)) for reach in (1, 2)}
_AROUND = [step for step in product((-1, 0, 1), repeat=2) if any(step)]


def clusters(
    cells: Set[Cell], *, distance: int = 2, seeds: Iterable[Cell] | None = None
) -> Iterator[Shape]:
    """Yield the groups of cells joined by steps of 1 or 2, or just those that hold the `seeds`.

    At distance 2 they are the smallest groups such that no cell has neighbours in two of them.
    """
    remaining, steps = set(cells), _STEPS[distance]
    for seed in sorted(cells if seeds is None else seeds):
        if seed in remaining:
            check_time()
            remaining.remove(seed)
            cluster = [seed]
            for x, y in cluster:  # the list grows as neighbours are found
                near = remaining.intersection([(x + dx, y + dy) for dx, dy in steps])
                remaining -= near
                cluster += near
            yield frozenset(cluster)


def coarse_clusters(cells: Iterable[Cell], scale: int) -> list[Shape]:
    """Return the clusters that there are when squares of that side count as cells."""
    squares = by_square(cells, scale)
    return [
        frozenset(cell for square in cluster for cell in squares[square])
        for cluster in clusters(squares.keys())
    ]


def cluster_labels(xs: Integers, ys: Integers, distance: int = 2) -> Integers:
    """Return for each cell the index of a cell that stands for its cluster.

    The area of the cells' bounds must fit in 64 bits.
    """
    if not len(xs):
        return np.zeros(0, np.int64)
    stride = int(xs.max() - xs.min()) + 1 + distance
    keys = (ys - ys.min()).astype(np.int64) * stride + (xs - xs.min())
    order = np.argsort(keys)
    keys = keys[order]
    in_row = np.flatnonzero(np.diff(keys) <= distance)
    ones, others = [in_row], [in_row + 1]
    # Of the cells within reach in a row below, each is joined in that row to the first or the last.
    for rows in range(1, distance + 1):
        first = np.searchsorted(keys, keys + rows * stride - distance)
        last = np.searchsorted(keys, keys + rows * stride + distance, side="right") - 1
        above = np.flatnonzero(first <= last)
        ones += [above, above]
        others += [first[above], last[above]]
    labels = np.empty_like(order)
    labels[order] = order[least_connected(len(keys), np.concatenate(ones), np.concatenate(others))]
    return labels


def components(cells: Cells, rule: Rule, distance: int) -> list[Cells]:
    """Return the groups joined by steps of at most `distance`, by first cell in reading order."""
    own = listed(cells, "splitting into components")
    groups = _groups_on_plane(own, distance)
    if len(groups) > 1 and (unfolded := unfolding(cells, rule, distance)):
        groups = _groups_across_edges(own, unfolded.images(cells), distance)
    groups.sort(key=lambda group: min((y, x) for x, y in group))
    return list(map(ListedCells, groups))


def _groups_across_edges(own: Shape, images: dict[Cell, Cell], distance: int) -> list[list[Cell]]:
    """Group the cells with their images, and link the group of each image to that of its cell."""
    unfolded = _groups_on_plane([*own, *images], distance)
    index = {cell: number for number, group in enumerate(unfolded) for cell in group}
    links = [(index[cell], index[cell]) for cell in own]
    links += [(index[image], index[cell]) for image, cell in images.items()]
    return [
        [cell for number in numbers for cell in unfolded[number] if cell in own]
        for numbers in linked(list(set(links)))
    ]


def _groups_on_plane(cells: Iterable[Cell], distance: int) -> list[list[Cell]]:
    """Cut the plane into squares so small that all the cells in one are joined.

    Only neighbouring squares then need comparing, so the cost does not depend on the distance.
    """
    squares = by_square(cells, distance + 1)
    groups = []
    while squares:
        reached = [squares.popitem()]
        for (column, row), inside in reached:  # the list grows as neighbours are joined
            for dx, dy in _AROUND:
                beside = column + dx, row + dy
                if beside in squares and _joins(inside, squares[beside], dx, dy, distance):
                    reached.append((beside, squares.pop(beside)))
        groups.append([cell for _, inside in reached for cell in inside])
    return groups


def _joins(ours: list[Cell], theirs: list[Cell], dx: int, dy: int, distance: int) -> bool:
    """Whether any step leads from our square to theirs, which lies in the direction (dx, dy).

    Measured in that direction, one of their cells must be no further on either axis than one of
    ours that has taken a step. The sweep goes along one axis and keeps their best on the other.
    """
    points = [(x * dx, False, y * dy) for x, y in theirs]
    points += [(x * dx + distance, True, y * dy + distance) for x, y in ours]
    nearest = None
    for _, is_ours, reach in sorted(points):
        if not is_ours:
            nearest = reach if nearest is None else min(nearest, reach)
        elif nearest is not None and nearest <= reach:
            return True
    return False


def linked(pairs: list[tuple[int, int]]) -> list[frozenset[int]]:
    """Return the groups of indices that the pairs link up."""
    ones, others = np.array(pairs, np.int64).reshape(-1, 2).T
    members = sorted({*ones.tolist(), *others.tolist()})
    roots = least_connected(max(members, default=0) + 1, ones, others)
    groups = defaultdict(list)
    for member, root in zip(members, roots[members].tolist(), strict=True):
        groups[root].append(member)
    return list(map(frozenset, groups.values()))


def least_connected(count: int, ones: Integers, others: Integers) -> Integers:
    """Return for each of `count` nodes the least node to which the edges lead from it."""
    roots = np.arange(count)
    while len(ones):
        check_time()
        np.minimum.at(roots, np.maximum(ones, others), np.minimum(ones, others))
        while not np.array_equal(further := roots[roots], roots):
            roots = further
        ones, others = roots[ones], roots[others]
        is_apart = ones != others
        ones, others = ones[is_apart], others[is_apart]
    return roots
