"""`analyze`: what a pattern is, or what it becomes."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from sparselife import limits
from sparselife.analysis.growth.mechanism import Mechanism
from sparselife.analysis.lifespan import find_lifespan
from sparselife.analysis.objects.ash import Ash, find_ash, sorted_census
from sparselife.analysis.objects.periodic import MAX_LISTED_CELLS, PeriodicObject, find_object
from sparselife.analysis.stabilization import Growth, StabilizationDetector
from sparselife.cells import Cells, Motion
from sparselife.pattern import Pattern, to_data
from sparselife.rules import Rule

MAX_APGCODE_SIDE = 10_000
"""A wider or taller pattern gets no apgcode, which would be mostly gaps."""

Kind = Literal["still life", "oscillator", "spaceship", "dies", "settles", "grows", "unknown"]


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """Generations count from the pattern as it was given. A field that does not apply is None."""

    kind: Kind
    period: int | None = None
    """Of the pattern; of what it settles into, if all that repeats as one; or of its growth."""
    displacement: tuple[int, int] | None = None
    """The (dx, dy) of one period."""
    speed: str | None = None
    apgcode: str | None = None
    """Of the whole pattern, if it is periodic."""
    lifespan: int | None = None
    """The first generation from which there are only the final objects, which never interact."""
    final_population: int | None = None
    """At that generation."""
    census: dict[str, int] | None = None
    """How many there are of each final object, by apgcode, the commonest first."""
    growth: int | None = None
    """The cells gained in a period, as observed up to `generations_run`."""
    generations_run: int
    mechanism: Mechanism | None = None
    """The gun, puffer or rake that makes it grow, if that is proved to go on for ever."""


def analyze(pattern: Pattern, *, max_generations: int | None = None) -> Analysis:
    """What the pattern is or becomes. Every kind but "grows" and "unknown" is proved.

    By default it gives up after 100,000 generations, not counting those in which a spaceship only
    travels towards a collision. It gives up sooner on a pattern that explodes.
    """
    return analyze_with_progress(pattern, max_generations, None)


def analyze_with_progress(
    pattern: Pattern, max_generations: int | None, on_progress: Callable[[int], object] | None
) -> Analysis:
    data = to_data(pattern)
    cells, rule = data.cells, data.rule
    if max_generations is not None:
        max_generations = limits.checked_count(max_generations, "max_generations")
    detector = StabilizationDetector(cells, rule, max_generations, on_progress=on_progress)
    outcome = detector.run()
    run = detector.generation
    if outcome is None:
        return Analysis(kind="unknown", generations_run=run)
    if isinstance(outcome, Growth):
        return Analysis(
            kind="grows",
            period=outcome.period,
            growth=outcome.gain,
            generations_run=run,
            mechanism=outcome.part.mechanism if outcome.part else None,
        )
    return _describe(cells, rule, outcome, run)


def _describe(start: Cells, rule: Rule, proof: Ash | Motion, run: int) -> Analysis:
    lifespan, final = find_lifespan(start, rule, proof, run)
    if not final and not rule.fills_empty_space:
        return Analysis(
            kind="dies", lifespan=lifespan, final_population=0, census={}, generations_run=run
        )
    motion = proof.motion if isinstance(proof, Ash) else proof
    periodic = None if lifespan else motion
    whole = _whole_object(final, rule, motion) if motion else None
    return Analysis(
        kind=_kind(periodic),
        period=motion.period if motion else None,
        displacement=(periodic.dx, periodic.dy) if periodic else None,
        speed=periodic.speed if periodic else None,
        apgcode=whole.apgcode if whole and periodic else None,
        lifespan=lifespan,
        final_population=final.population,
        census=sorted_census(Counter(whole.objects)) if whole else _census(final, rule, proof),
        generations_run=run,
    )


def _kind(periodic: Motion | None) -> Kind:
    if not periodic:
        return "settles"
    if periodic.moves:
        return "spaceship"
    return "oscillator" if periodic.period > 1 else "still life"


def _whole_object(cells: Cells, rule: Rule, motion: Motion) -> PeriodicObject | None:
    """Of the whole pattern, unless that is too large for an apgcode."""
    box = cells.bounds
    if rule.grid or not box or max(box.width, box.height) > MAX_APGCODE_SIDE:
        return None
    if cells.population * motion.period > MAX_LISTED_CELLS:
        return None
    placed = find_object(cells.to_set(), rule, motion.period)
    return placed[0] if placed else None


def _census(final: Cells, rule: Rule, proof: Ash | Motion) -> dict[str, int] | None:
    if rule.grid:
        return None
    ash = proof if isinstance(proof, Ash) else find_ash(final, rule, proof.period)
    return ash.census() if ash else None
