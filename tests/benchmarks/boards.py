"""`next_board` on an array and on a stack, beside NumPy: `python -m tests.benchmarks.boards`."""

import timeit
from functools import partial

import numpy as np

import sparselife as sl
from tests.benchmarks.report import heading, row, times

SIDES = (20, 50, 100, 200, 300, 500, 1000, 2000, 4096)
TYPES = ("uint8", "int64", "float64")


def four_rolls(board):
    """The leanest usual step in NumPy: sum three rows, and then three columns of those sums."""
    rows = board + np.roll(board, 1, -2) + np.roll(board, -1, -2)
    nine = rows + np.roll(rows, 1, -1) + np.roll(rows, -1, -1)
    return ((nine == 3) | ((nine == 4) & (board == 1))).astype(board.dtype)


def microseconds(side, dtype):
    """Return the best time of our call and of NumPy's, which take turns."""
    board = np.random.default_rng(0).integers(0, 2, (side, side)).astype(dtype)
    steps = partial(sl.next_board, board, edges="wrap"), partial(four_rolls, board)
    assert np.array_equal(*(step() for step in steps))
    calls = max(1, 2_000_000 // (side * side + 10_000))
    rounds = [[timeit.timeit(step, number=calls) for step in steps] for _ in range(9)]
    return [1e6 * min(seconds) / calls for seconds in zip(*rounds, strict=True)]


def stack_seconds(stack, generations):
    """Return the best time of our call and of NumPy's on the whole stack, which take turns."""

    def batched():
        boards = stack
        for _ in range(generations):
            boards = four_rolls(boards)
        return boards

    steps = partial(sl.next_board, stack, generations, edges="wrap"), batched
    assert np.array_equal(*(step() for step in steps))
    rounds = [[timeit.timeit(step, number=1) for step in steps] for _ in range(3)]
    return map(min, zip(*rounds, strict=True))


def stacks():
    heading(
        "A stack of 100,000 tori of 25×25", "Generations", "Ours, s", "NumPy, s", "NumPy ÷ ours"
    )
    stack = np.random.default_rng(0).integers(0, 2, (100_000, 25, 25), np.uint8)
    for generations in range(1, 6):
        ours, theirs = stack_seconds(stack, generations)
        row(str(generations), f"{ours:.3f}", f"{theirs:.3f}", times(theirs / ours))


def main():
    ratios = (f"NumPy ÷ ours, {dtype}" for dtype in TYPES)
    heading("One generation of an array", "Board", "Ours, uint8, µs", "NumPy, µs", *ratios)
    for side in SIDES:
        pairs = [microseconds(side, dtype) for dtype in TYPES]
        gains = (times(theirs / ours) for ours, theirs in pairs)
        row(f"{side}²", *(f"{value:,.0f}" for value in pairs[0]), *gains)
    stacks()


if __name__ == "__main__":
    main()
