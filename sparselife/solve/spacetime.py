"""Unknown cells over time, the clauses that tie them together, and the search for their values.

A *literal* is the solver's number for an unknown, and its negative says that the unknown is false.
Known cells are literals too, `ALIVE` and `DEAD`. A `Generation` maps cells to literals, and every
cell that it lacks is dead.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from operator import itemgetter
from typing import Any

from sparselife.cells import Bounds, Cell
from sparselife.errors import LimitError, SparseLifeError
from sparselife.pattern import Pattern, to_data
from sparselife.rules import Rule
from sparselife.solve.clauses import NEIGHBOURHOOD, rule_clauses
from sparselife.support import clock
from sparselife.support.resources import default_memory_budget
from sparselife.support.text import brief

Generation = dict[Cell, int]

ALIVE, DEAD = 1, -1

MAX_CLAUSES = 2_000_000
"""Beyond this, one slice of the search may keep Ctrl-C waiting for more than a second."""
BYTES_PER_CLAUSE = 250
"""The solver takes about this much for a clause, with what it learns."""
CLAUSES_PER_CELL = 100
"""A cell counts for at least this many, since it takes time and memory under the simplest rule."""
CONFLICTS_PER_SLICE = 2000


class TimeLimitError(LimitError):
    """The time ran out with the question still open."""


class Spacetime:
    """The unknowns of one question, and what is required of them."""

    def __init__(self, rule: Rule, solver: Any, report: Callable[[int], object]) -> None:
        self._rule = rule
        self._solver = solver
        self._report = report
        self._last_unknown = ALIVE
        self.require_any(ALIVE)

    def unknown(self) -> int:
        self._last_unknown += 1
        return self._last_unknown

    def unknowns(self, cells: Iterable[Cell]) -> Generation:
        return {cell: self.unknown() for cell in cells}

    def require_any(self, *literals: int) -> None:
        self._solver.add_clause(literals)

    def require_step(self, before: Generation, after: Generation, cells: Iterable[Cell]) -> None:
        """Require that each of these cells is in `after` what the rule makes of `before`."""
        for cell in cells:
            clock.check_time()
            ten = [before.get(seen, DEAD) if seen else DEAD for seen in inputs(cell, self._rule)]
            ten.append(after.get(cell, DEAD))
            known = tuple(literal == ALIVE if abs(literal) == ALIVE else None for literal in ten)
            literals = [*ten, *(-literal for literal in ten), DEAD]
            for pick in _open_clauses(self._rule.table, known):
                self._solver.add_clause(pick(literals))

    def require_difference(self, one: Generation, other: Generation) -> None:
        """Require that some cell lives in one of these generations and not in the other."""
        differences = self.unknowns(one | other)
        for cell, differs in differences.items():
            here, there = one.get(cell, DEAD), other.get(cell, DEAD)
            self.require_any(-differs, here, there)
            self.require_any(-differs, -here, -there)
        self.require_any(*differences.values())

    def require_at_most(self, most: int, literals: Iterable[int]) -> None:
        """Require that no more than so many are true, by Sinz's sequential counter."""
        at_least = [ALIVE, *[DEAD] * most]  # Item n holds once n of the literals so far do.
        for literal in literals:
            clock.check_time()
            self.require_any(-literal, -at_least[most])
            before, at_least = at_least, [ALIVE, *(self.unknown() for _ in range(most))]
            for count in range(1, most + 1):
                self.require_any(-before[count], at_least[count])
                self.require_any(-before[count - 1], -literal, at_least[count])

    def solve(self, generation: Generation) -> list[Cell] | None:
        """Return the live cells of that generation in a solution, or None if there is none."""
        verdict = None
        # On the main thread, python-sat answers Ctrl-C by jumping out of the solver from a handler
        # of its own, which leaves the signal blocked for good. Elsewhere it leaves signals alone.
        with ThreadPoolExecutor(1) as thread:
            while verdict is None:
                clock.check_time()
                self._solver.conf_budget(CONFLICTS_PER_SLICE)
                verdict = thread.submit(self._solver.solve_limited).result()
                self._report(self._solver.accum_stats()["conflicts"])
        if not verdict:
            return None
        true = set(self._solver.get_model())
        return [cell for cell, literal in generation.items() if literal in true]


@contextmanager
def spacetime(
    rule: Rule, timeout: float | None, on_progress: Callable[[int], object] | None = None
) -> Iterator[Spacetime]:
    """Give the code inside a solver, and that many seconds to pose its question and solve it."""
    try:
        from pysat.solvers import Cadical195
    except ImportError:
        raise SparseLifeError(
            'searching backwards needs a SAT solver, the extra "solve": pip install python-sat'
        ) from None
    try:
        with clock.time_limit(timeout), clock.paced(on_progress) as report, Cadical195() as solver:
            # Eliminating variables can't be cut into slices, and would keep Ctrl-C waiting.
            solver.configure({"elim": 0})
            yield Spacetime(rule, solver, report)
    except clock.OutOfTimeError:
        raise TimeLimitError(
            f"no answer within the timeout of {timeout:g} s, so the question is still open"
        ) from None


def two_state_rule(pattern: Pattern) -> Rule:
    return to_data(pattern).rule.for_two_states("searching backwards")


def check_size(rule: Rule, cells: int, advice: str, *, other_clauses: int = 0) -> None:
    """Refuse a question that steps so many cells, in all its generations, if it is too large."""
    most = min(MAX_CLAUSES, default_memory_budget() // BYTES_PER_CLAUSE)
    clauses = cells * max(len(rule_clauses(rule.table)), CLAUSES_PER_CELL) + other_clauses
    if clauses > most:
        raise LimitError(
            f"this search is too large: its {brief(cells)} cells, over all generations, "
            f"take {brief(clauses)} clauses, and the limit is {most:,}; {advice}"
        )


def check_answer(is_right: bool) -> None:
    if not is_right:
        raise AssertionError("the solver's answer failed when run forwards: a bug in sparselife")


def inputs(cell: Cell, rule: Rule) -> list[Cell | None]:
    """Return the nine cells that decide this one. None lies beyond a dead edge."""
    around = [(cell[0] + dx, cell[1] + dy) for dx, dy in NEIGHBOURHOOD]
    grid = rule.grid
    return [grid.wrap(other) if grid and other not in grid else other for other in around]


def reach(box: Bounds, rule: Rule) -> Bounds:
    """Return a rectangle with every cell that can live a generation after those in `box`."""
    grown = box.grown(1)
    if not rule.grid:
        return grown
    whole = Bounds(*rule.grid.overlap(grown))
    touches_edge = whole.intersection(grown) != grown
    return whole if touches_edge or rule.fills_empty_space else grown


def cells_in(box: Bounds) -> list[Cell]:
    return [(x, y) for y in range(box.y, box.bottom) for x in range(box.x, box.right)]


def area(box: Bounds) -> int:
    return box.width * box.height


@lru_cache(maxsize=1024)
def _open_clauses(
    table: bytes, known: tuple[bool | None, ...]
) -> list[Callable[[Sequence[int]], Sequence[int]]]:
    """Return the rule's clauses that the known cells of a step don't satisfy already.

    Each picks its literals from those of the ten cells, then their negatives, and then `DEAD`.
    That last one changes no clause, but makes a tuple even of a clause with one literal.
    """
    return [
        itemgetter(*(cell if alive else cell + len(known) for cell, alive in clause), -1)
        for clause in rule_clauses(table)
        if not any(known[cell] == alive for cell, alive in clause)
    ]
