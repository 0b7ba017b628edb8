"""Analysing a pattern that has walls, by proofs that know nothing of them.

In most runs there is a last generation at which the live cells meet a wall. From there on they are
analysed alone, and then run among the walls for so long that they are sure to meet none again. If
they keep meeting one, the only proof is that the whole comes back, walls and all.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from sparselife.analysis.budget import BudgetedSimulation
from sparselife.analysis.results import Analysis
from sparselife.cells import Cells
from sparselife.errors import BudgetError
from sparselife.parts.walls import later, time_to_meet, without_walls
from sparselife.pattern_data import PatternData
from sparselife.rules import Rule
from sparselife.support.clock import OutOfTimeError, time_limit

Report = Callable[[int], object]
Look = Callable[[PatternData, int | None, Report], Analysis]
"""Analyses a pattern for at most so many generations, and tells of its progress."""

_QUIET = 1024
"""Cells that meet no wall for so many generations are worth analysing alone."""
_LONGEST_OBJECT_PERIOD = 1024
"""No proof has a longer period than this, unless it ran for longer."""


@dataclass
class AmongWalls:
    start: PatternData
    """The pattern as `without_marks` gives it."""
    look: Look
    max_generations: int | None
    patience: float | None
    """The seconds that each run among the walls may take."""
    report: Report
    _furthest: int = 0

    def analysis(self, wait: int) -> Analysis:
        """Analyse the pattern, and `wait` so many generations for its last meeting with a wall."""
        with suppress(BudgetError, OutOfTimeError):
            if found := self._after_last_meeting(wait):
                return found
        found = self.look(self.start, self.max_generations, self._note)
        if found.reason:
            return replace(found, reason=f"its cells may meet a wall, and {found.reason}")
        if found.final_population == 0 and not self.start.rule.fills_empty_space:
            return replace(found, kind="dies", period=None, census={}, objects=())
        return found

    def _after_last_meeting(self, wait: int) -> Analysis | None:
        before = now = self.start
        quiet = max(1, min(_QUIET, wait))
        for _ in range(((wait + quiet - 1) // quiet).bit_length() + 1):
            if self._time_to_meet(now, quiet):
                before, now = now, self._later(now, quiet)
            else:
                free = self._first_free(before, now)
                if self.max_generations is not None and self._age(free) > self.max_generations:
                    return None
                found = self._alone(free)
                if not (met := self._time_to_meet(free, _horizon(free, found, wait))):
                    return self._from_start(free, found)
                before, now = free, self._later(free, met)
            quiet *= 2
        return None

    def _first_free(self, low: PatternData, high: PatternData) -> PatternData:
        """Bisect for the generation after the last meeting between these two."""
        while (gap := high.generation - low.generation) > 1:
            middle = self._later(low, gap // 2)
            if self._time_to_meet(middle, gap - gap // 2):
                low = middle
            else:
                high = middle
        return high

    def _alone(self, free: PatternData) -> Analysis:
        age = self._age(free)
        left = self.max_generations and self.max_generations - age
        return self.look(without_walls(free), left, lambda run: self._note(age + run))

    def _from_start(self, free: PatternData, found: Analysis) -> Analysis:
        """Count the generations of an analysis of `free` from the start instead."""
        if not (age := self._age(free)):
            return found
        run = age + found.generations_run
        found = replace(found, generations_run=run, rule=str(free.rule))
        if found.lifespan is not None:
            found = replace(found, lifespan=age + found.lifespan)
            if found.kind != "dies":
                return replace(found, kind="settles", displacement=None, speed=None, apgcode=None)
        if (period := found.population_period) and age % period:  # The phases need not gain alike.
            first = self._later(without_walls(free), found.generations_run - age + -run % period)
            gain = self._later(first, period).live.population - first.live.population
            return replace(found, growth=gain)
        return found

    def _age(self, data: PatternData) -> int:
        return data.generation - self.start.generation

    def _time_to_meet(self, data: PatternData, generations: int) -> int | None:
        with time_limit(self.patience):
            return time_to_meet(data, generations, self._simulate)

    def _later(self, data: PatternData, generations: int) -> PatternData:
        with time_limit(self.patience):
            return later(data, generations, self._simulate)

    def _simulate(self, cells: Cells, rule: Rule) -> BudgetedSimulation:
        return BudgetedSimulation(cells, rule, on_progress=lambda _: self._note(0))

    def _note(self, generation: int) -> None:
        """Report progress that never goes back, although the runs do."""
        self._furthest = max(self._furthest, generation)
        self.report(self._furthest)


def _horizon(free: PatternData, found: Analysis, wait: int) -> int:
    """Return a generation by which cells that run as was `found` have met a wall, if ever they do.

    By the end of a proof and one period more, the cells and the walls lie within some distance. A
    ship gains at least one cell in each of its periods, so it is clear after that many of them. A
    mechanism's output moves i times as the mechanism does and then j times by itself. If any i and
    j lead to a wall, then by Cramer's rule so do some that are below twice the distance times the
    longest period.
    """
    run = found.generations_run
    if found.kind in ("unknown", "dies") or (found.displacement == (0, 0) and not found.mechanism):
        return run + (found.period or 0)
    assert free.cells.bounds
    longest = max(run, wait, _LONGEST_OBJECT_PERIOD)
    period = longest if found.mechanism else found.period or longest
    distance = max(free.cells.bounds[2:]) + 4 * (run + period)
    return run + distance * period * (4 * period if found.mechanism else 1)
