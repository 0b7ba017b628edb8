"""`statistics`: the figures of a LifeWiki infobox, for a still life, oscillator or spaceship."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass
from itertools import islice, pairwise

from sparselife.analysis.analyze import analyze
from sparselife.analysis.budget import BudgetedSimulation
from sparselife.analysis.display import Pictured
from sparselife.analysis.rule_ranges import MAX_CELLS_SEEN, RuleRange, new_neighbourhoods, range_of
from sparselife.analysis.settle import DEFAULT_GENERATIONS
from sparselife.cells import Bounds, Cell, ListedCells, Motion
from sparselife.errors import ArgumentError, LimitError
from sparselife.parts import walls
from sparselife.parts.edges import unfolding
from sparselife.parts.periods import generations_of
from sparselife.parts.shapes import Shape, bounds_of, halo, normalized
from sparselife.pattern import Pattern, to_data
from sparselife.pattern_data import PatternData
from sparselife.rules import Rule
from sparselife.rules.symmetry import symmetries


@dataclass(frozen=True, kw_only=True)
class Statistics(Pictured):
    """The figures of a periodic pattern. Those about the rotor are None for a spaceship.

    `mod` and `symmetry` compare shapes, so they are None if a joined edge cuts those in pieces.
    """

    period: int
    displacement: tuple[int, int]
    mod: int | None
    """The first generation at which it is a shifted, turned or reflected copy of itself."""
    heat: float
    """The mean number of cells that change in a generation."""
    min_population: int
    max_population: int
    bounds: Bounds
    """The rectangle that holds all the phases of one period."""
    symmetry: str | None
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
        return self._figure() + notebook.facts("Statistics", motion | describe(self))


def describe(found: Statistics) -> dict[str, str]:
    """Put the figures that an analysis does not give into words, by label."""
    populations = dict.fromkeys(f"{n:,}" for n in (found.min_population, found.max_population))
    rows = {
        "mod": found.mod and f"{found.mod:,}",
        "population": " to ".join(populations),
        "bounds": f"{found.bounds.width:,} x {found.bounds.height:,}",
        "symmetry": found.symmetry,
        "heat": f"{found.heat:,.2f}",
    }
    if found.rotor:
        rows["rotor, stator"] = f"{found.rotor:,}, {found.stator:,}"
        rows["volatility"] = f"{found.volatility:.2f}, strictly {found.strict_volatility:.2f}"
    ranges = {"rules": found.rule_range, "isotropic rules": found.isotropic_rule_range}
    rows |= {label: " to ".join(rules) for label, rules in ranges.items() if rules}
    return {label: value for label, value in rows.items() if value}


def statistics(pattern: Pattern) -> Statistics:
    """Measure a still life, oscillator or spaceship. Any other pattern is an error."""
    data = to_data(pattern)
    _check_size(data.for_live_cells("statistics").cells.population)
    found = analyze(pattern, max_generations=DEFAULT_GENERATIONS)
    if found.lifespan == 0 and found.period and found.displacement:
        return measure(data, Motion(found.period, *found.displacement))._about(data)
    raise ArgumentError(
        "statistics are for a still life, oscillator or spaceship, and this pattern was not seen "
        "to repeat: analyze tells what it becomes"
    )


def measure(data: PatternData, motion: Motion) -> Statistics:
    """Measure a pattern whose least period and shift are known."""
    rule, period = data.rule.for_live_cells("statistics"), motion.period
    _check_size(period * max(1, data.live.population))
    first, data = data.live.to_set(), walls.for_run(data, period, BudgetedSimulation)
    images = {_shape(set(turn.apply(first))) for turn in symmetries(rule)}
    neighbourhoods = new_neighbourhoods(first, None, rule)
    # Bit t of a cell's history says whether at generation t it differs from how it began.
    histories: defaultdict[Cell, int] = defaultdict(int)
    populations, boxes, changes, mod = [], [], 0, period
    is_cut = False
    phases = islice(generations_of(BudgetedSimulation(data.cells, data.rule)), period + 1)
    for generation, (before, after) in enumerate(pairwise(phases), 1):
        is_cut = is_cut or (generation <= mod and _lies_across_edge(before, rule))
        populations.append(len(before))
        boxes += [bounds_of(before)] if before else []
        changed = before ^ after
        changes += len(changed)
        if not motion.moves:
            from_now_on = (1 << period) - (1 << generation)
            for cell in changed:
                histories[cell] ^= from_now_on
        neighbourhoods |= new_neighbourhoods(after, before, rule)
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
        mod=None if is_cut else mod,
        heat=changes / period,
        min_population=min(populations),
        max_population=max(populations),
        bounds=Bounds.union(*boxes),
        symmetry=None if _lies_across_edge(first, rule) else symmetry_name(first),
        rotor=None if motion.moves else rotor,
        stator=None if motion.moves else stator,
        volatility=None if motion.moves else rotor / (rotor + stator),
        strict_volatility=None if motion.moves else strict / (rotor + stator),
        rule_range=None if data.walls else range_of(neighbourhoods, rule, isotropic=False),
        isotropic_rule_range=None if data.walls else range_of(neighbourhoods, rule, isotropic=True),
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


def _lies_across_edge(cells: Shape, rule: Rule) -> bool:
    """Say whether a cell has neighbours on both sides of a joined edge."""
    plain = ListedCells(cells)
    unfolded = unfolding(plain, rule, 2) if rule.grid else None
    return bool(unfolded and halo(halo(unfolded.images(plain))) & cells)


def _check_size(phase_cells: int) -> None:
    if phase_cells > MAX_CELLS_SEEN:
        raise LimitError(f"statistics take at most {MAX_CELLS_SEEN:,} cells in all phases")


def _shape(cells: Set[Cell]) -> Shape:
    return normalized(cells) if cells else frozenset()  # Under B0 a phase may be empty.
