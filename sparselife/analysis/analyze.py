"""`analyze`: what a pattern is, or what it becomes."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from sparselife import limits
from sparselife.analysis import budget
from sparselife.analysis.ash import Ash, find_ash, has_objects, sorted_census
from sparselife.analysis.cycles import find_lifespan, least_motion
from sparselife.analysis.objects import MAX_LISTED_CELLS, PlacedObject, known_object
from sparselife.analysis.results import Analysis, FinalObject, Kind
from sparselife.analysis.settle import (
    DEFAULT_GENERATIONS,
    FARTHEST_LEAP,
    MAX_GROWTH,
    TOO_FEW_GENERATIONS,
    Growth,
    StabilizationDetector,
)
from sparselife.analysis.walls import AmongWalls, Report
from sparselife.cells import Cells, ListedCells, Motion
from sparselife.engines.simulation import find_cycle
from sparselife.errors import BudgetError
from sparselife.parts.walls import without_marks
from sparselife.pattern import Pattern, from_data, to_data
from sparselife.pattern_data import PatternData
from sparselife.rules import Rule
from sparselife.support.clock import OutOfTimeError, check_time, paced, time_limit

MAX_APGCODE_SIDE = 10_000
"""A wider or taller pattern gets no apgcode, which would be mostly gaps."""
_LONGEST_FLEET_PERIOD = 1024
"""A large spaceship of a longer period is one machine, which it takes long to fail to split."""
SMALL_GRID = 256
"""Up to this side, whole grids are compared in native code, with no hint from the population."""

PATIENCE = 5.0
CELLS_PER_SECOND = 50_000
"""By default a pattern is watched for so many seconds, and for one more for so many cells."""
_LEAPING_SHARE = 0.4
"""Leaps get this much time for each second of watching."""


def analyze(
    pattern: Pattern,
    *,
    period: int | None = None,
    max_generations: int | None = None,
    max_memory: int | str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> Analysis:
    """Find out what the pattern is or becomes. Given a `period`, only check that, by one jump.

    Every kind but "unknown" is proved. It is "unknown" after `timeout` seconds, after
    `max_generations`, or beyond `max_memory`. With neither of the first two, the search for a
    proof ends after about seven seconds, or later for a large pattern.
    `on_progress` is called now and then with the generations run so far.
    """
    start = without_marks(to_data(pattern))
    if period is not None:
        period = limits.checked_count(period, "the period", least=1)
    if max_generations is not None:
        max_generations = limits.checked_count(max_generations, "max_generations")

    def look(data: PatternData, limit: int | None, report: Report) -> Analysis:
        if not period:
            return _search(data, limit, timeout, threads, report)
        if limit is None or period <= limit:
            return _check_period(data, period, threads, report)
        return _unknown(data, 0, TOO_FEW_GENERATIONS)

    with budget.limited(timeout, max_memory), paced(on_progress) as report:
        if start.walls:
            is_limited = period or timeout is not None or max_generations is not None
            wait = DEFAULT_GENERATIONS if max_generations is None else max_generations
            patience = None if is_limited else _patience(start.cells)
            walls = AmongWalls(start, look, max_generations, patience, report)
            found = walls.analysis(0 if period else wait)
        else:
            found = look(start, max_generations, report)
    return found._about(to_data(pattern))


def _search(
    start: PatternData,
    max_generations: int | None,
    timeout: float | None,
    threads: int | None,
    report: Report,
) -> Analysis:
    cells, rule = start.cells, start.rule
    watching = leaping = None
    if timeout is not None:
        watching = timeout / (1 + _LEAPING_SHARE)
    elif max_generations is None:
        watching = _patience(cells)
        leaping = _LEAPING_SHARE * watching
    if rule.grid and rule.grid.is_finite and max(rule.grid.x.size, rule.grid.y.size) <= SMALL_GRID:
        with time_limit(watching + leaping if watching and leaping else None):
            limit = FARTHEST_LEAP if max_generations is None else max_generations
            return _on_small_grid(start, limit, report)
    detector = StabilizationDetector(
        cells, rule, max_generations, threads=threads, on_progress=report
    )
    outcome, run = detector.run(watching) or detector.leap(leaping), detector.generation
    if outcome is None or isinstance(outcome, Growth):
        unknown = _unknown(start, run, detector.reason)
        return _with_growth(unknown, outcome or detector.growth, detector.growth_exponent)
    guess = detector.steady_since
    del detector  # Its engine must not share the memory budget with those that follow.
    try:
        lifespan, final = find_lifespan(cells, rule, outcome, run, guess=guess)
        return _describe(start, outcome, run, lifespan, final)
    except (BudgetError, OutOfTimeError) as error:
        return _unknown(start, run, budget.reason_for(error))


def _on_small_grid(start: PatternData, limit: int, report: Report) -> Analysis:
    run, reason = 0, TOO_FEW_GENERATIONS

    def note(generation: int) -> None:
        nonlocal run
        report(run := generation)
        check_time()

    try:
        if cycle := find_cycle(start.cells, start.rule, budget.resources(), limit, note):
            lifespan, period, final = cycle
            is_dead = not final and not start.rule.fills_empty_space
            run = min(lifespan if is_dead else lifespan + period, limit)
            return _describe(start, Motion(period, 0, 0), run, lifespan, final)
    except (BudgetError, OutOfTimeError) as error:
        reason = budget.reason_for(error)
    return _unknown(start, run, reason)


def _check_period(start: PatternData, period: int, threads: int | None, report: Report) -> Analysis:
    cells, rule = start.cells, start.rule
    simulation = budget.BudgetedSimulation(cells, rule, threads=threads, on_progress=report)
    try:
        if motion := least_motion(simulation, rule, period):
            return _describe(start, motion, period, 0, cells)
        reason = "it is not back by that generation: leave out the period to see what it becomes"
    except (BudgetError, OutOfTimeError) as error:
        reason = budget.reason_for(error)
    return _unknown(start, simulation.generation, reason)


def _unknown(start: PatternData, run: int, reason: str) -> Analysis:
    return Analysis(kind="unknown", reason=reason, generations_run=run, rule=str(start.rule))


def _patience(cells: Cells) -> float:
    return PATIENCE + min(cells.population, MAX_GROWTH) / CELLS_PER_SECOND


def _with_growth(unknown: Analysis, growth: Growth | None, exponent: float | None) -> Analysis:
    """Add what was seen of the growth. Only a mechanism is proof: a wick may yet meet a block."""
    if not growth:
        return replace(unknown, growth_exponent=exponent)
    seen = replace(
        unknown, population_period=growth.period, growth=growth.gain, growth_exponent=1.0
    )
    if not growth.part:
        return seen
    mechanism = growth.part.mechanism
    return replace(
        seen,
        kind="grows",
        period=mechanism.period,
        displacement=mechanism.displacement,
        speed=mechanism.speed,
        reason=None,
        mechanism=mechanism,
    )


def _describe(
    start: PatternData, proof: Ash | Motion, run: int, lifespan: int, final: Cells
) -> Analysis:
    """Describe a pattern that has the cells `final` at its lifespan, given a proof from `run`."""
    rule = start.rule
    if not final and not rule.fills_empty_space:
        return Analysis(
            kind="dies",
            lifespan=lifespan,
            final_population=0,
            census={},
            generations_run=run,
            rule=str(rule),
            objects=(),
        )
    motion = proof.motion if isinstance(proof, Ash) else proof
    periodic = None if lifespan else motion
    whole = _whole_object(final, rule, motion) if motion else None
    if whole:
        parts: list[PlacedObject] | None = Ash([whole]).separated()
        age = 0
    else:
        parts, age = _parts(final, rule, proof), lifespan - run if isinstance(proof, Ash) else 0
    generation = start.generation + lifespan
    objects = sorted(_in_place(parts, age, generation), key=_top_left_cell) if parts else None
    return Analysis(
        kind=_kind(periodic),
        period=motion.period if motion else None,
        displacement=(periodic.dx, periodic.dy) if periodic else None,
        speed=periodic.speed if periodic else None,
        apgcode=whole.periodic.apgcode if whole and periodic else None,
        lifespan=lifespan,
        final_population=final.where(rule.states.live).population,
        census=sorted_census(Counter(each.apgcode for each in objects)) if objects else None,
        generations_run=run,
        rule=str(rule),
        objects=tuple(objects) if objects else None,
    )


def _kind(periodic: Motion | None) -> Kind:
    if not periodic:
        return "settles"
    if periodic.moves:
        return "spaceship"
    return "oscillator" if periodic.period > 1 else "still life"


def _whole_object(cells: Cells, rule: Rule, motion: Motion) -> PlacedObject | None:
    """Return the whole pattern as one object, unless it is too large for an apgcode."""
    box = cells.bounds
    if not has_objects(rule) or not box or max(box.width, box.height) > MAX_APGCODE_SIDE:
        return None
    if cells.population * motion.period > MAX_LISTED_CELLS:
        return None
    return known_object(cells.to_set(), rule, motion)


def _parts(final: Cells, rule: Rule, proof: Ash | Motion) -> list[PlacedObject] | None:
    """Return the separate objects, as they were at the time of an Ash, or else as in `final`."""
    if not has_objects(rule):
        return None
    if isinstance(proof, Ash):
        return proof.separated()
    if proof.moves and proof.period > _LONGEST_FLEET_PERIOD:
        return None
    ash = find_ash(final, rule, proof.period)
    return ash.separated() if ash else None


def _in_place(parts: list[PlacedObject], age: int, generation: int) -> Iterator[FinalObject]:
    """Yield the objects as they are `age` generations on, which is the pattern's `generation`."""
    for part in parts:
        check_time()
        periodic = part.periodic
        pattern = from_data(PatternData(ListedCells(part.cells(age)), periodic.rule, generation))
        period, dx, dy = periodic.motion
        yield FinalObject(periodic.apgcode, pattern, period, (dx, dy))


def _top_left_cell(final: FinalObject) -> tuple[int, int]:
    return min((y, x) for x, y in to_data(final.pattern).cells.to_set())
