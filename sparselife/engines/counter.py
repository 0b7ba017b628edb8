"""The definition of correct: a set of live cells and a Counter of their neighbours.

Only live cells are stored and only their neighbours are counted, so the board is infinite and
the cost follows the population, not the area. Between steps, the set holds no cell off the grid.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from itertools import product

from sparselife.cells import Cell, Cells, ListedCells
from sparselife.engines.base import Engine
from sparselife.rules import WEIGHTS, Grid, Rule
from sparselife.support.resources import Resources
from sparselife.support.signals import interruptible


def next_generation(
    live: Set[Cell], birth: Set[int] = frozenset({3}), survival: Set[int] = frozenset({2, 3})
) -> set[Cell]:
    """Return the live cells one generation later, on the infinite plane.

    A live cell with two or three live neighbours lives on; with fewer or more, it dies.
    A dead cell with exactly three is born.
    """
    counts = Counter(neighbour for cell in live for neighbour in neighbours(cell))
    survivors = {cell for cell in live if counts[cell] in survival}
    newborn = {cell for cell, count in counts.items() if count in birth and cell not in live}
    return survivors | newborn


def neighbours(cell: Cell) -> tuple[Cell, ...]:
    x, y = cell
    return (
        (x - 1, y - 1), (x, y - 1), (x + 1, y - 1),
        (x - 1, y),                 (x + 1, y),
        (x - 1, y + 1), (x, y + 1), (x + 1, y + 1),
    )  # fmt: skip


def next_by_table(live: Set[Cell], table: bytes, also: Iterable[Cell] = ()) -> set[Cell]:
    """Step any rule by its table. The cells in `also` are decided even if none lives near."""
    neighbourhoods = Counter(dict.fromkeys(also, 0))
    for (x, y), ((dx, dy), weight) in product(live, WEIGHTS.items()):
        neighbourhoods[x - dx, y - dy] += weight
    return {cell for cell, neighbourhood in neighbourhoods.items() if table[neighbourhood]}


def next_on_plane(live: Set[Cell], rule: Rule) -> set[Cell]:
    """Step any rule once, as if no grid had edges."""
    if rule.grid and rule.fills_empty_space:
        return next_by_table(live, rule.table, also=rule.grid.cells())
    if rule.counts:
        return next_generation(live, rule.counts.birth, rule.counts.survival)
    return next_by_table(live, rule.table)


def next_on_grid(live: Set[Cell], rule: Rule, grid: Grid) -> set[Cell]:
    """Surround the grid with what lies across its edges, step as on the plane, and clip."""
    return {cell for cell in next_on_plane(live | ghosts(live, grid), rule) if cell in grid}


def ghosts(live: Set[Cell], grid: Grid) -> set[Cell]:
    """Return the cells just outside the grid that stand for live ones across an edge."""

    def outside(cells: Iterable[Cell]) -> set[Cell]:
        near = {other for cell in filter(grid.on_edge, cells) for other in neighbours(cell)}
        return {cell for cell in near if cell not in grid}

    # Joins go both ways: a live cell's ghost lies beside a cell that it sees across the edge.
    seen_across = filter(None, map(grid.wrap, outside(live)))
    return {cell for cell in outside(seen_across) if grid.wrap(cell) in live}


def next_states(states: Mapping[Cell, int], rule: Rule) -> dict[Cell, int]:
    """Step a rule of any number of states, by its diagram. Cells in state 0 are left out."""
    grid, diagram = rule.grid, rule.diagram
    if grid:
        across_edges = {cell: grid.wrap(cell) for cell in ghosts(states.keys(), grid)}
        states = {**states, **{cell: states[own] for cell, own in across_edges.items() if own}}
    near = {(x - dx, y - dy) for x, y in states for dx, dy in diagram.places}
    after = {
        (x, y): diagram.next_state([states.get((x + dx, y + dy), 0) for dx, dy in diagram.places])
        for x, y in (grid.cells() if grid and rule.fills_empty_space else near)
    }
    return {cell: state for cell, state in after.items() if state and (not grid or cell in grid)}


BYTES_PER_CELL = 1000
"""A step takes this much for a live cell, its share of the Counter, and its successor."""


class CounterEngine(Engine):
    name = "counter"

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        super().__init__(cells, rule, resources)
        self._check_memory(cells.population)
        self._cells = (
            cells if isinstance(cells, ListedCells) else ListedCells.from_states(cells.to_states())
        )

    def advance_slice(self, limit: int) -> int:
        before, rule = self._cells, self._rule
        self._check_memory(before.population)
        with interruptible():  # One generation of a million cells takes seconds.
            if not rule.has_two_states:
                after = ListedCells.from_states(next_states(before.to_states(), rule))
            elif rule.grid:
                after = ListedCells(next_on_grid(before.to_set(), rule, rule.grid))
            else:
                after = ListedCells(next_on_plane(before.to_set(), rule))
        self._cells = after
        return limit if after == before else 1

    def cells(self) -> Cells:
        return self._cells

    def _check_memory(self, population: int) -> None:
        self._resources.require(BYTES_PER_CELL * workload(population, self._rule), self.name)


def workload(population: int, rule: Rule) -> int:
    """Return how many cells one generation visits, not counting their neighbours."""
    return rule.grid.area if rule.grid and rule.fills_empty_space else population
