"""When a pattern repeats, in the same place or in another, and the cells that it ever covers."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from sparselife.cells import Cell, Cells, ListedCells, Motion
from sparselife.engines import Simulation
from sparselife.engines.base import Watch
from sparselife.errors import LimitError
from sparselife.parts.shapes import Shape, bounds_of, halo, shifted
from sparselife.rules import Rule
from sparselife.support.repeats import Repeats

MAX_PERIOD = 1024
MAX_PHASE_CELLS = 500_000
"""A pattern has phases if it comes back within that period, and this many cells in all."""

_MAX_WORK = 100 * MAX_PHASE_CELLS  # An engine counts cells far sooner than we list them.
_LAPS = 4

MAX_GENERATIONS = 1_000_000
"""Every generation has to be looked at, unless the pattern repeats."""

GENERATIONS_TO_REPEAT = 4096
"""A longer envelope is refused if the pattern has not been seen to repeat by then."""


def displacement(before: Cells, simulation: Simulation, rule: Rule) -> Cell | None:
    """Return how far the cells have moved, if the simulation now holds the same ones again."""
    if rule.has_two_states and simulation.population() != before.population:
        return None
    after = simulation.cells()
    old, new = before.bounds, after.bounds
    if not old or not new:
        return (0, 0) if old == new else None
    if (old.width, old.height) != (new.width, new.height):
        return None
    dx, dy = new.x - old.x, new.y - old.y
    if rule.grid and ((dx and rule.grid.x.size) or (dy and rule.grid.y.size)):
        return None  # a pattern that moves towards an edge will reach it
    # `before` is compared again and again, and keeps its tree only if it is not shifted.
    return (dx, dy) if after.shift(-dx, -dy) == before else None


def find_motion(simulation: Simulation, rule: Rule, max_period: int, work: int) -> Motion | None:
    """Find the first generation, up to `max_period`, at which a new simulation's cells are back.

    The search also ends once the populations that it has seen add up to more than `work`, or
    when a later generation repeats instead. That is tested only at the powers of two.
    """
    cells = earlier = simulation.cells()
    start = population = simulation.population()
    while simulation.generation < max_period:
        power = 1 << simulation.generation.bit_length()
        watch = Watch([], mark=start)
        if not simulation.advance_slice(min(power, max_period) - simulation.generation, watch):
            continue
        work -= population + sum(watch.populations[:-1])
        population = watch.populations[-1]
        if work < 0:
            break
        if population == start and (offset := displacement(cells, simulation, rule)):
            return Motion(simulation.generation, *offset)
        if not population and not rule.fills_empty_space:
            break
        if simulation.generation == power:
            if displacement(earlier, simulation, rule):
                break
            earlier = simulation.cells()
    return None


class Phase(NamedTuple):
    """What one generation of a period has in every lap."""

    live: Shape
    dead: Shape
    """Those neighbours of the live cells that are always dead."""


def phases_of(cells: Cells, rule: Rule) -> list[Phase]:
    """Return the phases of what keeps coming back on the plane, and else only the cells as given.

    A gun or puffer comes back among what it has made. Its output so far is part of a phase, but
    smoke that differs from lap to lap is not.
    """
    period = find_motion(Simulation(cells, rule), rule, MAX_PERIOD, _MAX_WORK)
    if period and period.period * cells.population > MAX_PHASE_CELLS:
        raise LimitError(
            f"the phases of the pattern to find have over {MAX_PHASE_CELLS:,} cells: seek the one "
            "given, with phases=False or --no-phases"
        )
    motion = period or _find_return_among_output(cells, rule) or Motion(1, 0, 0)
    laps = _LAPS if motion.period > 1 and not period else 1
    phases: list[Phase] = []
    run = islice(generations_of(Simulation(cells, rule)), laps * motion.period)
    for generation, now in enumerate(run):
        lap, index = divmod(generation, motion.period)
        if lap:
            now = shifted(now, -lap * motion.dx, -lap * motion.dy)
            phases[index] = Phase(phases[index].live & now, phases[index].dead - now)
        else:
            phases.append(lone_phase(now))
    return [Phase(live, dead & halo(live)) for live, dead in phases]


def lone_phase(cells: Shape) -> Phase:
    return Phase(cells, halo(cells) - cells)


def generations_of(simulation: Simulation) -> Iterator[Shape]:
    """Yield the simulation's cells in state 1, now and in each later generation."""
    while True:
        yield simulation.cells().where([1]).to_set()
        simulation.advance(1)


def shifts_to(phase: Phase, cells: Shape) -> Iterator[Cell]:
    """Yield each shift after which the phase is among the cells, and touches no others."""
    first_x, first_y = min(phase.live)
    for at_x, at_y in cells:
        dx, dy = at_x - first_x, at_y - first_y
        is_there = all((x + dx, y + dy) in cells for x, y in phase.live)
        if is_there and cells.isdisjoint(shifted(phase.dead, dx, dy)):
            yield dx, dy


def _find_return_among_output(cells: Cells, rule: Rule) -> Motion | None:
    """Find when the cells come back beside others, and do so again in each of the next laps.

    Once would not do: the child of a pi heptomino comes back after 30 generations, and no more.
    """
    start, work = lone_phase(cells.to_set()), 0
    later = islice(generations_of(Simulation(cells, rule)), 1, MAX_PERIOD + 1)
    for period, now in enumerate(later, 1):
        work += len(now)
        if not now or work > MAX_PHASE_CELLS:
            break
        for shift in shifts_to(start, now):
            if _keeps_returning(start, Motion(period, *shift), Simulation(ListedCells(now), rule)):
                return Motion(period, *shift)
    return None


def _keeps_returning(start: Phase, motion: Motion, after_one_lap: Simulation) -> bool:
    box = bounds_of(start.dead)
    for lap in range(2, _LAPS + 1):
        after_one_lap.advance(motion.period)
        near = _moved(after_one_lap.cells(), motion, -lap).crop(box).to_set()
        if not (start.live <= near and start.dead.isdisjoint(near)):
            return False
    return True


def envelope(
    simulation: Simulation,
    rule: Rule,
    generations: int,
    on_progress: Callable[[int], object] | None = None,
) -> Cells:
    """Return the union of the simulation's live cells now and in each of the next `generations`.

    Once the cells repeat, the whole periods that are left are copies of the last one.
    """

    def live() -> Cells:
        return simulation.cells().where(rule.states.live)

    total = recent = live()  # `recent` is the union since the cells that are saved
    repeats, done = Repeats(simulation.cells()), 0
    while done < generations:
        if done == GENERATIONS_TO_REPEAT and generations > MAX_GENERATIONS:
            raise LimitError(
                f"an envelope covers at most {MAX_GENERATIONS:,} generations, unless the pattern "
                "soon repeats"
            )
        simulation.advance(1, on_progress)
        done += 1
        recent |= live()
        if shift := displacement(repeats.saved, simulation, rule):
            motion = Motion(done - repeats.saved_at, *shift)
            laps, rest = divmod(generations - repeats.saved_at, motion.period)
            total |= _repeated(recent, motion, laps)
            for _ in range(rest):
                simulation.advance(1)
                total |= _moved(live(), motion, laps - 1)
            return total
        if repeats.renew(done, simulation.cells):
            total, recent = total | recent, live()
    return total | recent


def _repeated(cells: Cells, motion: Motion, laps: int) -> Cells:
    """Return the union of `laps` copies, each a period on from the last, by doubling."""
    copies = 1
    total: Cells = cells.tree
    while copies < laps and motion.moves:
        step = min(copies, laps - copies)
        total |= _moved(total, motion, step)
        copies += step
    return total


def _moved(cells: Cells, motion: Motion, laps: int) -> Cells:
    return cells.shift(laps * motion.dx, laps * motion.dy)
