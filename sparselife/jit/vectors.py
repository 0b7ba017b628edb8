"""Writing SIMD code with Python's operators. LLVM maps it to AVX2, AVX-512, NEON or SSE2."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from llvmlite import ir

from sparselife.jit import target

INTEGER = ir.IntType(64)
POINTER = ir.PointerType()
_BYTE, _INDEX = ir.IntType(8), ir.IntType(32)


def vector_bits() -> int:
    """Return the width of this CPU's widest integer vectors: 512, 256 or 128."""
    features = set(target.target()[1].split(","))
    if {"+avx512bw", "+avx512vl"} <= features:
        return 512
    return 256 if "+avx2" in features else 128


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
        """Make a number for all lanes, or a list with one for each, a constant of this type."""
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

    def __sub__(self, other: Operand) -> Value:
        return self._apply("sub", other)

    def __floordiv__(self, other: Operand) -> Value:
        return self._apply("udiv", other)

    def __mul__(self, other: Operand) -> Value:
        return self._apply("mul", other)

    def compare(self, operator: str, other: Operand) -> Value:
        """Return a condition, such as `self < other` for the operator "<". Integers are signed."""
        return Value(
            self.builder, self.builder.icmp_signed(operator, self.raw, self.like(other).raw)
        )

    def select(self, if_true: Value, if_false: Value) -> Value:
        """Choose by this condition, without a branch that the CPU would have to predict."""
        chosen = self.builder.select(self.raw, if_true.raw, if_false.raw)
        chosen.set_metadata("unpredictable", self.builder.module.add_metadata([]))
        return Value(self.builder, chosen)

    def bit_count(self) -> Value:
        return Value(self.builder, self.builder.ctpop(self.raw))

    def total_bit_count(self) -> Value:
        """Count the bits that are set in a whole vector."""
        return self._intrinsic("ctpop", self.raw.type).reduce("add")

    def reduce(self, operation: str) -> Value:
        """Combine the lanes of a vector into one integer, by "add" or "or"."""
        return self._intrinsic(f"vector.reduce.{operation}", self.raw.type.element)

    def _intrinsic(self, name: str, result: Any) -> Value:
        module, name = self.builder.module, f"llvm.{name}.v{self.lanes}{self.raw.type.element}"
        signature = ir.FunctionType(result, [self.raw.type])
        function = module.globals.get(name) or ir.Function(module, signature, name)
        return Value(self.builder, self.builder.call(function, [self.raw]))

    def resize(self, bits: int) -> Value:
        """Cut an integer, or each lane of a vector, to this width, or extend it with zeros."""
        old, new = self.raw.type, ir.IntType(bits)
        if isinstance(old, ir.VectorType):
            old, new = old.element, vector_type(old.count, bits)
        convert = self.builder.trunc if bits < old.width else self.builder.zext
        return Value(self.builder, convert(self.raw, new))

    def broadcast(self, lanes: int) -> Value:
        """Return a vector that has this integer in every lane."""
        empty = ir.Constant(ir.VectorType(self.raw.type, lanes), None)
        first = self.builder.insert_element(empty, self.raw, _INDEX(0))
        return Value(self.builder, first).shuffle([0] * lanes)

    @property
    def lanes(self) -> int:
        return int(self.raw.type.count)

    def shuffle(self, lanes: Iterable[int], other: Value | None = None) -> Value:
        """Return a vector of the given lanes. Those of `other` are numbered after ours."""
        order = list(lanes)
        indices = ir.Constant(ir.VectorType(_INDEX, len(order)), order)
        return Value(
            self.builder, self.builder.shuffle_vector(self.raw, (other or self).raw, indices)
        )

    def roll(self, by: int) -> Value:
        """Lane i takes the value of lane i - by."""
        return self.shuffle((lane - by) % self.lanes for lane in range(self.lanes))

    def view(self, bits: int) -> Value:
        """Return the same vector, cut into lanes of another width."""
        lanes = self.raw.type.count * self.raw.type.element.width // bits
        return Value(self.builder, self.builder.bitcast(self.raw, vector_type(lanes, bits)))

    def bits_as_lanes(self, bits: int) -> Value:
        """Return a vector with a lane of that width for each bit of this integer."""
        flags = self.builder.bitcast(self.raw, vector_type(self.raw.type.width, 1))
        return Value(self.builder, flags).resize(bits)

    def nonzero_lanes(self) -> Value:
        """Return an integer with bit i set if lane i is not 0."""
        return self.compare("!=", 0).true_lanes()

    def true_lanes(self) -> Value:
        """Return an integer with bit i set if this condition holds in lane i."""
        packed = self.builder.bitcast(self.raw, ir.IntType(self.lanes))
        return Value(self.builder, self.builder.zext(packed, INTEGER))


Operand = Value | int | list[int]


def vector_type(lanes: int, bits: int) -> Any:
    return ir.VectorType(ir.IntType(bits), lanes)


def concatenate(vectors: Sequence[Value]) -> Value:
    """Join vectors of one type, whose number is a power of two, into one long vector."""
    if len(vectors) == 1:
        return vectors[0]
    half = len(vectors) // 2
    first, second = concatenate(vectors[:half]), concatenate(vectors[half:])
    return first.shuffle(range(2 * first.lanes), second)


class Function:
    """A function being written. It takes pointers and integers, and returns an integer.

    It starts a new LLVM module, unless it is given the `module` of another function.
    """

    def __init__(self, name: str, *parameters: Any, module: Any = None) -> None:
        self.module = module or ir.Module()
        function = ir.Function(self.module, ir.FunctionType(INTEGER, parameters), name)
        function.attributes.add("nounwind")
        self.builder = ir.IRBuilder(function.append_basic_block())
        self.arguments = [Value(self.builder, argument) for argument in function.args]

    @classmethod
    def around(cls, value: Value) -> Function:
        """Return the function that a value belongs to, so as to go on writing it."""
        function = cls.__new__(cls)
        function.module, function.builder = value.builder.module, value.builder
        return function

    def constant(self, number: int) -> Value:
        return Value(self.builder, INTEGER(number))

    def table(self, data: bytes) -> Value:
        """Return the address of constant data that is stored with the code."""
        kind = ir.ArrayType(_BYTE, len(data))
        table = ir.GlobalVariable(self.module, kind, self.module.get_unique_name("table"))
        table.initializer, table.global_constant, table.linkage = (
            kind(bytearray(data)),
            True,
            "private",
        )
        return Value(self.builder, table)

    def data(self) -> Value:
        """Return the address of the bytes that `loader.rule_code` is given along with the code."""
        if "data" not in self.module.globals:
            address = ir.GlobalVariable(self.module, POINTER, "data")
            address.initializer, address.linkage, address.type = POINTER(None), "private", POINTER
            setter = Function("set_data", POINTER, module=self.module)
            setter.store(setter.arguments[0], Value(setter.builder, address))
            setter.finish()
        return self.load(POINTER, Value(self.builder, self.module.globals["data"]))

    def scratch(self, size: int) -> Value:
        """Return the address of that many bytes on the stack."""
        with self.builder.goto_entry_block():  # Elsewhere, each turn of a loop would take more.
            raw = self.builder.alloca(_BYTE, size)
        raw.align, raw.type = 64, POINTER
        return Value(self.builder, raw)

    def call(self, function: Function, *arguments: Value) -> None:
        self.builder.call(function.builder.function, [argument.raw for argument in arguments])

    def at(self, pointer: Value, offset: Value | int) -> Value:
        """Return the address that lies `offset` bytes after the pointer."""
        raw = self.constant(0).like(offset).raw
        return Value(self.builder, self.builder.gep(pointer.raw, [raw], source_etype=_BYTE))

    def load(self, kind: Any, pointer: Value, offset: Value | int = 0) -> Value:
        raw = self.builder.load(self.at(pointer, offset).raw, typ=kind, align=1)
        narrow = isinstance(kind, ir.IntType)
        return Value(self.builder, self.builder.zext(raw, INTEGER) if narrow else raw)

    def store(self, value: Value, pointer: Value, offset: Value | int = 0) -> None:
        self.builder.store(value.raw, self.at(pointer, offset).raw, align=1)

    def prefetch(self, pointer: Value, offset: Value | int = 0) -> None:
        """Start to fetch a cache line that will soon be needed."""
        for_reading, all_levels, data = _INDEX(0), _INDEX(3), _INDEX(1)
        signature = ir.FunctionType(ir.VoidType(), [POINTER, _INDEX, _INDEX, _INDEX])
        instruction = self.module.declare_intrinsic("llvm.prefetch.p0", fnty=signature)
        self.builder.call(
            instruction, [self.at(pointer, offset).raw, for_reading, all_levels, data]
        )

    @contextmanager
    def repeat(self, times: Value, state: list[Value]) -> Iterator[Value]:
        """Write a loop and yield its index. What the body puts in `state` goes to the next turn."""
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

    @contextmanager
    def when(self, condition: Value, state: list[Value]) -> Iterator[None]:
        """Write a block that runs only if the condition holds. It may replace items of `state`."""
        builder, before, unchanged = self.builder, self.builder.block, list(state)
        with builder.if_then(condition.raw):
            yield
            inside = builder.block
        for index, (old, new) in enumerate(zip(unchanged, state, strict=True)):
            state[index] = Value(builder, builder.phi(old.raw.type))
            state[index].raw.add_incoming(old.raw, before)
            state[index].raw.add_incoming(new.raw, inside)

    def finish(self, result: Value | None = None) -> Any:
        self.builder.ret((result or self.constant(0)).raw)
        return self.module
