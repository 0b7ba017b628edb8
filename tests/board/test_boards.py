"""The three ways to step a fixed board, against a naive count."""

import copy
import tracemalloc
from itertools import count, islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl


def naive(board, wrap=False, birth=(3,), survival=(2, 3)):
    rows, columns = len(board), len(board[0])

    def at(row, column):
        if wrap:
            return board[row % rows][column % columns]
        return board[row][column] if 0 <= row < rows and 0 <= column < columns else 0

    def lives(row, column):
        around = sum(at(row + i, column + j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)
        return int(around in (survival if board[row][column] else birth))

    return [[lives(row, column) for column in range(columns)] for row in range(rows)]


def in_place(board, **options):
    board = copy.deepcopy(board)
    assert sl.game_of_life(board, **options) is None
    return board


def streamed(board, **options):
    return list(sl.next_rows(iter(board), **options))


every_way = pytest.mark.parametrize("step", [sl.next_board, in_place, streamed])
boards = st.integers(1, 9).flatmap(
    lambda width: st.lists(
        st.lists(st.integers(0, 1), min_size=width, max_size=width), min_size=1, max_size=9
    )
)
BOARD = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]
AFTER = [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]


@every_way
@pytest.mark.parametrize(
    ("board", "expected"),
    [
        (BOARD, AFTER),
        ([[1, 1], [1, 0]], [[1, 1], [1, 1]]),
        ([], []),
        ([[]], [[]]),
        ([[], []], [[], []]),
        ([[1, 1, 1, 1]], [[0, 1, 1, 0]]),
        ([[1], [1], [1]], [[0], [1], [0]]),
        ([[True, True], [np.True_, np.int8(0)]], [[1, 1], [1, 1]]),
    ],
)
def test_examples(step, board, expected):
    assert step(board) == expected


@every_way
def test_all_512_neighbourhoods(step):
    for cells in product((0, 1), repeat=9):
        board = [list(cells[start : start + 3]) for start in (0, 3, 6)]
        assert step(board) == naive(board)


@every_way
@given(board=boards, birth=st.sets(st.integers(0, 8)), survival=st.sets(st.integers(0, 8)))
def test_random_boards_and_rules(step, board, birth, survival):
    rule = f"B{''.join(map(str, birth))}/S{''.join(map(str, survival))}"
    assert step(board) == naive(board)
    assert step(board, rule=rule) == naive(board, birth=birth, survival=survival)


@every_way
def test_a_rule_with_a_direction(step):
    alive_if_nw_and_not_ne = (
        "MAP" + "A" * 42 + "D" + "/" * 10 + "w" + "A" * 10 + "/" * 10 + "8" + "A" * 11
    )
    assert step([[1, 0, 0], [0, 0, 0]], rule=alive_if_nw_and_not_ne) == [[0, 0, 0], [0, 1, 0]]


@given(board=boards, generations=st.integers(0, 6))
def test_edges(board, generations):
    margin, width = generations, len(board[0])
    blank = [[0] * (width + 2 * margin)] * margin
    dead, wrapped = board, board
    padded = [*blank, *([0] * margin + row + [0] * margin for row in board), *blank]
    for _ in range(generations):
        dead, wrapped, padded = naive(dead), naive(wrapped, wrap=True), naive(padded)
    window = [row[margin : margin + width] for row in padded[margin : margin + len(board)]]
    assert sl.next_board(board, generations) == dead
    assert sl.next_board(board, generations, edges="wrap") == wrapped
    assert sl.next_board(board, generations, edges="open") == window
    assert sl.to_board(sl.from_board(board).advance(generations), len(board), width) == window


@every_way
@pytest.mark.parametrize(
    ("board", "row", "column"),
    [
        ([[1, 1], [1]], 1, 1),
        ([[1], [1], [1, 0]], 2, 1),
        ([[1, 1], [1, 2]], 1, 1),
        ([[1, -1], [1, 1]], 0, 1),
        ([[1, 1], ["1", 0]], 1, 0),
        ([[1, None]], 0, 1),
        ([[0.5, 1]], 0, 0),
        ([[1, 1], 7], 1, None),
        ([1, 0], 0, None),
        (["10"], 0, None),
    ],
)
def test_bad_boards_are_located(step, board, row, column):
    with pytest.raises(sl.BoardError, match=f"row {row}") as caught:
        step(board)
    assert (caught.value.row, caught.value.column) == (row, column)


shared = [True, 1, 0]


@pytest.mark.parametrize(
    "board",
    [
        [[1, 1], [1, 2]],
        [[1, 1], [1]],
        [[1, 1], (1, 0)],
        ((1, 1), (1, 0)),
        [[0] * 3] * 3,
        [shared, [False, 1, 1], shared],
        np.broadcast_to(np.array([1, 0, 1]), (3, 3)),
        np.lib.stride_tricks.sliding_window_view(np.array([1, 0, 1, 1]), 2, writeable=True),
        np.ones((2, 2)),
    ],
)
def test_a_refused_board_is_untouched(board):
    before = repr(board)
    with pytest.raises(sl.BoardError):
        sl.game_of_life(board)
    assert repr(board) == before


def test_a_repeated_row_is_fine_for_the_adapter():
    assert sl.next_board([[1] * 3] * 3) == [[1, 0, 1], [0, 0, 0], [1, 0, 1]]


def test_in_place_needs_no_space_that_grows():
    def peak(rows, columns):
        board = [[(x * y) % 3 % 2 for x in range(columns)] for y in range(rows)]
        tracemalloc.start()
        sl.game_of_life(board)
        _, size = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return size

    small = peak(3, 3)
    assert max(peak(3, 5000), peak(5000, 3)) < small + 1000


def test_a_stream_is_read_one_row_ahead_and_may_reuse_its_buffer():
    read = []

    def endless():
        buffer = []
        for y in count():
            read.append(y)
            buffer[:] = BOARD[y] if y < len(BOARD) else [0, 0, 0]
            yield buffer

    assert list(islice(sl.next_rows(endless()), 4)) == AFTER
    assert len(read) == 5


@pytest.mark.parametrize("dtype", [bool, "i1", "u1", ">i2", "i8", "u8"])
@pytest.mark.parametrize(
    "layout", [np.array, np.asfortranarray, lambda a: np.repeat(a[::-1], 2, axis=1)[::-1, ::2]]
)
def test_arrays(dtype, layout):
    board = layout(np.array(BOARD, dtype))
    after = sl.next_board(board)
    assert (after.dtype, after.tolist(), board.tolist()) == (board.dtype, AFTER, BOARD)
    assert streamed(board) == AFTER
    sl.game_of_life(board)
    assert board.tolist() == AFTER


def test_a_bool_array_that_stores_true_as_255():
    board = (np.array(BOARD, np.uint8) * 255).view(bool)
    assert sl.next_board(board).tolist() == AFTER
    sl.game_of_life(board)
    assert board.tolist() == AFTER


@pytest.mark.parametrize("shape", [(0,), (0, 3), (3, 0)])
def test_empty_arrays(shape):
    assert sl.next_board(np.zeros(shape, int)).shape == shape


def test_a_bad_value_in_an_array_is_located():
    with pytest.raises(sl.BoardError, match="row 1, column 2"):
        sl.next_board(np.array([[0, 1, 0], [1, 1, 7]]))


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_a_large_board(edges):
    board = np.random.default_rng(1).integers(0, 2, (131, 333)).tolist()
    assert sl.next_board(board, edges=edges) == naive(board, wrap=edges == "wrap")


def test_the_halves_of_the_adapter_take_an_origin():
    pattern = sl.from_board([[0, 1], [1, 1]], origin=(-5, 10))
    assert pattern.cells == {(-4, 10), (-5, 11), (-4, 11)}
    assert sl.to_board(pattern, 1, 3, origin=(-5, 10)) == [[0, 1, 0]]


def test_a_board_is_placed_on_a_grid_by_its_size_alone():
    top_row = [[1, 1, 1, 0, 0, 0], *[[0] * 6] * 5]
    assert not sl.from_board(top_row, rule="B3/S23:P6,6").advance(2)
    assert set(sl.from_board([[1, 0, 0]], rule="B3/S23:T9,9")) == {(-1, 0)}
    with pytest.raises(sl.RuleError, match="outside the grid"):
        sl.from_board(BOARD, origin=(0, 0), rule="B3/S23:T3,4")
    with pytest.raises(sl.RuleError, match="outside the grid"):
        sl.from_board(BOARD, rule="B3/S23:T2,2")


@given(board=boards, grid=st.sampled_from(["", ":T9,9", ":P20,11", ":T0,9", ":K9*,10"]))
def test_to_board_is_the_inverse(board, grid):
    pattern = sl.from_board(board, rule=f"B3/S23{grid}")
    assert sl.to_board(pattern, len(board), len(board[0])) == board
    assert sl.to_board(pattern) == pattern.to_array().tolist()


def test_a_full_torus_comes_back_whole():
    full = [[1] * 6] * 6
    torus = sl.from_board(full, rule="B3/S23:T6,6")
    assert sl.to_board(torus) == sl.to_board(torus, 6, 6) == full
    for half_a_window in ({"rows": 6}, {"origin": (0, 0)}):
        with pytest.raises(ValueError, match="both rows and columns"):
            sl.to_board(torus, **half_a_window)


@given(board=boards, edges=st.sampled_from(["dead", "wrap", "open"]))
def test_neighbour_counts(board, edges):
    counts = sl.neighbour_counts(board, edges=edges)
    for n in range(9):
        has_n = naive(board, edges == "wrap", birth=[n], survival=[n])
        assert [[int(count == n) for count in row] for row in counts] == has_n
    stack = sl.neighbour_counts(np.array([board, board], bool), edges=edges)
    assert (stack.dtype, stack.tolist()) == (np.uint8, [counts, counts])
    assert sl.neighbour_counts(np.array(board, float), edges=edges).tolist() == counts


def test_neighbour_counts_of_large_lists_are_lists():
    assert sl.neighbour_counts([[1] * 200] * 200, edges="wrap") == [[8] * 200] * 200


@pytest.mark.parametrize(
    ("engine", "edges"), [("hashlife", "dead"), ("tiles", "wrap"), ("dense", "open")]
)
def test_an_engine_is_refused_in_the_terms_of_a_board(engine, edges):
    with pytest.raises(ValueError, match=f"^the {engine} engine can't step a board with [^:/]*:"):
        sl.next_board(BOARD, engine=engine, edges=edges)


def test_bad_options():
    with pytest.raises(sl.SparseLifeError, match="dead, wrap or open"):
        sl.next_board(BOARD, edges="mirror")
    with pytest.raises(sl.RuleError, match="has a grid"):
        sl.next_rows(BOARD, rule="B3/S23:T3,4")
    with pytest.raises(sl.RuleError, match="B0"):
        sl.next_board(BOARD, edges="open", rule="B0/S")
    with pytest.raises(sl.LimitError):
        sl.to_board(sl.Pattern(), 10**5, 10**5)
