"""Writing SIMD code with Python's operators. LLVM maps it to AVX2, AVX-512, NEON or SSE2."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from llvmlite import ir

from sparselife.jit.circuit import Circuit

INTEGER = ir.IntType(64)
POINTER = ir.PointerType()
_BYTE, _INDEX = ir.IntType(8), ir.IntType(32)


class Value:
    """An LLVM integer, or a vector of them. Operators write instructions, lane by lane."""

    def __init__(self, builder: Any, raw: Any) -> None:
        self.builder = builder
        self.raw = raw

    def _apply(self, instruction: str, other: Operand) -> Value:
        return Value(
            self.builder, getattr(self.builder, instruction)(self.raw, self.like(other).raw)
        )

    def like(self, operand: Operand) -> Value:
        """A number for all lanes, or one for each, as a constant of this type."""
        if isinstance(operand, Value):
            return operand
        return Value(self.builder, ir.Constant(self.raw.type, operand))

    def __and__(self, other: Operand) -> Value:
        return self._apply("and_", other)

    def __or__(self, other: Operand) -> Value:
        return self._apply("or_", other)

    def __xor__(self, other: Operand) -> Value:
        return self._apply("xor", other)

    def __invert__(self) -> Value:
        return self ^ -1

    def __lshift__(self, other: Operand) -> Value:
        return self._apply("shl", other)

    def __rshift__(self, other: Operand) -> Value:
        return self._apply("lshr", other)

    def __add__(self, other: Operand) -> Value:
        return self._apply("add", other)

    def __mul__(self, other: Operand) -> Value:
        return self._apply("mul", other)

    def shuffle(self, lanes: Iterable[int], other: Value | None = None) -> Value:
        """A vector of the given lanes. Those of `other` are numbered after ours."""
        order = list(lanes)
        indices = ir.Constant(ir.VectorType(_INDEX, len(order)), order)
        return Value(
            self.builder, self.builder.shuffle_vector(self.raw, (other or self).raw, indices)
        )

    def roll(self, by: int) -> Value:
        """Lane i takes the value of lane i - by."""
        count = self.raw.type.count
        return self.shuffle((lane - by) % count for lane in range(count))

    def view(self, bits: int) -> Value:
        """The same vector, cut into lanes of another width."""
        lanes = self.raw.type.count * self.raw.type.element.width // bits
        return Value(self.builder, self.builder.bitcast(self.raw, vector_type(lanes, bits)))

    def nonzero_lanes(self) -> Value:
        """An integer with bit i set if lane i is not 0."""
        flags = self.builder.icmp_unsigned("!=", self.raw, self.like(0).raw)
        packed = self.builder.bitcast(flags, ir.IntType(self.raw.type.count))
        return Value(self.builder, self.builder.zext(packed, INTEGER))


Operand = Value | int | list[int]


def vector_type(lanes: int, bits: int) -> Any:
    return ir.VectorType(ir.IntType(bits), lanes)


class Function:
    """A function being written. It takes pointers and integers, and gives an integer."""

    def __init__(self, name: str, *parameters: Any) -> None:
        self.module = ir.Module()
        function = ir.Function(self.module, ir.FunctionType(INTEGER, parameters), name)
        function.attributes.add("nounwind")
        self.builder = ir.IRBuilder(function.append_basic_block())
        self.arguments = [Value(self.builder, argument) for argument in function.args]

    def constant(self, number: int) -> Value:
        return Value(self.builder, INTEGER(number))

    def at(self, pointer: Value, offset: Value | int) -> Value:
        """The pointer, `offset` bytes on."""
        raw = self.constant(0).like(offset).raw
        return Value(self.builder, self.builder.gep(pointer.raw, [raw], source_etype=_BYTE))

    def load(self, kind: Any, pointer: Value, offset: Value | int = 0) -> Value:
        raw = self.builder.load(self.at(pointer, offset).raw, typ=kind, align=1)
        narrow = isinstance(kind, ir.IntType)
        return Value(self.builder, self.builder.zext(raw, INTEGER) if narrow else raw)

    def store(self, value: Value, pointer: Value, offset: Value | int = 0) -> None:
        self.builder.store(value.raw, self.at(pointer, offset).raw, align=1)

    @contextmanager
    def repeat(self, times: Value, state: list[Value]) -> Iterator[Value]:
        """A loop that gives its index. The body replaces the items of `state`, which carry on."""
        builder, before = self.builder, self.builder.block
        test, body, after = (builder.append_basic_block() for _ in range(3))
        builder.branch(test)
        builder.position_at_end(test)
        carried = [Value(builder, builder.phi(v.raw.type)) for v in (self.constant(0), *state)]
        for phi, first in zip(carried, (self.constant(0), *state), strict=True):
            phi.raw.add_incoming(first.raw, before)
        index, *state[:] = carried
        builder.cbranch(builder.icmp_signed("<", index.raw, times.raw), body, after)
        builder.position_at_end(body)
        yield index
        for phi, following in zip(carried, (index + 1, *state), strict=True):
            phi.raw.add_incoming(following.raw, builder.block)
        builder.branch(test)
        builder.position_at_end(after)
        state[:] = carried[1:]

    def finish(self, result: Value | None = None) -> Any:
        self.builder.ret((result or self.constant(0)).raw)
        return self.module


# A square of 32×32 cells is four vectors of eight rows, and row r is lane r // 4 of vector r % 4.
# That way a row's neighbours lie in the same lane of the next vectors, and only the first and the
# last vector need a shuffle.

SQUARE_VECTORS = 4
SQUARE_LANES = 8
ROWS = vector_type(SQUARE_LANES, 32)


def advance_square(
    function: Function, circuit: Circuit, square: Sequence[Value], generations: Value
) -> list[Value]:
    """Each generation spoils one more ring of cells at the square's edge."""
    square = list(square)
    with function.repeat(generations, square):
        planes = [circuit.across(rows << 1, rows, rows >> 1) for rows in square]
        top = tuple(plane.roll(1) for plane in planes[-1])
        bottom = tuple(plane.roll(-1) for plane in planes[0])
        planes = [top, *planes, bottom]
        square[:] = [circuit.decide(*planes[i : i + 3]) for i in range(SQUARE_VECTORS)]
    return square
