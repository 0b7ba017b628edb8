"""Chooses between `tiles` and `hashlife` by trying them.

No property of a pattern says whether HashLife will pay, and a soup that is chaotic now is regular
later. Tiles have a steady cost, so they set the pace. HashLife starts slowly and may then win by
any factor, so it is given a stake: a share of the time that tiles would need for the rest of the
run. It keeps the pattern until it has fallen behind their pace by that much. To be tried again,
it must be worth a stake several times as large, which bounds the time lost to all its trials.
"""

from dataclasses import dataclass

from sparselife.cells import Cells
from sparselife.engines import stopwatch
from sparselife.engines.base import Resources
from sparselife.engines.relay import Relay
from sparselife.errors import BudgetError
from sparselife.rules import Rule

STAKE_SHARE = 0.1
SMALLEST_STAKE = 0.003  # seconds, like all times here
STAKE_GROWTH = 4

# Rough costs for a 64×64 block, which serve until there is a measurement.
TILES_PACE = 40e-9
HANDOVER = 10e-6

LONG_RUN = 2.0
"""If tiles are expected to take longer than this, HashLife goes first."""
FIRST_MEASUREMENT = 256
"""The generations after which tiles first report their pace."""


@dataclass
class _Trial:
    stake: float
    blocks: int
    """The pattern's size when the pace was set."""
    seconds: float = 0.0
    generations: int = 0


class Race(Relay):
    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        super().__init__(cells, rule, resources)
        self._pace = 0.0  # the seconds that tiles take for a generation
        self._trial: _Trial | None = None  # while HashLife has the pattern
        self._least_stake = SMALLEST_STAKE
        self._lap = FIRST_MEASUREMENT
        self._has_started = False
        self._too_large_for: str | None = None

    def step(self, limit: int) -> int:
        if not self._has_started:
            self._start(limit)
        try:
            return (
                self._step_hashlife(self._trial, limit) if self._trial else self._step_tiles(limit)
            )
        except BudgetError:
            if self._too_large_for:
                raise
            self._too_large_for = "hashlife" if self._trial else "tiles"
            self._trial = None if self._trial else _Trial(stake=0, blocks=1)
            return 0

    def _start(self, limit: int) -> None:
        self._has_started = True
        tree = self.cells().packed.tree
        self._pace = TILES_PACE * tree.block_count
        self._least_stake += STAKE_GROWTH * HANDOVER * tree.block_count
        is_repetitive = tree.block_count > 4 * tree.node_count + 1000
        if is_repetitive or self._pace * limit > LONG_RUN:
            self._trial = _Trial(STAKE_SHARE * self._pace * limit, tree.block_count)

    def _step_tiles(self, limit: int) -> int:
        tiles = self._use("tiles")
        began = stopwatch.now()
        gained = tiles.step(min(limit, self._lap))
        self._lap = min(4 * self._lap, limit + self._lap)
        if gained > 1:
            self._pace = (stopwatch.now() - began) / gained
            stake = STAKE_SHARE * self._pace * (limit - gained)
            if stake > self._least_stake and not self._too_large_for:
                self._trial = _Trial(stake, self._release().packed.tree.block_count)
        return gained

    def _step_hashlife(self, trial: _Trial, limit: int) -> int:
        began = stopwatch.now()
        gained = self._use("hashlife").step(limit)
        trial.seconds += stopwatch.now() - began
        trial.generations += gained
        if gained < limit and self._is_lost(trial, limit) and not self._too_large_for:
            self._review(trial, limit)
        return gained

    def _is_lost(self, trial: _Trial, limit: int) -> bool:
        under_way = min(trial.generations, limit)  # a jump is at most as long as the run before it
        lag = trial.seconds - self._pace * (trial.generations + under_way)
        return lag > trial.stake + HANDOVER * trial.blocks

    def _review(self, trial: _Trial, limit: int) -> None:
        """Before going back to tiles, allow for how much the pattern has grown since they ran."""
        blocks = self.cells().packed.tree.block_count
        if blocks > 1.25 * trial.blocks:
            self._pace *= blocks / max(trial.blocks, 1)
            trial.blocks = blocks
            trial.stake = max(trial.stake, STAKE_SHARE * self._pace * limit)
        if self._is_lost(trial, limit):
            self._least_stake = STAKE_GROWTH * (trial.stake + HANDOVER * blocks)
            self._trial = None
