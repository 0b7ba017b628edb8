"""Teaches Numba the structs and pointers of `structs`.

Numba's own arrays bring shapes, reference counts and negative indices, and so a need for its
runtime. Bare pointers need none of that, which lets a compiled kernel run without Numba.
"""

# Numba's extension API has no types.
# mypy: allow-subclassing-any, allow-untyped-decorators

import ctypes
import operator
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from sparselife.jit.structs import Array, field_hints, storage

INTEGER = ir.IntType(64)


class Reference(types.Type):
    """An address, with the annotation of what lies there."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"{type(self).__name__}({target!r})")


class StructReference(Reference):
    pass


class ArrayReference(Reference):
    pass


for _reference in (StructReference, ArrayReference):
    register_model(_reference)(models.OpaqueModel)


def numba_type(hint: Any) -> Any:
    """Return the type that a kernel sees for an annotation."""
    if get_origin(hint) is Annotated:
        hint = get_args(hint)[0]
    if get_origin(hint) is Array:
        return ArrayReference(get_args(hint)[0])
    simple = {int: types.int64, bool: types.boolean, type(None): types.void}
    return simple[hint] if hint in simple else StructReference(hint)


def _load(builder: Any, address: Any, hint: Any) -> Any:
    if issubclass(storage(hint), ctypes.Structure | ctypes.Array):
        return address
    if storage(hint) is ctypes.c_void_p:
        return builder.load(builder.bitcast(address, address.type.as_pointer()))
    return builder.zext(builder.load(_as_integer_pointer(builder, address, hint)), INTEGER)


def _store(builder: Any, address: Any, hint: Any, value: Any) -> None:
    if storage(hint) is ctypes.c_void_p:
        builder.store(value, builder.bitcast(address, address.type.as_pointer()))
    else:
        address = _as_integer_pointer(builder, address, hint)
        builder.store(builder.trunc(value, ir.IntType(8 * ctypes.sizeof(storage(hint)))), address)


def _as_integer_pointer(builder: Any, address: Any, hint: Any) -> Any:
    return builder.bitcast(address, ir.IntType(8 * ctypes.sizeof(storage(hint))).as_pointer())


# Fields


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = StructReference

    def generic_resolve(self, struct: StructReference, name: str) -> Any:
        hint = field_hints(struct.target).get(name)
        return hint and numba_type(hint)


def _field(builder: Any, struct: StructReference, address: Any, name: str) -> tuple[Any, Any]:
    offset = INTEGER(getattr(struct.target, name).offset)
    return builder.gep(address, [offset]), field_hints(struct.target)[name]


@lower_getattr_generic(StructReference)
def _get_field(_context: Any, builder: Any, struct: Any, address: Any, name: str) -> Any:
    return _load(builder, *_field(builder, struct, address, name))


@lower_setattr_generic(StructReference)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    address, hint = _field(builder, signature.args[0], values[0], name)
    value = context.cast(builder, values[1], signature.args[1], numba_type(hint))
    _store(builder, address, hint, value)


# Items


def declare(function: Callable[..., Any], typer: Callable[..., Any]) -> None:
    """Let kernels call `function`. `typer` maps argument types to a signature, or to None."""

    class Template(AbstractTemplate):
        key = staticmethod(function)

        def generic(self, arguments: Any, _keywords: Any) -> Any:
            return typer(*arguments)

    infer_global(function, types.Function(Template))


def _declare_for_arrays(function: Callable[..., Any], typer: Callable[[Any], Any]) -> None:
    declare(function, lambda array, *_: typer(array) if isinstance(array, ArrayReference) else None)


_declare_for_arrays(operator.add, lambda array: array(array, types.int64))
_declare_for_arrays(operator.getitem, lambda array: numba_type(array.target)(array, types.int64))
_declare_for_arrays(
    operator.setitem, lambda array: types.void(array, types.int64, numba_type(array.target))
)


@lower_builtin(operator.add, ArrayReference, types.Integer)
def _item_address(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
    size = INTEGER(ctypes.sizeof(storage(signature.args[0].target)))
    return builder.gep(values[0], [builder.mul(values[1], size)])


@lower_builtin(operator.getitem, ArrayReference, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address = _item_address(context, builder, signature, values)
    return _load(builder, address, signature.args[0].target)


@lower_builtin(operator.setitem, ArrayReference, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address = _item_address(context, builder, signature, values)
    _store(builder, address, signature.args[0].target, values[2])
    return context.get_dummy_value()
