"""Vector code for the `Logic` of any rule, on planes with a row of cells in each lane.

Like a circuit, it has two stages, so that the work on one row serves the rows above and below.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any

from llvmlite import ir

from sparselife.cells.base import among
from sparselife.engines.planes import Choosing, Counting, Logic, StateSet, Walking
from sparselife.jit import ternary
from sparselife.jit.circuit import Planes
from sparselife.jit.vectors import INTEGER, POINTER, Function, Value, vector_type

_BYTE, _ENTRY = ir.IntType(8), ir.IntType(32)


class Gates(ABC):
    def __init__(self, logic: Logic) -> None:
        self.logic = logic

    @abstractmethod
    def across(self, west: Planes, own: Planes, east: Planes) -> Planes:
        """Turn the seen planes of a row, and of the cells beside it, into what `decide` needs."""

    @abstractmethod
    def decide(self, rows: Sequence[Planes], own: Sequence[Planes]) -> list[Planes]:
        """Return all planes of the middle rows, which are one or two, a generation later.

        `rows` come from `across`, and `own` has all planes of each middle row.
        """


def gates_for(logic: Logic, function: Function) -> Gates:
    """Return the gates that step a logic within a function."""
    if isinstance(logic.step, Counting):
        return _CountingGates(logic, logic.step)
    if isinstance(logic.step, Choosing):
        return _ChoosingGates(logic, logic.step)
    return _WalkingGates(logic, logic.step, function)


def in_states(states: Sequence[int], bits: Sequence[Value]) -> Value:
    """Return the cells that are in any of these states, given the planes of the state's bits."""
    cells: Value = among(states, bits, bits[0].like(-1))
    return cells


class _CountingGates(Gates):
    def __init__(self, logic: Logic, step: Counting) -> None:
        super().__init__(logic)
        self._step, self._circuit = step, ternary.fastest(step.table)

    def across(self, west: Planes, own: Planes, east: Planes) -> Planes:
        """The first three results are the walls that the rows below, beside and above touch."""
        counted = self._circuit.across(west[0], own[0], east[0])
        if not (places := self._step.wall_places):
            return counted
        walls = {-1: west[1], 0: own[1], 1: east[1]}
        near = (reduce(or_, (walls[dx] for dx, dy in places if dy == row)) for row in (-1, 0, 1))
        return *near, *counted

    def decide(self, rows: Sequence[Planes], own: Sequence[Planes]) -> list[Planes]:
        has_walls = bool(self._step.wall_places)
        counted = [row[3:] if has_walls else row for row in rows]
        circuit, result = self._circuit, []
        verdicts = circuit.decide_pair(*counted) if len(own) == 2 else [circuit.decide(*counted)]
        for top, (verdict, planes) in enumerate(zip(verdicts, own, strict=True)):
            if has_walls:
                verdict &= ~(planes[0] & reduce(or_, (rows[top + i][i] for i in range(3))))
            result.append(
                tuple(self._next(states, planes, verdict) for states in self.logic.planes)
            )
        return result

    def _next(self, states: StateSet, planes: Planes, verdict: Value) -> Value:
        """Return the cells that are about to be in any of these states."""
        ends_in = [(dead in states, live in states) for dead, live in self._step.after]
        if_dead = tuple(state for state, (dead, _) in enumerate(ends_in) if dead)
        differs = tuple(state for state, (dead, live) in enumerate(ends_in) if dead != live)
        return self._held(if_dead, planes) ^ verdict & self._held(differs, planes)

    def _held(self, states: StateSet, planes: Planes) -> Value:
        if states in self.logic.planes:
            stored: Value = planes[self.logic.planes.index(states)]
            return stored
        return in_states(states, [planes[plane] for plane in self.logic.bits])


class _ChoosingGates(Gates):
    def __init__(self, logic: Logic, step: Choosing) -> None:
        super().__init__(logic)
        self._step = step
        self._tests = sorted(
            {
                (step.places[depth][0], states)
                for depth, results in step.choices
                for states in _by_result(results)[1].values()
            }
        )
        """Each is the dx of a neighbour, and the states that some choice asks about there."""

    def across(self, west: Planes, own: Planes, east: Planes) -> Planes:
        return tuple(in_states(states, (west, own, east)[dx + 1]) for dx, states in self._tests)

    def decide(self, rows: Sequence[Planes], own: Sequence[Planes]) -> list[Planes]:
        return [self._choose(rows[top : top + 3], planes[0]) for top, planes in enumerate(own)]

    def _choose(self, rows: Sequence[Planes], any_plane: Value) -> Planes:
        values = [any_plane.like(0), any_plane.like(-1)]
        for depth, results in self._step.choices:
            (dx, dy), (usual, others) = self._step.places[depth], _by_result(results)
            value = values[usual]
            for result, states in others.items():
                is_chosen = rows[dy + 1][self._tests.index((dx, states))]
                value ^= is_chosen & (values[result] ^ values[usual])
            values += value, ~value
        return tuple(values[root] for root in self._step.roots)


def _by_result(results: tuple[int, ...]) -> tuple[int, dict[int, StateSet]]:
    """Return the result of a choice that is cheapest to assume, and the states of each other."""
    states = {r: tuple(s for s, own in enumerate(results) if own == r) for r in results}
    usual = max(states, key=lambda result: (result == 0, len(states[result])))
    del states[usual]
    return usual, states


def walk(function: Function, diagram: Value, states: Sequence[Value]) -> Value:
    """Return a cell's next state, given the address of the diagram and the state at each place."""
    node = function.constant(0)
    for state in states:
        node = function.load(_ENTRY, diagram, (node + state) * 4)
    return node.resize(8)


class _WalkingGates(Gates):
    """The planes go by way of the stack to a function that looks up each of their cells."""

    def __init__(self, logic: Logic, step: Walking, function: Function) -> None:
        super().__init__(logic)
        self._places, self._function = step.places, function
        self._walk = _walk_words(function.module, len(step.places), logic.seen)

    def across(self, west: Planes, own: Planes, east: Planes) -> Planes:
        return *west, *own, *east

    def decide(self, rows: Sequence[Planes], own: Sequence[Planes]) -> list[Planes]:
        function, count, kind = self._function, self.logic.seen, own[0][0].raw.type
        size, result = kind.count * kind.element.width // 8, []
        scratch = function.scratch(len(self._places) * count * size)
        for top in range(len(own)):
            around = (rows[top + 1 + dy][(dx + 1) * count :][:count] for dx, dy in self._places)
            for number, plane in enumerate(plane for planes in around for plane in planes):
                function.store(plane, scratch, number * size)
            function.call(self._walk, scratch, function.constant(size))
            result.append(tuple(function.load(kind, scratch, bit * size) for bit in range(count)))
        return result


def _walk_words(module: Any, places: int, plane_count: int) -> Function:
    """walk(planes, size) takes planes of that many bytes for each place, and replaces the first."""
    function = Function("walk", POINTER, INTEGER, module=module)
    function.builder.function.attributes.add("noinline")
    (planes, size), diagram = function.arguments, function.data()
    states, cells = function.scratch(64 * places), vector_type(64, 8)
    with function.repeat(size >> 3, []) as word:
        at = [word * 8 + size * plane for plane in range(places * plane_count)]
        words = [function.load(INTEGER, planes, offset) for offset in at]
        # Most words lie in empty space, which stays empty unless the diagram says otherwise.
        if_empty = walk(function, diagram, [function.constant(0)] * places).resize(64)
        with function.when(reduce(or_, words, if_empty).compare("!=", 0), []):
            for place in range(places):
                bits = enumerate(words[place * plane_count :][:plane_count])
                united = reduce(or_, (plane.bits_as_lanes(8) << bit for bit, plane in bits))
                function.store(united, states, 64 * place)
            with function.repeat(function.constant(64), []) as cell:
                read = [function.load(_BYTE, states, cell + 64 * place) for place in range(places)]
                function.store(walk(function, diagram, read), states, cell)
            after = function.load(cells, states)
            for bit in range(plane_count):
                function.store((after >> bit & 1).nonzero_lanes(), planes, at[bit])
    function.finish()
    return function
