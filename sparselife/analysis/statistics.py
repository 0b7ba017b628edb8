"""`statistics`: the figures of a LifeWiki infobox, for a still life, oscillator or spaceship."""

from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import pairwise

from sparselife.analysis.ash import Ash
from sparselife.analysis.budget import BudgetedSimulation, advanced
from sparselife.analysis.rule_ranges import RuleRange, isotropic_range, totalistic_range
from sparselife.analysis.settle import StabilizationDetector
from sparselife.cells import Bounds, Cell, Motion
from sparselife.engines.counter import ghosts
from sparselife.errors import ArgumentError, LimitError
from sparselife.parts.shapes import Shape, bounds_of, halo, normalized
from sparselife.pattern import Pattern, to_data
from sparselife.pattern_data import PatternData, two_state_cells
from sparselife.rules import WEIGHTS, Rule
from sparselife.rules.symmetry import symmetries

MAX_PHASE_CELLS = 10_000_000
"""The population times the period must not be more, since every cell of every phase is listed."""


@dataclass(frozen=True, kw_only=True)
class Statistics:
    """The figures of a periodic pattern. Those about the rotor are None for a spaceship."""

    period: int
    displacement: tuple[int, int]
    mod: int
    """The first generation at which it is a shifted, turned or reflected copy of itself."""
    heat: float
    """The mean number of cells that change in a generation."""
    min_population: int
    max_population: int
    bounds: Bounds
    """The rectangle that holds all the phases of one period."""
    symmetry: str
    """The symmetry of the phase given, under Catagolue's name."""
    rotor: int | None
    """The number of cells that are alive in some phases but not in all."""
    stator: int | None
    """The number of cells that are alive in all phases."""
    volatility: float | None
    """The rotor's share of the rotor and the stator."""
    strict_volatility: float | None
    """The same share, counting only the cells whose own period is the full one."""
    rule_range: RuleRange | None
    """The least and the greatest totalistic rule in which it runs alike, if there are any."""
    isotropic_rule_range: RuleRange | None
    """The same among the rules that Hensel's letters can spell."""

    def _repr_html_(self) -> str:
        """Return the table that a notebook shows."""
        from sparselife.pictures import notebook

        motion = {"period": self.period, "speed": Motion(self.period, *self.displacement).speed}
        return notebook.facts("Statistics", motion | describe(self))


def describe(found: Statistics) -> dict[str, str]:
    """Put the figures that an analysis does not give into words, by label."""
    populations = dict.fromkeys(f"{n:,}" for n in (found.min_population, found.max_population))
    rows = {
        "mod": f"{found.mod:,}",
        "population": " to ".join(populations),
        "bounds": f"{found.bounds.width:,} x {found.bounds.height:,}",
        "symmetry": found.symmetry,
        "heat": f"{found.heat:,.2f}",
    }
    if found.rotor:
        rows["rotor, stator"] = f"{found.rotor:,}, {found.stator:,}"
        rows["volatility"] = f"{found.volatility:.2f}, strictly {found.strict_volatility:.2f}"
    ranges = {"rules": found.rule_range, "isotropic rules": found.isotropic_rule_range}
    return rows | {label: " to ".join(rules) for label, rules in ranges.items() if rules}


def statistics(pattern: Pattern) -> Statistics:
    """Measure a still life, oscillator or spaceship. Any other pattern is an error."""
    data = to_data(pattern)
    _check_size(two_state_cells(data, "statistics").population)
    outcome = StabilizationDetector(data.cells, data.rule).run()
    motion = outcome.motion if isinstance(outcome, Ash) else outcome
    if isinstance(motion, Motion):
        period, dx, dy = motion
        if advanced(data.cells, data.rule, period) == data.cells.shift(dx, dy):
            return measure(data, motion)
    raise ArgumentError(
        "statistics are for a still life, oscillator or spaceship, and this pattern was not seen "
        "to repeat: analyze tells what it becomes"
    )


def measure(data: PatternData, motion: Motion) -> Statistics:
    """Measure a pattern whose least period and shift are known."""
    rule, period = data.rule, motion.period
    _check_size(period * max(1, data.cells.population))
    first = two_state_cells(data, "statistics").to_set()
    images = {_shape(set(turn.apply(first))) for turn in symmetries(rule)}
    neighbourhoods = _neighbourhoods(first, None, rule)
    # Bit t of a cell's history says whether at generation t it differs from how it began.
    histories: defaultdict[Cell, int] = defaultdict(int)
    populations, boxes, changes, mod = [], [], 0, period
    for generation, (before, after) in enumerate(pairwise(_generations(data, period)), 1):
        populations.append(len(before))
        boxes += [bounds_of(before)] if before else []
        changed = before ^ after
        changes += len(changed)
        if not motion.moves:
            from_now_on = (1 << period) - (1 << generation)
            for cell in changed:
                histories[cell] ^= from_now_on
        neighbourhoods |= _neighbourhoods(after, before, rule)
        if generation < mod and len(after) == len(first) and _shape(after) in images:
            mod = generation

    rotor, stator = len(histories), len(first - histories.keys())
    divisors = [shorter for shorter in range(1, period) if period % shorter == 0]
    strict = sum(
        all(history >> shorter != history % (1 << period - shorter) for shorter in divisors)
        for history in histories.values()
    )
    return Statistics(
        period=period,
        displacement=(motion.dx, motion.dy),
        mod=mod,
        heat=changes / period,
        min_population=min(populations),
        max_population=max(populations),
        bounds=Bounds.union(*boxes),
        symmetry=symmetry_name(first),
        rotor=None if motion.moves else rotor,
        stator=None if motion.moves else stator,
        volatility=None if motion.moves else rotor / (rotor + stator),
        strict_volatility=None if motion.moves else strict / (rotor + stator),
        rule_range=totalistic_range(neighbourhoods, rule),
        isotropic_rule_range=isotropic_range(neighbourhoods, rule),
    )


def symmetry_name(cells: Shape) -> str:
    """Name the symmetry of cells on the square grid as Catagolue does.

    The last digit counts the cells that meet at the centre, or at a mirror line.
    """
    shape = _shape(cells)
    right, bottom = (max((cell[axis] for cell in shape), default=0) for axis in (0, 1))
    across = all((right - x, y) in shape for x, y in shape)
    down = all((x, bottom - y) in shape for x, y in shape)
    diagonal = all((y, x) in shape for x, y in shape)
    antidiagonal = all((bottom - y, right - x) in shape for x, y in shape)
    columns, rows = 1 + right % 2, 1 + bottom % 2
    candidates = (
        (across and diagonal, f"D8_{columns * rows}"),
        (across and down, f"D4_+{columns * rows}"),
        (diagonal and antidiagonal, f"D4_x{columns * rows}"),
        (all((bottom - y, x) in shape for x, y in shape), f"C4_{columns * rows}"),
        (across, f"D2_+{columns}"),
        (down, f"D2_+{rows}"),
        (diagonal or antidiagonal, "D2_x"),
        (all((right - x, bottom - y) in shape for x, y in shape), f"C2_{columns * rows}"),
    )
    return next((name for holds, name in candidates if holds), "C1")


def _check_size(phase_cells: int) -> None:
    if phase_cells > MAX_PHASE_CELLS:
        raise LimitError(f"statistics take at most {MAX_PHASE_CELLS:,} cells in all phases")


def _shape(cells: Set[Cell]) -> Shape:
    return normalized(cells) if cells else frozenset()  # Under B0 a phase may be empty.


def _generations(data: PatternData, last: int) -> Iterator[Shape]:
    simulation = BudgetedSimulation(data.cells, data.rule)
    yield data.cells.to_set()
    for _ in range(last):
        simulation.advance(1)
        yield simulation.cells().to_set()


def _neighbourhoods(live: Shape, before: Shape | None, rule: Rule) -> set[int]:
    """Return the neighbourhoods that occur, leaving out cells for which nothing has changed."""
    grid = rule.grid
    if grid:
        live, before = live | ghosts(live, grid), before and before | ghosts(before, grid)
    if grid and rule.fills_empty_space and before is None:
        centres = frozenset(grid.cells())
    else:
        centres = halo(live ^ (before or frozenset()))
    return {
        sum([weight for (dx, dy), weight in WEIGHTS.items() if (x + dx, y + dy) in live])
        for x, y in centres
        if not grid or (x, y) in grid
    }
