"""Running a pattern until its future is proved, or a limit is reached.

The population is only a hint: when it repeats, a proof is tried. There are three. The
pattern falls apart into objects that never meet, or the whole of it comes back, or it is a gun,
puffer or rake with nothing in its way.

`run` watches the population of every generation, for as long as that is cheap. `leap` goes on from
there by powers of two, and watches for a while wherever the population has stopped rising.
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from sparselife.analysis.ash import Ash, find_ash, has_objects
from sparselife.analysis.budget import BudgetedSimulation, reason_for
from sparselife.analysis.cycles import find_lap_period
from sparselife.analysis.growth import GrowingPart, Obstacle, find_mechanism
from sparselife.analysis.trends import Trend, find_trend, growth_exponent
from sparselife.cells import Cells, Motion
from sparselife.engines.base import Watch
from sparselife.errors import BudgetError
from sparselife.parts.periods import displacement, find_motion
from sparselife.rules import Rule
from sparselife.support.clock import OutOfTimeError, time_limit

DEFAULT_GENERATIONS = 100_000
"""By default, so many are watched."""
FARTHEST_LEAP = 1 << 30
"""By default, leaps end at this generation."""

WORK_PER_GENERATION = 10_000
"""Watching ends early once the populations add up to this much for each generation allowed."""
MAX_GROWTH = 10**7
"""It also ends once the pattern has gained this many cells."""

TOO_FEW_GENERATIONS = "nothing was proved by then: a higher max_generations would go further"

_ALWAYS_WATCHED = 1024  # generations, however large the pattern, and after a leap
_COMMONEST_PERIOD = 2
_SHORTEST_ROUND = 32
_LONGEST_ROUND = 1 << 18
_FIRST_MAX_PERIOD = 64
_LAST_MAX_PERIOD = 1024
_PROOF_ATTEMPTS = 4
_RISING = 1.2
"""A population that a leap multiplies by this is not worth watching."""
_QUADRATIC = 1.97
_QUADRATIC_CELLS = 100_000
"""With that exponent and so many cells, the growth is no spurt, and no proof can follow it."""


class Growth(NamedTuple):
    period: int
    """The period of the population."""
    gain: int
    """The cells gained from one multiple of the period to the next."""
    part: GrowingPart | None = None
    """The gun, puffer or rake that is proved to go on for ever. Without it, growth may yet end."""


Outcome = Ash | Motion | Growth
"""An Ash or a Motion is proved to hold from the generation reached, and a Growth has its part."""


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
        self._simulation = BudgetedSimulation(cells, rule, threads=threads, on_progress=on_progress)
        self._may_extend = max_generations is None
        self._limit = DEFAULT_GENERATIONS if max_generations is None else max_generations
        generous = min(max(self._limit, DEFAULT_GENERATIONS), 10 * DEFAULT_GENERATIONS)
        self._work_allowed = WORK_PER_GENERATION * generous
        self._work = self._watched = self._max_period_tried = 0
        self._travelled = 0  # the generations skipped on the way to collisions, which don't count
        self._is_leaping = False
        self.steady_since = 0
        """The generation from which the population has repeated, when it was last seen to."""
        self._start_population = self._simulation.population()
        self._populations = deque([self._start_population], maxlen=4 * _LONGEST_ROUND)
        self._readings = {0: self._start_population}  # at a few generations of the whole run
        self._rise: tuple[Trend, int] | None = None  # a trend that still holds, and its origin
        self._error: BudgetError | OutOfTimeError | None = None

    @property
    def generation(self) -> int:
        return self._simulation.generation

    def run(self, seconds: float | None = None) -> Outcome | None:
        """Look for a proof. Unless time or memory runs out, the result is always the same."""
        try:
            with time_limit(seconds):
                return self._run()
        except (BudgetError, OutOfTimeError) as error:
            self._error = error.with_traceback(None)  # That would keep the engine's memory alive.
            return None

    def leap(self, seconds: float | None = None) -> Outcome | None:
        """Go further, after `run` has found no proof."""
        self._is_leaping = True
        if self._may_extend:
            self._limit = max(self._limit, self._travelled + FARTHEST_LEAP)
        is_over = self.generation == self._limit or isinstance(self._error, BudgetError)
        return None if is_over else self.run(seconds)

    @property
    def reason(self) -> str:
        """Why there is no proof, and what would go further."""
        if self._is_quadratic():
            return "it grows with the square of time, and no option can prove that this lasts"
        return reason_for(self._error) if self._error else TOO_FEW_GENERATIONS

    @property
    def growth(self) -> Growth | None:
        """The steady rise that the population has kept to for most of the run, if any."""
        if not self._rise or self._is_confined():
            return None
        trend, origin = self._rise
        is_late = 2 * (origin - trend.span) > self.generation
        return None if is_late else Growth(trend.period, trend.gain(-origin))

    @property
    def growth_exponent(self) -> float | None:
        has_stopped = self._is_confined() or 2 * self.steady_since > self.generation
        return None if has_stopped else growth_exponent(self._readings)

    def _is_confined(self) -> bool:
        return bool(self._rule.grid and self._rule.grid.is_finite)

    def _is_quadratic(self) -> bool:
        is_large = self._populations[-1] > _QUADRATIC_CELLS and not self._rise
        return is_large and (self.growth_exponent or 0) >= _QUADRATIC

    def _run(self) -> Outcome | None:
        while not self._is_empty() and self._within_limits():
            if outcome := self._leap() if self._is_leaping else self._round():
                return outcome
        if self._is_empty():
            return Ash([]) if self._rule.has_two_states else Motion(1, 0, 0)
        if self.generation == self._limit and not self.growth:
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
        is_cheap = self._work < self._work_allowed or self._watched < _ALWAYS_WATCHED
        goes_on = self._is_leaping or (is_cheap and gained < MAX_GROWTH)
        return goes_on and self.generation < self._limit and not self._is_quadratic()

    def _round(self) -> Outcome | None:
        length = min(max(_SHORTEST_ROUND, self._watched // 4), _LONGEST_ROUND)
        return self._watch(length) or self._follow_trend(length)

    def _leap(self) -> Outcome | None:
        if self._rise:
            self._test_rise(*self._rise)
            return None
        before = self._populations[-1]
        self._double(spared=_ALWAYS_WATCHED)
        if self._populations[-1] >= _RISING * before:
            return None
        self._max_period_tried = 0
        return self._watch(_ALWAYS_WATCHED) or self._follow_trend(_ALWAYS_WATCHED // 2)

    def _watch(self, generations: int) -> Motion | None:
        """Note the population at each generation, and look out for the start's return."""
        end = min(self.generation + generations, self._limit)
        while self.generation < end and not self._is_empty():
            # Once generations have been skipped, a return need not be the first.
            may_return = self._watched == self.generation
            watch = Watch([], self._start_population if may_return else 0)
            # `auto` is not told of a long run while the pattern may well be back at once.
            limit = 1 if self._watched < _COMMONEST_PERIOD else end - self.generation
            self._watched += self._simulation.advance_slice(limit, watch)
            self._populations += watch.populations
            self._work += sum(watch.populations)
            may_be_back = may_return and watch.populations[-1:] == [watch.mark]
            if may_be_back and (offset := displacement(self._start, self._simulation, self._rule)):
                return Motion(self.generation, *offset)
        self._readings[self.generation] = self._populations[-1]
        return None

    def _follow_trend(self, length: int) -> Outcome | None:
        trend = find_trend(self._populations, length)
        if trend and not any(trend.gains):
            self.steady_since = self.generation - trend.span
            return self._prove(max(_FIRST_MAX_PERIOD, self._watched), trend.period)
        return self._follow_growth(trend) if trend and min(trend.gains) > 0 else None

    def _prove(self, max_period: int, step: int) -> Ash | Motion | None:
        cells, max_period = self._simulation.cells(), min(max_period, self._limit)
        if self._rule.grid:
            return self._prove_on_grid(cells, max_period, step)
        ash = find_ash(cells, self._rule, max_period) if has_objects(self._rule) else None
        if not ash:
            return self._find_return(cells, max_period)
        if ash.collision is None:
            return ash
        self._skip_to_collision(ash.collision)
        return None

    def _prove_on_grid(self, cells: Cells, max_period: int, step: int) -> Motion | None:
        motion = self._find_return(cells, max_period)
        motion = motion or find_lap_period(cells, self._rule, step, self._limit)
        if not motion:
            # Probably a ship is on its way. To overshoot does no harm: the lifespan is bisected.
            self._skip_ahead(min(self.generation, self._limit - self.generation) // 2)
        return motion

    def _find_return(self, cells: Cells, max_period: int) -> Motion | None:
        """Run on until the whole comes back. That is dear, so it is tried only now and then."""
        if max_period < 2 * self._max_period_tried and self.generation < self._limit:
            return None
        self._max_period_tried = max_period
        simulation = BudgetedSimulation(cells, self._rule)
        return find_motion(simulation, self._rule, max_period, self._work_allowed // 4)

    def _follow_growth(self, trend: Trend) -> Growth | None:
        """Test the trend over a whole period at ever later times, right up to the limit.

        Before each of the first few tests, try to prove the mechanism behind it.
        """
        origin, part, attempts = self.generation, None, 0
        self._rise = trend, origin
        try:
            while self._rise and (left := self._limit - self.generation) > 0:
                if not part and attempts < _PROOF_ATTEMPTS:
                    attempts += 1
                    found = find_mechanism(self._simulation.cells(), self._rule, trend.period, left)
                    if isinstance(found, GrowingPart):
                        part = found
                    elif found and self._runs_into(found):
                        self._rise = None
                        break
                self._test_rise(trend, origin)
        except (BudgetError, OutOfTimeError):
            if not part:
                raise
        return Growth(trend.period, trend.gain(-origin), part) if part and self._rise else None

    def _test_rise(self, trend: Trend, origin: int) -> None:
        """Double the generations, and drop the trend seen at `origin` unless a period fits it."""
        self._double(spared=trend.period)
        age = self.generation - origin
        seen = self._simulation.populations(min(trend.period, self._limit - self.generation))
        self._populations += seen
        if seen != [trend.forecast(age + later) for later in range(1, len(seen) + 1)]:
            self._rise = None

    def _double(self, spared: int) -> None:
        """Skip about as far as the run has come, but stop `spared` generations before the limit."""
        age = max(1, self.generation - self._travelled)
        if self._is_leaping:
            age = 1 << age.bit_length() - 1  # HashLife takes a power of two in one jump.
        self._skip_ahead(max(0, min(age, self._limit - self.generation - spared)))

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
        self._simulation.advance(generations)
        self._populations.clear()
        self._populations.append(self._simulation.population())
        self._readings[self.generation] = self._populations[-1]
