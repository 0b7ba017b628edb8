"""The true period, speed and output of a gun, puffer or rake, and the proof that it never stops.

Take the active part's bounds. In one period, it can affect only the inner zone, which is wider by
the distance that light travels. What happens there depends only on the outer zone, wider by as much
again. So the pattern goes on for ever as it did in the last period if

1. the outer zone holds the same cells as a period ago,
2. no object will be in it but those of streams that start in the inner zone and lead out, and
3. no two objects ever collide, whether they exist already or have yet to be made.

To find the active part, move along with it. It then looks the same after each period, and so do
its streams of output. Only the far ends of the streams and stray objects change. So those are found
first, and each stream is traced back from its far end. What remains is the active part.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import gcd
from typing import Literal, NamedTuple

from sparselife.analysis.ash import Ash, find_ash, has_objects
from sparselife.analysis.budget import BudgetedSimulation, advanced
from sparselife.analysis.collisions import (
    crossing,
    first_collision_of_output,
    later_copy,
    relative_velocity,
)
from sparselife.analysis.objects import MAX_LISTED_CELLS, PlacedObject, find_object
from sparselife.cells import Bounds, Cell, Cells, ListedCells, Motion
from sparselife.parts.clusters import clusters, coarse_clusters
from sparselife.parts.shapes import Shape, bounds_of, corner, halo, normalized, shifted
from sparselife.rules import Rule
from sparselife.support.clock import check_time

_MULTIPLES = (1, 2, 3, 4, 6)
"""These multiples of the population's period are tried: a mirror image has the same population."""

_MAX_WAITS = 3
_MAX_IDLE_CELLS = 256

_COMMON_PERIODS = 4
"""A cluster that repeats within so many generations is taken for output, and gets no vote."""

_RARE = 4
"""A shape that occurs more often than this says little about where the active part has gone."""

_SHORT_OBJECT_PERIOD, _LONG_OBJECT_PERIOD = 32, 1024
_MAX_OBJECT_GAP = 16  # cells between the pieces of one object, such as a Cordership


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


class _Chain(NamedTuple):
    """Copies of one object, each a period behind the one before it. There may be just one."""

    oldest: PlacedObject
    newest: PlacedObject
    cells: Shape


@dataclass(frozen=True)
class _GrowthParts:
    active: list[Shape]
    """The groups of cells, far from each other, that are not periodic alone."""
    chains: list[_Chain]
    bystanders: Shape
    """The cells, far from the active ones, that repeat alone and keep pace with them."""
    changed: Shape
    """The cells that differ from a period ago, for an observer who moves along."""

    def zones(self, margin: int) -> list[Bounds]:
        return [bounds_of(group).grown(margin) for group in self.active]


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
        for shift in _likely_shifts(before, now, rule, period):
            if found := _prove_in_time(before, now, Motion(period, *shift), rule, max_generations):
                return found
    return None


def _prove_in_time(
    before: Shape, now: Shape, motion: Motion, rule: Rule, max_generations: int
) -> GrowingPart | Obstacle | None:
    """Try the proof, and again when the objects that stood in its way have left."""
    generation = motion.period
    for _ in range(_MAX_WAITS):
        parts = _take_apart(before, now, motion, rule)
        found = _prove(now, parts, motion, rule) if parts else None
        if isinstance(found, Obstacle):
            return found._replace(generations=generation + found.generations)
        if not isinstance(found, _Wait):
            return found
        generation += found.generations + motion.period
        if generation > max_generations:
            break
        cleared = advanced(ListedCells(now), rule, found.generations)
        if cleared.population > MAX_LISTED_CELLS:
            break
        before, now = cleared.to_set(), advanced(cleared, rule, motion.period).to_set()
    return None


def _prove(
    now: Shape, parts: _GrowthParts, motion: Motion, rule: Rule
) -> GrowingPart | Obstacle | _Wait | None:
    reach = motion.period + max(abs(motion.dx), abs(motion.dy)) + 1
    inner, outer = parts.zones(reach), parts.zones(2 * reach)
    streams: list[_Chain] = []
    strays: list[_Chain] = []
    for chain in parts.chains:
        if chain.oldest.periodic.velocity == motion.velocity:
            if any(map(chain.oldest.box.intersection, outer)):
                return None  # its period does not divide this one
            strays.append(chain)
        else:
            (streams if any(map(chain.newest.box.intersection, inner)) else strays).append(chain)

    ends = [chain.oldest for chain in parts.chains] + [chain.newest for chain in strays]
    visits = [visit for end in ends for visit in _visits(end, outer, motion)]
    if departures := [last for first, last in visits if first == 0]:
        return _Wait(max(departures) + 1)
    if not streams or any(zone.holds(cell) for zone in outer for cell in parts.changed):
        return None

    ash = _find_output(now.difference(*parts.active), motion, rule)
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


def _visits(placed: PlacedObject, zones: list[Bounds], motion: Motion) -> Iterator[tuple[int, int]]:
    """Yield the first and last generation in which the object may be in each moving zone."""
    relative = relative_velocity(motion, placed.periodic.velocity)
    if relative.moves:
        yield from filter(None, (crossing(zone, placed.box, relative, 0) for zone in zones))


def _describe(
    cells: Shape, newest: list[PlacedObject], motion: Motion, zones: list[Bounds], rule: Rule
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


def _repeats_sooner(
    cells: Shape, motion: Motion, laps: int, zones: list[Bounds], rule: Rule
) -> bool:
    """Whether the zones repeat `laps` times in a period, oscillators that play no part aside."""

    def later(start: Shape, step: Motion) -> Shape:
        return shifted(advanced(ListedCells(start), rule, step.period).to_set(), -step.dx, -step.dy)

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


def _find_output(cells: Shape, motion: Motion, rule: Rule) -> Ash | None:
    """Split what a mechanism has left into objects, giving up early if it is more than those."""
    max_period = min(max(motion.period, _SHORT_OBJECT_PERIOD), _LONG_OBJECT_PERIOD)
    return find_ash(ListedCells(cells), rule, max_period, max_scale=_MAX_OBJECT_GAP)


def _likely_shifts(before: Shape, now: Shape, rule: Rule, generations: int) -> list[Cell]:
    """Guess how far the active part has moved, by a vote among its rarer shapes."""
    old, new = _unstable_shapes(before, now, rule), _unstable_shapes(now, before, rule)
    votes: Counter[Cell] = Counter()
    voters = {shape: places for shape, places in new.items() if len(places) <= _RARE}
    for shape, places in voters.items():
        for (x, y), (old_x, old_y) in product(places, old.get(shape, ())):
            if max(abs(x - old_x), abs(y - old_y)) <= generations:
                votes[x - old_x, y - old_y] += len(shape)
    quorum = sum(len(shape) * len(places) for shape, places in voters.items()) / 2
    winners = sorted((shift for shift in votes if votes[shift] > quorum), key=lambda s: -votes[s])
    return list(dict.fromkeys([*winners[:1], (0, 0)]))


def _unstable_shapes(cells: Shape, other: Shape, rule: Rule) -> dict[Shape, list[Cell]]:
    """Find the corners of the connected shapes that `other` lacks and that are no common object."""
    places = defaultdict(list)
    for cluster in clusters(cells, seeds=cells - other):
        check_time()
        if not find_object(cluster, rule, _COMMON_PERIODS):
            for piece in clusters(cluster, distance=1):
                places[normalized(piece)].append(corner(piece))
    return places


def _take_apart(before: Shape, now: Shape, motion: Motion, rule: Rule) -> _GrowthParts | None:
    """Split `now`, which was `before` a period ago. None if more than objects have changed."""
    changed = now ^ shifted(before, motion.dx, motion.dy)
    # Of a row of blinkers, which is one cluster, only the end is wanted. But if a piece of an
    # object is unchanged by chance, whole clusters must be taken.
    for distance in 1, 2:
        ends = frozenset().union(*clusters(now, seeds=changed & now, distance=distance))
        if ash := _keeps_population(ends, motion, rule) and _find_output(ends, motion, rule):
            rest = set(now - ends)
            chains = [_trace(oldest, motion, now, rest) for oldest in ash.separated()]
            groups = coarse_clusters(rest, max(motion.period, _SHORT_OBJECT_PERIOD))
            active = [group for group in groups if not _keeps_pace(group, motion, rule)]
            return _GrowthParts(active, chains, frozenset(rest.difference(*active)), changed)
    return None


def _trace(oldest: PlacedObject, motion: Motion, now: Shape, rest: set[Cell]) -> _Chain:
    """Follow a stream back from its far end, and take its cells out of `rest`."""
    check_time()
    newest, members = oldest, [oldest.cells()]
    while True:
        candidate = later_copy(newest, motion, 1)
        cells = candidate.cells()
        if not cells <= rest or halo(cells) & now != cells:
            return _Chain(oldest, newest, frozenset().union(*members))
        rest -= cells
        newest = candidate
        members.append(cells)


def _keeps_population(cells: Shape, motion: Motion, rule: Rule) -> bool:
    """Make a quick test that output passes, since its periods show in that of the population."""
    simulation = BudgetedSimulation(ListedCells(cells), rule)
    for _ in range(2):
        simulation.advance(motion.period)
        if simulation.population() != len(cells):
            return False
    return True


def _keeps_pace(group: Shape, motion: Motion, rule: Rule) -> bool:
    cells = ListedCells(group)
    return advanced(cells, rule, motion.period) == cells.shift(motion.dx, motion.dy)
