"""The staggered vector code at each width, against `counter`."""

import ctypes

import llvmlite.binding as llvm
import numpy as np
import pytest

import sparselife as sl
from sparselife.jit import staggered, target, ternary, vectors
from sparselife.jit.circuit import circuit_for
from sparselife.jit.vectors import POINTER, Function, vector_type
from sparselife.rules import parse_rule

SIDE = staggered.TILE_SIDE


def middle_tile(circuit):
    """middle(rows of four tiles, scratch for them as stored, rows of the result)"""
    function = Function("middle", POINTER, POINTER, POINTER)
    rows, scratch, result = function.arguments
    four = [function.at(scratch, staggered.TILE_BYTES * tile) for tile in range(4)]
    for tile, address in enumerate(four):
        given = function.load(vector_type(32, 32), rows, 128 * tile)
        staggered.store(function, staggered.from_rows(given), address)
    window = staggered.window(function, *four)
    window = staggered.step(circuit, staggered.step(circuit, window))
    function.store(staggered.to_rows(staggered.sides(window)), result)
    return function.finish()


@pytest.mark.parametrize("bits", [128, 256, 512])
@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B3/S2-i34q"])
def test_a_window_gives_the_tile_between_four(monkeypatch, bits, rule):
    if bits > vectors.vector_bits():
        pytest.skip(f"needs {bits}-bit vectors")
    monkeypatch.setattr(vectors, "vector_bits", lambda: bits)
    module = middle_tile(ternary.fastest(parse_rule(rule).table))
    code = target.LoadedCode(target.object_code(llvm.parse_assembly(str(module))))
    board = np.random.default_rng(bits).integers(0, 2, (2 * SIDE, 2 * SIDE))
    weights = 1 << np.arange(SIDE)
    arrays = rows, _, result = np.zeros((3, 4, 32), np.uint32)
    rows[:, :SIDE] = board.reshape(2, SIDE, 2, SIDE).swapaxes(1, 2).reshape(4, SIDE, SIDE) @ weights

    middle = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 3)(code.address("middle"))
    middle(*(array.ctypes.data for array in arrays))

    later = sl.from_board(board, rule=rule).advance(2, engine="counter")
    expected = np.array(sl.to_board(later, SIDE, SIDE, origin=(SIDE // 2, SIDE // 2))) @ weights
    assert result[0].tolist() == [*expected, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("rule", "fits"),
    [("B3/S23", True), ("B2/S", True), ("B3678/S34678", True), ("B36/S23", False)],
)
def test_rules_that_fit_in_nine_gates(monkeypatch, rule, fits):
    monkeypatch.setattr(vectors, "vector_bits", lambda: 512)
    circuit = circuit_for(parse_rule(rule).table)
    fastest = ternary.fastest(parse_rule(rule).table)
    assert (fastest != circuit) == fits
    assert bool(fastest.pair) == (rule == "B3/S23")
    assert fastest.truth_table() == circuit.truth_table()
