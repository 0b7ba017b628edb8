"""Makes jumps in two streams, and decides when to, by trying them.

Streams make opposed spaceships many times cheaper, and all else twice as dear. So a costly plain
jump is followed by two jumps of the same length in streams. The first sorts the pattern, and the
second must cost clearly less than the plain one did. Cost is counted in new entries and not in
seconds, so that a busy machine makes the same choices as a quiet one.
"""

import numpy as np

from sparselife.engines.hashlife.arena import Arena, Square
from sparselife.engines.hashlife.layout import UNFINISHED
from sparselife.engines.hashlife.streamlife.layout import PairFrame, StreamStore
from sparselife.jit import loader
from sparselife.jit.structs import pointer
from sparselife.rules import Rule

KERNELS = "sparselife.engines.hashlife.streamlife.kernels"

LEAST_GAP = 6 + 6 + 4 + 1
"""Streams whose lanes are this far apart never meet. `lanes` has the proof."""

LEAST_COST = 200_000
"""Streams are not tried after a plain jump that cost less."""
COST_GROWTH = 4
"""After a loss, jumps must grow this many times as costly, which bounds the waste of all trials."""
LEAST_JUMPS_LEFT = 12
LEAST_SEPARATED = 0.02
"""Where streams win, at least this share of their pairs can be run apart."""
COMPILE_COST = 16_000_000
"""Compiling the kernels of the streams takes about as long as adding this many entries."""


class StreamRunner:
    """Keeps the split of the pattern from one jump to the next.

    Every jump also returns the whole pattern, so the runner can be dropped at any moment.
    """

    def __init__(self, arena: Arena) -> None:
        self._arena, self._kernels = arena, loader.kernels(KERNELS)
        self._rule_code = loader.rule_code(
            "sparselife.engines.hashlife.streamlife.simd", arena.logic
        )
        self.store = StreamStore(
            compare_drift=self._rule_code.address("compare_drift"), least_gap=LEAST_GAP
        )
        self._frames = np.zeros(0, PairFrame)
        self._streams: list[Square] = []
        self._collections = arena.collections

    def jump(self, whole: Square, level: int) -> int:
        """Return the result of the whole pattern when padded to that level, or UNFINISHED."""
        arena, store = self._arena, self.store
        if not self._streams or self._collections != arena.collections:
            # Collection has kept only the whole pattern. The jump will sort it again.
            self._streams, self._collections = [whole, Square(0, whole.level)], arena.collections
        if level >= len(self._frames):
            self._frames = np.zeros(2 * level, PairFrame)
        store.frames = pointer(self._frames)
        store.pairs = store.lanes = pointer(arena.entries)
        store.roots[0], store.roots[1] = (arena.padded(stream, level) for stream in self._streams)
        result = self._kernels.jump(arena.store, store, level)
        if result != UNFINISHED:
            self._streams = [arena.trimmed(Square(store.roots[i], level - 1)) for i in (0, 1)]
        return result


class StreamTrial:
    def __init__(self, arena: Arena, rule: Rule) -> None:
        self._arena, self._rule = arena, rule
        self.runner: StreamRunner | None = None
        """This makes the next jump, or is None if that is to be a plain one."""
        self._plain_cost, self._plain_length = 0, 1  # of the last plain jump
        self._least_cost = LEAST_COST
        self._began: int | None = None  # `arena.created` when the present measurement began
        self._gained = 0  # the generations in streams
        self._longest_jump: int | None = None
        self._collections = 0  # `arena.collections` when the jump under way began

    def review(self, length: int, left: int) -> int:
        """Choose how to go on with a jump of up to `length`, and return the length to take."""
        if not self.runner and self._is_due(left):
            self.runner = StreamRunner(self._arena)
            self._began, self._gained = self._arena.created, 0
            self._longest_jump = self._plain_length
        if self.runner:
            taken = min(length, self._longest_jump or length)
            # Each collection drops the pairs, so a jump that needs several may never finish.
            is_too_long = self._arena.collections > self._collections + 1
            if self._is_lost(self.runner, taken) or (is_too_long and taken <= self._plain_length):
                self.end()
            elif is_too_long:
                self._longest_jump, self._collections = taken // 2, self._arena.collections - 1
        return min(length, self._longest_jump or length)

    def record(self, length: int) -> None:
        """Take note of a finished jump."""
        created, collections = self._arena.created, self._arena.collections
        if not self.runner:
            if self._began is not None:  # the first jump meets everything anew, so it says little
                self._plain_cost, self._plain_length = created - self._began, length
            self._began = created
            if length == self._longest_jump:
                self._longest_jump = 2 * length
        elif self._has_won:
            self._gained += length
            if length == self._longest_jump and collections == self._collections:
                self._longest_jump = 2 * length
        else:
            if self._gained < self._plain_length:
                self._began = created  # sorting is paid for only once
            self._gained += length
            self._longest_jump = None if self._has_won else self._longest_jump
        self._collections = collections

    def end(self) -> None:
        """Go back to plain jumps."""
        # If the streams had won, these start short, so that a mistake is soon put right.
        self._longest_jump = self._plain_length if self._has_won else None
        self._least_cost = max(COST_GROWTH * self._plain_cost, self._least_cost)
        self.runner, self._began, self._plain_cost = None, self._arena.created, 0

    @property
    def _has_won(self) -> bool:
        return self._gained >= 2 * self._plain_length

    def _is_due(self, left: int) -> bool:
        if not self._rule.has_two_states:  # The proof that streams stay apart knows no states.
            return False
        if self._plain_cost < self._least_cost or left < LEAST_JUMPS_LEFT * self._plain_length:
            return False
        # A first use has waited for one compiler already, so it waits again only on a long run.
        # HashLife often speeds up, so only a run that has been slow so far is trusted to stay so.
        is_long = self._arena.created > COMPILE_COST // 4
        is_long &= self._plain_cost * left > COMPILE_COST * self._plain_length
        if is_long or not loader.compiled_here or loader.is_cached(KERNELS):
            return True
        self._plain_cost = 0  # ask again after the next jump
        return False

    def _is_lost(self, streams: StreamRunner, length: int) -> bool:
        cost, plain_length = self._arena.created - (self._began or 0), self._plain_length
        are_apart = streams.store.separated >= LEAST_SEPARATED * streams.store.solved
        if self._gained < plain_length:
            return cost > (3 * self._plain_cost if are_apart else self._plain_cost // 4)
        if not self._has_won:
            return cost > self._plain_cost * 3 // 4 or not are_apart
        # Having won, the streams may cost twice what plain jumps did, as the pattern may grow.
        generations = self._gained - plain_length + length
        return cost * plain_length > 2 * self._plain_cost * generations
