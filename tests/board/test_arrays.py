"""Arrays in and out: the short cut that steps them as they are, and `to_array`."""

import base64
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import sparselife as sl
from tests.board.test_boards import AFTER, BOARD, naive

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
MAP_RULES = [
    "MAP" + base64.b64encode(np.random.default_rng(seed).bytes(64)).decode() for seed in range(4)
]


def noise(rows, columns, seed=0):
    return np.random.default_rng(seed).integers(0, 2, (rows, columns), np.uint8)


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize("rows", [1, 2, 5])
@pytest.mark.parametrize("columns", [1, 2, 3, 61, 62, 63, 64, 65, 127, 128, 129])
def test_rows_that_end_anywhere_in_a_vector(rows, columns, edges):
    board = noise(rows, columns, seed=columns)
    assert sl.next_board(board, edges=edges).tolist() == naive(board.tolist(), edges == "wrap")


@given(
    shape=st.tuples(st.integers(1, 12), st.integers(1, 70)),
    rule=st.just("B3/S23") | st.sampled_from(["B0123/S0123", "B2-a/S12", "B2/S34H"]),
    edges=st.sampled_from(["dead", "wrap", "open"]),
    generations=st.integers(0, 4) | st.integers(23, 26),
    dtype=st.sampled_from([bool, "i1", "u1", ">i2", "i8", "f2", "f4", "f8", object]),
    seed=st.integers(0, 99),
)
def test_the_short_cut_agrees_with_the_counter(shape, rule, edges, generations, dtype, seed):
    options = {"edges": edges, "rule": "B3/S23" if edges == "open" else rule}
    board = noise(*shape, seed).astype(dtype)
    expected = sl.next_board(noise(*shape, seed).tolist(), generations, engine="counter", **options)
    after = sl.next_board(board, generations, **options)
    assert (after.dtype, after.tolist()) == (board.dtype, expected)
    assert board.tolist() == noise(*shape, seed).tolist()


@pytest.mark.parametrize("rule", MAP_RULES, ids=range(len(MAP_RULES)))
def test_rules_with_no_symmetry(rule):
    board = noise(9, 70)
    expected = sl.next_board(board, edges="wrap", rule=rule, engine="counter")
    assert sl.next_board(board, edges="wrap", rule=rule).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("dtype", "value"),
    [("u1", 2), ("i1", -1), ("i8", 256), ("f8", 0.5), ("f8", np.nan), ("f4", -1), (object, None)],
)
@pytest.mark.parametrize(("row", "column"), [(0, 0), (2, 69), (1, 64)])
def test_any_bad_value_is_located(dtype, value, row, column):
    board = noise(3, 70).astype(dtype)
    board[row, column] = value
    for use in (sl.next_board, sl.from_board, lambda board: sl.next_board(board, 99)):
        with pytest.raises(sl.BoardError, match=f"row {row}, column {column}: a cell is 0 or 1"):
            use(board)


@pytest.mark.parametrize(
    "board",
    [
        pd.DataFrame(BOARD),
        pd.DataFrame(BOARD, columns=list("abc")).astype({"a": bool, "b": float}),
        Image.fromarray(np.array(BOARD, bool)),
        memoryview(np.array(BOARD, np.uint8)),
    ],
    ids=["DataFrame", "mixed DataFrame", "image", "memoryview"],
)
def test_whatever_numpy_makes_a_matrix_of(board):
    assert sl.next_board(board).tolist() == list(sl.next_rows(board)) == AFTER
    assert sl.from_board(board) == sl.from_board(BOARD)


def test_a_tensor_gives_lists_like_any_other_rows():
    class Tensor(list):
        def __array__(self, dtype=None, copy=None):
            return np.array(list(self), float)

    assert repr(sl.next_board(Tensor(BOARD))) == repr(AFTER)


def test_lists_of_floats():
    assert repr(sl.next_board(np.array(BOARD, float).tolist())) == repr(AFTER)


@pytest.mark.parametrize("array", [np.zeros((2, 2, 2, 2)), np.zeros(3), np.array([["0", "1"]])])
def test_an_array_that_is_no_board(array):
    with pytest.raises(sl.BoardError, match=r"two dimensions|numbers or bools"):
        sl.next_board(array)


def test_stepping_an_array_needs_no_numba():
    script = """
import sys, numpy, sparselife
assert sparselife.next_board(numpy.ones((3, 3))).sum() == 4 and "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(("rows", "columns"), [(64, 64), (7, 10), (201, 300)])
@pytest.mark.parametrize(("topology", "edges"), [("T", "wrap"), ("P", "dead")])
def test_a_board_fills_a_grid_of_its_own_size(rows, columns, topology, edges):
    board = noise(rows, columns)
    pattern = sl.from_board(board, rule=f"B3/S23:{topology}{columns},{rows}")
    assert np.array_equal(pattern.to_array(), board)
    assert np.array_equal(pattern.advance(9).to_array(), sl.next_board(board, 9, edges=edges))


@given(
    shape=st.tuples(st.integers(1, 19), st.integers(1, 4), st.integers(1, 7) | st.integers(61, 65)),
    rule=st.sampled_from(["B3/S23", "B0123/S0123", "B2-a/S12", MAP_RULES[0]]),
    edges=st.sampled_from(["dead", "wrap", "open"]),
    dtype=st.sampled_from([bool, "u1", "i8", "f4", object]),
    part_bytes=st.sampled_from([1, 700, 1 << 18]),
    data=st.data(),
)
def test_a_stack_is_stepped_as_its_boards_are(
    monkeypatch, shape, rule, edges, dtype, part_bytes, data
):
    monkeypatch.setattr("sparselife.board.arrays.BYTES_PER_PART", part_bytes)
    monkeypatch.setattr("sparselife.board.adapter.CELLS_PER_HANDOVER", 0)
    options = {"edges": edges, "rule": "B3/S23" if edges == "open" else rule}
    count = st.sampled_from([1, 2, 0, 3, 4, 5, 25])
    counts = data.draw(count | st.lists(count, min_size=shape[0], max_size=shape[0]))
    cells = noise(shape[0] * shape[1], shape[2], data.draw(st.integers(0, 99))).reshape(shape)
    expected = [
        sl.next_board(board.tolist(), int(own), engine="counter", **options)
        for board, own in zip(cells, np.broadcast_to(counts, len(cells)), strict=True)
    ]
    stack = cells[:, ::-1].astype(dtype)[:, ::-1]
    after = sl.next_board(stack, counts, **options)
    assert (after.dtype, after.tolist(), stack.tolist()) == (stack.dtype, expected, cells.tolist())


@pytest.mark.parametrize("generations", range(1, 9))
def test_the_margin_for_open_edges_is_wide_enough_for_the_speed_of_light(generations):
    stack = noise(40 * 3, 4).reshape(40, 3, 4)
    options = {"edges": "open", "rule": "B1357/S1357"}
    expected = sl.next_board(stack, generations, engine="counter", **options)
    assert np.array_equal(sl.next_board(stack, generations, **options), expected)


def test_counts_may_be_an_array_and_of_any_size():
    blinkers = np.array([[[0, 0, 0], [1, 1, 1], [0, 0, 0]]] * 2)
    expected = [blinkers[0].tolist(), blinkers[0].T.tolist()]
    for counts in (np.array([2, 3], np.uint8), np.arange(4)[::3], [10**30, 10**30 + 1]):
        assert sl.next_board(blinkers, counts).tolist() == expected
    assert sl.next_board(blinkers, 10**30 + 1).tolist() == [expected[1]] * 2


@pytest.mark.parametrize(
    ("counts", "error", "message"),
    [
        ([1], ValueError, "one for each board"),
        (np.ones((2, 1), int), ValueError, "one for each board"),
        (np.array([1, -1]), ValueError, "0 or more"),
        (np.array([1.0, 2.0]), TypeError, "an integer"),
        (1.5, TypeError, "an integer"),
    ],
)
def test_bad_counts(counts, error, message):
    with pytest.raises(error, match=message):
        sl.next_board(np.zeros((2, 3, 3)), counts)


@pytest.mark.parametrize("generations", [0, 1, 10**9])
def test_a_bad_value_in_a_stack_is_located(generations):
    stack = np.zeros((3000, 9, 9), np.uint8)
    stack[2999, 4, 5] = 2
    with pytest.raises(sl.BoardError, match=r"row 4, column 5: .* not 2, in board 2999 of"):
        sl.next_board(stack, generations)


@pytest.mark.parametrize("shape", [(0, 3, 3), (2, 0, 3)])
def test_empty_stacks(shape):
    assert sl.next_board(np.zeros(shape), 2).shape == shape
    assert sl.neighbour_counts(np.zeros(shape), edges="wrap").shape == shape


def test_a_stack_needs_little_more_memory_than_its_result():
    stack = noise(20_000 * 25, 25).reshape(-1, 25, 25)
    sl.next_board(stack[:1])
    tracemalloc.start()
    sl.next_board(stack, 2, edges="wrap")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.2 * stack.nbytes


def test_to_array():
    glider = sl.named("glider").shift(10**30, -7)
    assert (glider.to_array().tolist(), glider.to_array().dtype) == (GLIDER, np.uint8)
    assert glider.to_array((10**30 + 1, -6, 3, 2), dtype=bool).tolist() == [[0, 1, 0], [1, 1, 0]]
    assert sl.Pattern().to_array().shape == (0, 0)
    assert sl.Pattern(rule="B3/S23:T4,2").to_array().tolist() == [[0] * 4] * 2
    assert sl.named("glider").replace(rule="B3/S23:T0,9").to_array().tolist() == GLIDER
    assert glider.to_array().flags.writeable


def test_an_array_is_refused_before_it_is_made():
    with pytest.raises(sl.LimitError, match="at most 100,000,000 cells"):
        sl.named("gosper-glider-gun").advance(10**9).to_array()
