"""The exact generation at which a pattern settled, once it is known what it settled into."""

from sparselife.analysis.budget import BudgetedSimulation, advanced
from sparselife.analysis.objects.ash import Ash
from sparselife.cells import Cells, Motion
from sparselife.parts.periodicity import displacement
from sparselife.rules import Rule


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
