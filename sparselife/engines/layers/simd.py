"""Generations of the due patches, as vector code for one rule."""

from functools import reduce
from operator import or_
from typing import Any

from sparselife.cells.leaves import PATCH_SIDE
from sparselife.engines.gates import gates_for
from sparselife.engines.layers.layout import AROUND, COPIES, LANES, PLANE_BYTES, VECTORS
from sparselife.engines.planes import Logic
from sparselife.jit.circuit import Planes
from sparselife.jit.vectors import INTEGER, POINTER, Function, Value, vector_type

_WORD_BYTES = 8
_VECTOR_BYTES = LANES * _WORD_BYTES
_ROWS = vector_type(LANES, PATCH_SIDE)
_LAST_COLUMN = PATCH_SIDE - 1

Direction = tuple[int, int]


def emit(logic: Logic) -> Any:
    """advance(words, links, due_at, due_lists, due_count, generation, generations)

    The arguments are those of `Patches`. It returns how many patches are due afterwards.
    """
    return _Advance(logic).finish()


class _Advance:
    """The function that is being written, and its arguments."""

    def __init__(self, logic: Logic) -> None:
        self.logic, self.copy_bytes = logic, len(logic.planes) * PLANE_BYTES
        self.function = Function("advance", *[POINTER] * 4, *[INTEGER] * 3)
        self.words, self.links, self.due_at, self.due_lists = self.function.arguments[:4]
        self.gates = gates_for(logic, self.function)

    def finish(self) -> Any:
        function = self.function
        first_count, first_generation, generations = function.arguments[4:]
        counts = [first_count]
        with function.repeat(generations, counts) as elapsed:
            generation, due_count = first_generation + elapsed, counts[0]
            counts[0] = function.constant(0)
            with function.repeat(due_count, counts) as position:
                index = function.load(INTEGER, self._due_entry(generation, position))
                links = function.at(self.links, index * (len(AROUND) * _WORD_BYTES))
                around = {
                    direction: function.load(INTEGER, links, number * _WORD_BYTES)
                    for number, direction in enumerate(AROUND)
                }
                for direction, is_due in self._step(around, generation).items():
                    counts[0] = self._make_due(around[direction], is_due, generation + 1, counts[0])
        return function.finish(counts[0])

    def _due_entry(self, generation: Value, position: Value) -> Value:
        entry = position * COPIES + (generation & 1)
        return self.function.at(self.due_lists, entry * _WORD_BYTES)

    def _copy(self, index: Value, generation: Value) -> Value:
        """Return the address of the copy of a patch that holds a generation."""
        return self.function.at(self.words, (index * COPIES + (generation & 1)) * self.copy_bytes)

    def _load(self, copy: Value, plane: int, vector: int) -> Value:
        return self.function.load(_ROWS, copy, _offset(plane, vector))

    def _step(self, around: dict[Direction, Value], generation: Value) -> dict[Direction, Value]:
        """Step the middle patch, and return the condition on which each one around is due next."""
        sources = {direction: self._copy(index, generation) for direction, index in around.items()}
        target = self._copy(around[0, 0], generation + 1)
        rows = [self._across(sources, vector) for vector in (-1, 0)]
        seen_changes, changes = [], []
        for vector in range(VECTORS):
            rows.append(self._across(sources, vector + 1))
            own = tuple(self._load(sources[0, 0], p, vector) for p in range(len(self.logic.planes)))
            (after,) = self.gates.decide(rows[-3:], [own])
            changed = [new ^ self._load(target, plane, vector) for plane, new in enumerate(after)]
            for plane, new in enumerate(after):
                self.function.store(new, target, _offset(plane, vector))
            seen_changes.append(reduce(or_, changed[: self.logic.seen]))
            changes += changed
        is_changed = reduce(or_, changes).nonzero_lanes().compare("!=", 0)
        return {way: _reaches(seen_changes, *way) if any(way) else is_changed for way in AROUND}

    def _across(self, sources: dict[Direction, Value], vector: int) -> Planes:
        """Run the gates' first stage on a vector of rows, which may be one beyond either end."""

        def rows(plane: int, dx: int) -> Value:
            own = self._load(sources[dx, 0], plane, vector % VECTORS)
            if vector < 0:
                above = self._load(sources[dx, -1], plane, VECTORS - 1)
                return above.shuffle(range(LANES - 1, 2 * LANES - 1), own)
            if vector == VECTORS:
                return own.shuffle(range(1, LANES + 1), self._load(sources[dx, 1], plane, 0))
            return own

        def beside(plane: int) -> Planes:
            before, cells, after = (rows(plane, dx) for dx in (-1, 0, 1))
            return cells << 1 | before >> _LAST_COLUMN, cells, cells >> 1 | after << _LAST_COLUMN

        return self.gates.across(*zip(*map(beside, range(self.logic.seen)), strict=True))

    def _make_due(self, index: Value, condition: Value, generation: Value, count: Value) -> Value:
        """List a patch as due if the condition holds, and return the new length of the list.

        The entry is written in any case, because the CPU could not predict a branch.
        """
        function, offset = self.function, index * _WORD_BYTES
        due_at = function.load(INTEGER, self.due_at, offset)
        is_new = condition & due_at.compare("!=", generation)
        function.store(condition.select(generation, due_at), self.due_at, offset)
        function.store(index, self._due_entry(generation, count))
        return count + is_new.resize(64)


def _offset(plane: int, vector: int) -> int:
    return plane * PLANE_BYTES + vector * _VECTOR_BYTES


def _reaches(plane: list[Value], dx: int, dy: int) -> Value:
    """Return whether a plane has a cell on the side, or in the corner, that faces this way."""
    rows = {-1: plane[0], 0: reduce(or_, plane), 1: plane[-1]}[dy]
    lanes = {-1: 1, 0: -1, 1: 1 << LANES - 1}[dy]
    columns = {-1: 1, 0: -1, 1: -1 << _LAST_COLUMN}[dx]
    return ((rows & columns).nonzero_lanes() & lanes).compare("!=", 0)
