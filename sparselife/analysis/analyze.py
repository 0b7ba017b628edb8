"""`analyze`: what a pattern is, or what it becomes."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from sparselife import limits
from sparselife.analysis import budget
from sparselife.analysis.ash import Ash, find_ash, has_objects, sorted_census
from sparselife.analysis.objects import MAX_LISTED_CELLS, PlacedObject, known_object
from sparselife.analysis.results import Analysis, FinalObject, Kind
from sparselife.analysis.settle import Growth, StabilizationDetector, find_lifespan, reason_for
from sparselife.cells import Cells, Motion, PlainCells
from sparselife.errors import BudgetError, RuleError
from sparselife.pattern import Pattern, from_data, to_data
from sparselife.pattern_data import PatternData
from sparselife.rules import Rule
from sparselife.support.clock import OutOfTimeError, check_time, paced

MAX_APGCODE_SIDE = 10_000
"""A wider or taller pattern gets no apgcode, which would be mostly gaps."""


def analyze(
    pattern: Pattern,
    *,
    max_generations: int | None = None,
    max_memory: int | str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> Analysis:
    """Find out what the pattern is or becomes.

    Every kind but "unknown" is proved. It is "unknown" after `timeout` seconds, beyond
    `max_memory`, or after `max_generations`. That is 100,000 by default, not counting those in
    which a spaceship only travels towards a collision.
    `on_progress` is called now and then with the generations run so far.
    """
    data = without_history(to_data(pattern))
    if max_generations is not None:
        max_generations = limits.checked_count(max_generations, "max_generations")
    with budget.limited(timeout, max_memory), paced(on_progress) as report:
        detector = StabilizationDetector(
            data.cells, data.rule, max_generations, threads=threads, on_progress=report
        )
        outcome, run = detector.run(), detector.generation
        unknown = Analysis(
            kind="unknown",
            growth_exponent=detector.growth_exponent,
            reason=detector.reason,
            generations_run=run,
            rule=str(data.rule),
        )
        del detector  # Its engine must not share the memory budget with those that follow.
        if isinstance(outcome, Growth):
            return _with_growth(unknown, outcome)._about(to_data(pattern))
        try:
            found = _describe(data, outcome, run) if outcome else unknown
        except (BudgetError, OutOfTimeError) as error:
            found = replace(unknown, growth_exponent=None, reason=reason_for(error))
    return found._about(to_data(pattern))


def without_history(data: PatternData) -> PatternData:
    """Under a History rule, keep only the live cells, since its trail makes every ship grow."""
    rule, cells = data.rule, data.cells
    if not rule.states.are_marks:
        return data
    if rule.states.wall in cells.state_counts:
        raise RuleError(f"can't analyze a pattern with walls, which are state 6 of {rule}")
    return replace(data, cells=data.live, rule=rule.beneath)


def _with_growth(unknown: Analysis, growth: Growth) -> Analysis:
    """Add what was seen of the growth. Only a mechanism is proof: a wick may yet meet a block."""
    seen = replace(unknown, population_period=growth.period, growth=growth.gain)
    if not growth.part:
        return seen
    mechanism = growth.part.mechanism
    return replace(
        seen,
        kind="grows",
        period=mechanism.period,
        displacement=mechanism.displacement,
        speed=mechanism.speed,
        growth_exponent=1.0,
        reason=None,
        mechanism=mechanism,
    )


def _describe(start: PatternData, proof: Ash | Motion, run: int) -> Analysis:
    rule = start.rule
    lifespan, final = find_lifespan(start.cells, rule, proof, run)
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
    ash = proof if isinstance(proof, Ash) else find_ash(final, rule, proof.period)
    return ash.separated() if ash else None


def _in_place(parts: list[PlacedObject], age: int, generation: int) -> Iterator[FinalObject]:
    """Yield the objects as they are `age` generations on, which is the pattern's `generation`."""
    for part in parts:
        check_time()
        periodic = part.periodic
        pattern = from_data(PatternData(PlainCells(part.cells(age)), periodic.rule, generation))
        period, dx, dy = periodic.motion
        yield FinalObject(periodic.apgcode, pattern, period, (dx, dy))


def _top_left_cell(final: FinalObject) -> tuple[int, int]:
    return min((y, x) for x, y in to_data(final.pattern).cells.to_set())
