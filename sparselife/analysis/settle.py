"""Running a pattern until its future is proved, or a limit is reached.

The population is only a hint: when it repeats, a proof is tried. There are three. The
pattern falls apart into objects that never meet, or the whole of it comes back, or it is a gun,
puffer or rake with nothing in its way.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from math import lcm, log
from typing import NamedTuple

from sparselife.analysis.ash import Ash, find_ash, has_objects
from sparselife.analysis.budget import BudgetedSimulation, advanced
from sparselife.analysis.growth import GrowingPart, Obstacle, find_mechanism
from sparselife.cells import Cells, Motion
from sparselife.engines.auto.engine import STARTUP_BUDGET
from sparselife.errors import BudgetError
from sparselife.parts.periods import displacement, find_motion
from sparselife.rules import Rule
from sparselife.rules.grid import PLANE, TORUS
from sparselife.support.clock import OutOfTimeError

DEFAULT_GENERATIONS = 100_000

WORK_PER_GENERATION = 10_000
"""Watching ends early once the populations add up to this much for each generation allowed."""

MAX_GROWTH = 10**7
"""It also ends once the pattern has gained this many cells."""

_ALWAYS_WATCHED = 1024  # generations, however large the pattern
_COMMONEST_PERIOD = 2
_SHORTEST_ROUND = 32
_LONGEST_ROUND = 1 << 18
_FIRST_MAX_PERIOD = 64
_LAST_MAX_PERIOD = 1024
_PROOF_ATTEMPTS = 4

_REPEATS = 3
_GENERATIONS_PER_CELL = 4
"""This is a glider's pace, and a multiple of that of the other common ships."""


class Trend(NamedTuple):
    """Each phase of a period has had the same gain every time, for the last `span` generations.

    The phases need not gain alike: a lightweight spaceship has 9 cells and 12 by turns.
    """

    span: int
    populations: list[int]
    """The populations in the last period, oldest first."""
    gains: list[int]

    @property
    def period(self) -> int:
        return len(self.gains)

    def gain(self, generations: int) -> int:
        """Return the gain of the phase that comes so many generations after the series."""
        return self.gains[(generations - 1) % self.period]

    def forecast(self, generations: int) -> int:
        """Predict the population so many generations after the series."""
        laps, phase = divmod(generations - 1, self.period)
        return self.populations[phase] + (laps + 1) * self.gains[phase]


class Growth(NamedTuple):
    period: int
    gain: int
    """The cells gained from one multiple of the period to the next."""
    part: GrowingPart | None = None
    """The gun, puffer or rake that is proved to go on for ever. Without it, growth may yet end."""


Outcome = Ash | Motion | Growth
"""An Ash or a Motion is proved to hold from the generation reached."""


class StabilizationDetector:
    def __init__(
        self,
        cells: Cells,
        rule: Rule,
        max_generations: int | None = None,
        *,
        threads: int | None = None,
        on_progress: Callable[[int], object] | None = None,
    ) -> None:
        self._start = cells
        self._rule = rule
        self._on_progress = on_progress
        self._simulation = BudgetedSimulation(cells, rule, threads=threads)
        self._may_extend = max_generations is None
        self._limit = DEFAULT_GENERATIONS if max_generations is None else max_generations
        self._work_allowed = WORK_PER_GENERATION * max(self._limit, DEFAULT_GENERATIONS)
        self._work = self._watched = self._max_period_tried = 0
        self._travelled = 0  # the generations skipped on the way to collisions, which don't count
        self._start_population = cells.where(rule.states.live).population
        self._populations = deque([self._start_population], maxlen=4 * _LONGEST_ROUND)
        self._readings: dict[int, int] = {}  # the population at a few generations of the whole run
        self._error: BudgetError | OutOfTimeError | None = None

    @property
    def generation(self) -> int:
        return self._simulation.generation

    def run(self) -> Outcome | None:
        try:
            return self._run()
        except (BudgetError, OutOfTimeError) as error:
            self._error = error.with_traceback(None)  # That would keep the engine's memory alive.
            return None

    @property
    def reason(self) -> str:
        """Why the run ended without a proof, and what would go further."""
        if self._error:
            return reason_for(self._error)
        if self._populations[-1] - self._start_population >= MAX_GROWTH:
            return f"it has gained over {MAX_GROWTH:,} cells, and no option follows it further"
        if self.generation < self._limit:
            enough = max(self._limit - self._travelled, DEFAULT_GENERATIONS)
            return f"it has too many cells to follow so far: set max_generations above {enough:,}"
        return "nothing was proved by then: a higher max_generations would go further"

    @property
    def growth_exponent(self) -> float | None:
        """The power of the generation that the population has followed, if it has kept rising."""
        if not self._readings or (self._rule.grid and self._rule.grid.is_finite):
            return None
        last = max(self._readings)
        times = [
            max((at for at in self._readings if at <= last >> n), default=0) for n in (2, 1, 0)
        ]
        if not times[0]:
            return None
        lowest = min(self._start_population, *self._readings.values())
        quarter, half, whole = (self._readings[at] - lowest for at in times)
        if not 0 < quarter < half < whole:
            return None
        return round(log(whole / quarter) / log(last / times[0]), 2)

    def _run(self) -> Outcome | None:
        while not self._is_empty() and self._within_limits():
            length = min(max(_SHORTEST_ROUND, self._watched // 4), _LONGEST_ROUND)
            if outcome := self._watch(length) or self._follow_trend(length):
                return outcome
        if self._is_empty():
            return Ash([]) if self._rule.has_two_states else Motion(1, 0, 0)
        if self.generation == self._limit:
            # What has only just settled shows no trend, nor do oscillators of many periods.
            # On a grid, a return of the start may also have been skipped.
            has_skipped = self._rule.grid and self._watched < self.generation
            return self._prove(self._limit if has_skipped else _LAST_MAX_PERIOD, step=1)
        return None

    def _is_empty(self) -> bool:
        if self._populations[-1] or self._rule.fills_empty_space:
            return False
        return not self._simulation.cells()  # Under a Generations rule, dying cells may be left.

    def _within_limits(self) -> bool:
        gained = self._populations[-1] - self._start_population
        affordable = self._work < self._work_allowed or self._watched < _ALWAYS_WATCHED
        return self.generation < self._limit and gained < MAX_GROWTH and affordable

    def _watch(self, generations: int) -> Motion | None:
        """Note the population at each generation, and look out for the start's return."""
        for _ in range(generations):
            if self._is_empty() or not self._within_limits():
                break
            self._simulation.advance(1, self._on_progress)
            population = self._simulation.population()
            self._populations.append(population)
            self._work += population
            self._watched += 1
            # Once generations have been skipped, a return need not be the first.
            may_be_back = population == self._start_population and self._watched == self.generation
            if may_be_back and (offset := displacement(self._start, self._simulation, self._rule)):
                return Motion(self.generation, *offset)
            if self._watched == _COMMONEST_PERIOD:  # From here on, it will seldom be back soon.
                STARTUP_BUDGET.expect(population * generations)
        self._readings[self.generation] = self._populations[-1]
        return None

    def _follow_trend(self, length: int) -> Outcome | None:
        trend = find_trend(self._populations, length)
        if trend and not any(trend.gains):
            return self._prove(max(_FIRST_MAX_PERIOD, self._watched), trend.period)
        return self._follow_growth(trend) if trend and min(trend.gains) > 0 else None

    def _prove(self, max_period: int, step: int) -> Ash | Motion | None:
        cells, max_period = self._simulation.cells(), min(max_period, self._limit)
        if self._rule.grid:
            return self._prove_on_grid(cells, max_period, step)
        ash = find_ash(cells, self._rule, max_period) if has_objects(self._rule) else None
        if not ash:
            return self._find_return(cells, max_period, step)
        if ash.collision is None:
            return ash
        self._skip_to_collision(ash.collision)
        return None

    def _prove_on_grid(self, cells: Cells, max_period: int, step: int) -> Motion | None:
        motion = self._find_return(cells, max_period, step)
        motion = motion or _find_lap_period(cells, self._rule, step, self._limit)
        if not motion:
            # Probably a ship is on its way. To overshoot does no harm: the lifespan is bisected.
            self._skip_ahead(min(self.generation, self._limit - self.generation) // 2)
        return motion

    def _find_return(self, cells: Cells, max_period: int, step: int) -> Motion | None:
        """This costs as much as all the watching so far, so it is tried only now and then."""
        if max_period < 2 * self._max_period_tried and self.generation < self._limit:
            return None
        self._max_period_tried = max_period
        work = self._work_allowed // 4
        motion = find_motion(
            BudgetedSimulation(cells, self._rule), self._rule, max_period, work, step
        )
        if motion and step > 1:  # it may have come back in between
            return find_motion(
                BudgetedSimulation(cells, self._rule), self._rule, motion.period, 2 * work
            )
        return motion

    def _follow_growth(self, trend: Trend) -> Growth | None:
        """Test the trend over a whole period at ever later times, right up to the limit.

        Before each of the first few tests, try to prove the mechanism behind it.
        """
        growth, origin = Growth(trend.period, trend.gain(-self.generation)), self.generation
        attempts = 0
        try:
            while (left := self._limit - self.generation) > 0:
                if not growth.part and attempts < _PROOF_ATTEMPTS:
                    attempts += 1
                    found = find_mechanism(self._simulation.cells(), self._rule, trend.period, left)
                    if isinstance(found, GrowingPart):
                        growth = growth._replace(part=found)
                    elif found and self._runs_into(found):
                        return None
                if not self._still_holds(trend, origin):
                    return None
        except (BudgetError, OutOfTimeError):
            if not growth.part:
                raise
        # Nothing grows for ever on a finite grid, and a late spurt is no evidence.
        finite = self._rule.grid and self._rule.grid.is_finite
        is_late = 2 * (origin - trend.span) > self.generation
        return growth if growth.part or not (finite or is_late) else None

    def _still_holds(self, trend: Trend, origin: int) -> bool:
        """Double the generations, and compare a period with the trend that was seen at `origin`."""
        left = self._limit - self.generation
        self._skip_ahead(max(0, min(self.generation - self._travelled, left - trend.period)))
        for _ in range(min(trend.period, left)):
            self._skip_ahead(1)
            if self._populations[-1] != trend.forecast(self.generation - origin):
                return False
        return True

    def _runs_into(self, obstacle: Obstacle) -> bool:
        """Skip to an obstacle that lies too far ahead for the tests of the trend to show it."""
        reached = self.generation + obstacle.generations
        if self._may_extend:
            is_far = 2 * reached > self._limit
        else:
            is_far = obstacle.is_collision and reached >= self._limit
        if is_far:
            self._skip_to_collision(obstacle.generations)
        return is_far

    def _skip_to_collision(self, generations: int) -> None:
        if self._may_extend and self.generation < self._limit:
            self._limit += generations
            self._travelled += generations
        self._skip_ahead(min(generations, self._limit - self.generation))

    def _skip_ahead(self, generations: int) -> None:
        self._simulation.advance(generations, self._on_progress)
        self._populations.clear()
        self._populations.append(self._simulation.population())
        self._readings[self.generation] = self._populations[-1]


def reason_for(error: BudgetError | OutOfTimeError) -> str:
    if isinstance(error, OutOfTimeError):
        return "the time ran out: a longer timeout would go further"
    return "the memory ran out: a larger max_memory would go further"


def find_trend(populations: Sequence[int], least_span: int) -> Trend | None:
    """Find the trend that reaches furthest back, among those seen for at least three periods."""
    past = list(reversed(populations))

    def holds(period: int, age: int) -> bool:
        return past[age] - past[age - period] == past[age - period] - past[age - 2 * period]

    best_period, best_span = 0, least_span - 1
    for period in range(1, len(past)):
        span = max(best_span + 1, _REPEATS * period)
        if span >= len(past):
            break
        # The oldest is tested first, since multiples of a period already found fail there too.
        if all(holds(period, age) for age in range(span, 2 * period - 1, -1)):
            while span + 1 < len(past) and holds(period, span + 1):
                span += 1
            best_period, best_span = period, span
    if not best_period:
        return None
    ages = range(best_period - 1, -1, -1)
    gains = [past[age] - past[age + best_period] for age in ages]
    return Trend(best_span, [past[age] for age in ages], gains)


def _find_lap_period(cells: Cells, rule: Rule, step: int, max_period: int) -> Motion | None:
    """Find the least period, if the cells repeat when the common ships have all done whole laps.

    That takes a few long runs, which are far quicker than a look at every generation. `step` is
    the period of the population.
    """
    grid = rule.grid
    if not grid or not grid.is_finite or grid.topology == PLANE:
        return None
    laps = 1 if grid.topology == TORUS else 2  # A twisted edge reflects what crosses it.
    period = lcm(laps * _GENERATIONS_PER_CELL * lcm(grid.x.size, grid.y.size), step)
    if period > 2 * max_period or advanced(cells, rule, period) != cells:
        return None
    for prime in _prime_factors(period):
        if advanced(cells, rule, period // prime) == cells:
            period //= prime
    return Motion(period, 0, 0) if period <= max_period else None


def _prime_factors(number: int) -> Iterator[int]:
    """Yield each prime as often as it divides the number."""
    factor = 2
    while factor * factor <= number:
        if number % factor:
            factor += 1
        else:
            yield factor
            number //= factor
    yield number


def find_lifespan(
    start: Cells,
    rule: Rule,
    proof: Ash | Motion,
    proved_at: int,
    *,
    at_least: int = 0,
    engine: str = "auto",
) -> tuple[int, Cells]:
    """Return the lifespan of `start` and its cells then, given a proof that holds at `proved_at`.

    This is a bisection. Each run starts from the last generation that was found unsettled, so
    together they are no longer than one run from the start.
    """

    def later(cells: Cells, generations: int) -> Cells:
        return advanced(cells, rule, generations, engine=engine)

    def is_settled(generation: int, cells: Cells) -> bool:
        if isinstance(proof, Ash):
            return proof.holds_from(generation - proved_at, cells)
        simulation = BudgetedSimulation(cells, rule, engine=engine)
        simulation.advance(proof.period)
        return displacement(cells, simulation, rule) is not None

    low, high, cells = at_least, proved_at, later(start, at_least)
    if is_settled(low, cells):
        return low, cells
    while high - low > 1:
        middle = (low + high) // 2
        candidate = later(cells, middle - low)
        if is_settled(middle, candidate):
            high = middle
        else:
            low, cells = middle, candidate
    return high, later(cells, 1)
