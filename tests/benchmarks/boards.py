"""One `next_board` call on an array, beside NumPy: `python -m tests.benchmarks.boards`."""

import timeit
from functools import partial

import numpy as np

import sparselife as sl
from tests.benchmarks.report import heading, row, times

SIDES = (20, 50, 100, 200, 300, 500, 1000, 2000, 4096)
TYPES = ("uint8", "int64", "float64")


def four_rolls(board):
    """The leanest usual step in NumPy: sum three rows, and then three columns of those sums."""
    rows = board + np.roll(board, 1, 0) + np.roll(board, -1, 0)
    nine = rows + np.roll(rows, 1, 1) + np.roll(rows, -1, 1)
    return ((nine == 3) | ((nine == 4) & (board == 1))).astype(board.dtype)


def microseconds(side, dtype):
    """Return the best time of our call and of NumPy's, which take turns."""
    board = np.random.default_rng(0).integers(0, 2, (side, side)).astype(dtype)
    steps = partial(sl.next_board, board, edges="wrap"), partial(four_rolls, board)
    assert np.array_equal(*(step() for step in steps))
    calls = max(1, 2_000_000 // (side * side + 10_000))
    rounds = [[timeit.timeit(step, number=calls) for step in steps] for _ in range(9)]
    return [1e6 * min(seconds) / calls for seconds in zip(*rounds, strict=True)]


def main():
    ratios = (f"NumPy ÷ ours, {dtype}" for dtype in TYPES)
    heading("One generation of an array", "Board", "Ours, uint8, µs", "NumPy, µs", *ratios)
    for side in SIDES:
        pairs = [microseconds(side, dtype) for dtype in TYPES]
        gains = (times(theirs / ours) for ours, theirs in pairs)
        row(f"{side}²", *(f"{value:,.0f}" for value in pairs[0]), *gains)


if __name__ == "__main__":
    main()
