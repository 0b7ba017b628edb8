"""The true period, speed and output of a gun, puffer or rake, and the proof that it never stops.

Take the active part's bounds. In one period, it can affect only the inner zone, which is wider by
the distance that light travels. What happens there depends only on the outer zone, wider by as much
again. So the pattern goes on for ever as it did in the last period if

1. the outer zone holds the same cells as a period ago,
2. no object will be in it but those of streams that start in the inner zone and lead out, and
3. no two objects ever collide, whether they exist already or have yet to be made.
"""

from collections import Counter
from collections.abc import Iterator
from math import gcd
from typing import Literal, NamedTuple

from sparselife.analysis.budget import BudgetedSimulation, advanced
from sparselife.analysis.growth.active_part import (
    Chain,
    GrowthParts,
    find_output,
    likely_shifts,
    take_apart,
)
from sparselife.analysis.growth.streams import first_collision_of_output
from sparselife.analysis.objects.ash import has_objects
from sparselife.analysis.objects.collisions import crossing, relative_velocity
from sparselife.analysis.objects.periodic import MAX_LISTED_CELLS, PlacedObject
from sparselife.analysis.objects.shapes import Box, Shape, clusters, halo, shifted
from sparselife.cells import Cells, Motion, PlainCells
from sparselife.rules import Rule

_MULTIPLES = (1, 2, 3, 4, 6)
"""These multiples of the population's period are tried: a mirror image has the same population."""

_MAX_WAITS = 3
_MAX_IDLE_CELLS = 256


class Output(NamedTuple):
    """One kind of object that a mechanism makes."""

    apgcode: str
    count: int  # type: ignore[assignment]  # it hides the tuple's method
    """How many are made in one period of the mechanism."""
    displacement: tuple[int, int]
    """The (dx, dy) of the object in one period of its own."""


class Mechanism(NamedTuple):
    """What makes a pattern grow: a part that repeats, and leaves objects that never meet."""

    kind: Literal["gun", "puffer", "rake"]
    period: int
    displacement: tuple[int, int]
    speed: str | None
    output: tuple[Output, ...]


class GrowingPart(NamedTuple):
    mechanism: Mechanism
    cells: Shape
    """The active part and its streams without the stray objects, which grow alone in this way."""


class Obstacle(NamedTuple):
    """The growth goes on for so many generations. Then something comes in its way."""

    generations: int
    is_collision: bool
    """If not, an object only comes near the active part, and may yet miss it."""


class _Wait(NamedTuple):
    """Stray objects or the ends of streams need so many generations to leave the outer zone."""

    generations: int


def find_mechanism(
    cells: Cells, rule: Rule, population_period: int, max_generations: int
) -> GrowingPart | Obstacle | None:
    """Try to prove that the cells grow for ever, running them `max_generations` at most."""
    if not has_objects(rule) or cells.population > MAX_LISTED_CELLS:
        return None
    before, simulation = cells.to_set(), BudgetedSimulation(cells, rule)
    for period in (multiple * population_period for multiple in _MULTIPLES):
        if period > max_generations:
            break
        simulation.advance(period - simulation.generation)
        if simulation.population() > MAX_LISTED_CELLS:
            break
        now = simulation.cells().to_set()
        for shift in likely_shifts(before, now, rule, period):
            if found := _prove_in_time(before, now, Motion(period, *shift), rule, max_generations):
                return found
    return None


def _prove_in_time(
    before: Shape, now: Shape, motion: Motion, rule: Rule, max_generations: int
) -> GrowingPart | Obstacle | None:
    """Try the proof, and again when the objects that stood in its way have left."""
    generation = motion.period
    for _ in range(_MAX_WAITS):
        parts = take_apart(before, now, motion, rule)
        found = _prove(now, parts, motion, rule) if parts else None
        if isinstance(found, Obstacle):
            return found._replace(generations=generation + found.generations)
        if not isinstance(found, _Wait):
            return found
        generation += found.generations + motion.period
        if generation > max_generations:
            break
        cleared = advanced(PlainCells(now), rule, found.generations)
        if cleared.population > MAX_LISTED_CELLS:
            break
        before, now = cleared.to_set(), advanced(cleared, rule, motion.period).to_set()
    return None


def _prove(
    now: Shape, parts: GrowthParts, motion: Motion, rule: Rule
) -> GrowingPart | Obstacle | _Wait | None:
    reach = motion.period + max(abs(motion.dx), abs(motion.dy)) + 1
    inner, outer = parts.zones(reach), parts.zones(2 * reach)
    streams: list[Chain] = []
    strays: list[Chain] = []
    for chain in parts.chains:
        if chain.oldest.periodic.velocity == motion.velocity:
            if any(map(chain.oldest.box.overlaps, outer)):
                return None  # its period does not divide this one
            strays.append(chain)
        else:
            (streams if any(map(chain.newest.box.overlaps, inner)) else strays).append(chain)

    ends = [chain.oldest for chain in parts.chains] + [chain.newest for chain in strays]
    visits = [visit for end in ends for visit in _visits(end, outer, motion)]
    if departures := [last for first, last in visits if first == 0]:
        return _Wait(max(departures) + 1)
    if not streams or any(zone.holds(cell) for zone in outer for cell in parts.changed):
        return None

    ash = find_output(now.difference(*parts.active), motion, rule)
    if not ash:
        return None
    newest = [chain.newest for chain in streams]
    collisions = ash.collision, first_collision_of_output(newest, motion, ash.objects)
    obstacles = [Obstacle(at, is_collision=True) for at in collisions if at is not None]
    obstacles += [Obstacle(first, is_collision=False) for first, _ in visits]
    if obstacles:
        return min(obstacles)
    near = (
        group
        for group in clusters(parts.bystanders)
        if any(zone.holds(cell) for zone in outer for cell in group)
    )
    cells = frozenset().union(*parts.active, *near, *(chain.cells for chain in streams))
    return GrowingPart(_describe(cells, newest, motion, outer, rule), cells)


def _visits(placed: PlacedObject, zones: list[Box], motion: Motion) -> Iterator[tuple[int, int]]:
    """Yield the first and last generation in which the object may be in each moving zone."""
    relative = relative_velocity(motion, placed.periodic.velocity)
    if relative.moves:
        yield from filter(None, (crossing(zone, placed.box, relative, 0) for zone in zones))


def _describe(
    cells: Shape, newest: list[PlacedObject], motion: Motion, zones: list[Box], rule: Rule
) -> Mechanism:
    """Describe the mechanism in its least period, of which `motion` may be a multiple."""
    made = Counter(
        (periodic.apgcode, (periodic.motion.dx, periodic.motion.dy)) for periodic, _, _ in newest
    )
    common = gcd(*motion, *made.values())
    laps = next(
        laps
        for laps in range(common, 0, -1)
        if common % laps == 0 and (laps == 1 or _repeats_sooner(cells, motion, laps, zones, rule))
    )
    least = _divided(motion, laps)
    output = [Output(code, count // laps, step) for (code, step), count in made.items()]
    output.sort(key=lambda kind: (-kind.count, kind.apgcode, kind.displacement))
    only_ships = all(any(kind.displacement) for kind in output)
    return Mechanism(
        kind="gun" if not least.moves else "rake" if only_ships else "puffer",
        period=least.period,
        displacement=(least.dx, least.dy),
        speed=least.speed,
        output=tuple(output),
    )


def _repeats_sooner(cells: Shape, motion: Motion, laps: int, zones: list[Box], rule: Rule) -> bool:
    """Whether the zones repeat `laps` times in a period, oscillators that play no part aside."""

    def later(start: Shape, step: Motion) -> Shape:
        return shifted(advanced(PlainCells(start), rule, step.period).to_set(), -step.dx, -step.dy)

    def changes(start: Shape) -> set[tuple[int, int]]:
        changed = start ^ later(start, _divided(motion, laps))
        return {cell for cell in changed if any(zone.holds(cell) for zone in zones)}

    changed = changes(cells)
    if not 0 < len(changed) <= _MAX_IDLE_CELLS:
        return not changed
    idle = frozenset().union(*clusters(cells, seeds=halo(changed) & cells))
    return later(cells - idle, motion) == later(cells, motion) - idle and not changes(cells - idle)


def _divided(motion: Motion, laps: int) -> Motion:
    return Motion(motion.period // laps, motion.dx // laps, motion.dy // laps)
