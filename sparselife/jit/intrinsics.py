"""Machine operations for kernels. Each takes integers or references and gives an integer."""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin

from sparselife.jit.compiler import INTEGER, Reference, declare

_BIT, _WORD, _WIDE = ir.IntType(1), ir.IntType(32), ir.IntType(128)


def _intrinsic(emit: Callable[..., Any]) -> Callable[..., int]:
    """`emit(builder, *arguments)` writes the LLVM code; kernels call it without the builder."""

    def typer(*arguments: Any) -> Any:
        return types.int64(*(a if isinstance(a, Reference) else types.int64 for a in arguments))

    def lower(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return emit(builder, *values) or INTEGER(0)

    declare(emit, typer)
    lower_builtin(emit, types.VarArg(types.Any))(lower)
    return emit


def _call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = builder.module.globals.get(name) or ir.Function(builder.module, signature, name)
    return builder.call(function, arguments)


@_intrinsic
def call(builder: Any, address: Any, *arguments: Any) -> Any:
    """Call the machine code at `address`, such as a rule's kernel."""
    signature = ir.FunctionType(INTEGER, [argument.type for argument in arguments])
    return builder.call(builder.inttoptr(address, signature.as_pointer()), arguments)


@_intrinsic
def shift_right(builder: Any, bits: Any, count: Any) -> Any:
    """Shift as `>>` does, but let zeros come in at the top."""
    return builder.lshr(bits, count)


@_intrinsic
def bit_count(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@_intrinsic
def trailing_zeros(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, _BIT(0))


@_intrinsic
def leading_zeros(builder: Any, bits: Any) -> Any:
    return builder.ctlz(bits, _BIT(0))


@_intrinsic
def equal_halfwords(builder: Any, address: Any, value: Any) -> Any:
    """Compare sixteen 16-bit integers with a value, and set bit i if number i equals it."""
    halfword = ir.IntType(16)
    vector = ir.VectorType(halfword, 16)
    found = builder.load(builder.bitcast(address, vector.as_pointer()), align=2)
    first = builder.insert_element(vector(None), builder.trunc(value, halfword), _WORD(0))
    wanted = builder.shuffle_vector(first, first, ir.VectorType(_WORD, 16)(None))
    are_equal = builder.icmp_unsigned("==", found, wanted)
    return builder.zext(builder.bitcast(are_equal, halfword), INTEGER)


@_intrinsic
def mix(builder: Any, first: Any, second: Any) -> Any:
    """Hash two words, by folding the halves of their 128-bit product together."""
    first = builder.zext(builder.xor(first, INTEGER(0x2545F491_4F6CDD1D)), _WIDE)
    second = builder.zext(builder.xor(second, INTEGER(0x5851F42D_4C957F2D)), _WIDE)
    product = builder.mul(first, second)
    return builder.trunc(builder.xor(product, builder.lshr(product, _WIDE(64))), INTEGER)


@_intrinsic
def prefetch_to_l2(builder: Any, address: Any) -> None:
    """Prefetch into the second-level cache, which can wait for several times as many lines."""
    for_reading, level_two, data = _WORD(0), _WORD(2), _WORD(1)
    _call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), address, for_reading, level_two, data)


@_intrinsic
def spin_pause(builder: Any) -> None:
    """Tell the core that this loop only waits."""
    architecture = llvm.get_process_triple().partition("-")[0]
    if architecture == "x86_64":
        _call_llvm(builder, "llvm.x86.sse2.pause", ir.VoidType())
    elif architecture in ("aarch64", "arm64"):
        # ARM's own hint, `yield`, does nothing on most cores. This barrier waits as `pause` does.
        full_system = _WORD(15)
        _call_llvm(builder, "llvm.aarch64.isb", ir.VoidType(), full_system)


# The atomic operations take a reference to a 64-bit integer.


def _cell(builder: Any, address: Any) -> Any:
    return builder.bitcast(address, INTEGER.as_pointer())


@_intrinsic
def atomic_load(builder: Any, address: Any) -> Any:
    return builder.load_atomic(_cell(builder, address), "acquire", align=8)


@_intrinsic
def atomic_add(builder: Any, address: Any, amount: Any) -> Any:
    """Add the amount, and return the value from before."""
    return builder.atomic_rmw("add", _cell(builder, address), amount, "acq_rel")


@_intrinsic
def atomic_replace(builder: Any, address: Any, expected: Any, value: Any) -> Any:
    """Store `value` if `expected` is still there. Return 1 if it was."""
    outcome = builder.cmpxchg(_cell(builder, address), expected, value, "acq_rel", "acquire")
    return builder.zext(builder.extract_value(outcome, 1), INTEGER)
