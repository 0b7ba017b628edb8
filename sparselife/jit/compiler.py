"""Compiles a module of Numba kernels to LLVM code that stands alone.

A kernel's annotations are its one signature, and it must not raise or allocate.
Don't assign a call's result with `:=` in a kernel, because Numba can't infer its type.

Numba only translates each kernel to LLVM code, and all of it is then optimised at once. Numba's own
decorators would also make machine code for each kernel, which doubles the time and is never used.

Numba's own arrays bring shapes, reference counts and negative indices, and so a need for its
runtime. The second half of this module teaches it the structs and bare pointers of `structs`
instead, which lets a compiled kernel run without Numba.
"""

# Numba's extension API has no types.
# mypy: allow-subclassing-any, allow-untyped-decorators

import ctypes
import operator
from collections.abc import Callable
from importlib import import_module
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core.codegen import CodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_global,
    make_concrete_template,
)
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from sparselife.jit import target
from sparselife.jit.structs import Array, field_hints, storage

Kernel = Callable[..., Any]
Function = TypeVar("Function", bound=Kernel)

INTEGER = ir.IntType(64)

_inlined: set[Kernel] = set()
_exported: set[Kernel] = set()


def kernel(function: Function) -> Function:
    """Mark a function for other kernels to call."""

    def call(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        context.active_code_library.require(function)
        return builder.call(_declared(function, builder.module), values)

    signature = _signature(function)
    template = make_concrete_template(function.__name__, function, [signature])
    infer_global(function, types.Function(template))
    lower_builtin(function, *signature.args)(call)
    return function


def inline(function: Function) -> Function:
    """Mark a kernel that LLVM copies into its callers, where constant arguments fold away."""
    _inlined.add(function)
    return kernel(function)


def export(function: Function) -> Function:
    """Mark a function for Python to call, through `loader.kernels`."""
    _exported.add(function)
    return function


def compile_module(module_name: str) -> bytes:
    """Return a module's exports as `target.Kernels` loads them. `loader` runs this in a child."""
    members = vars(import_module(module_name)).values()
    exports = [member for member in members if callable(member) and member in _exported]
    parameters = {function.__name__: get_type_hints(function) for function in exports}
    for hints in parameters.values():
        del hints["return"]
    return target.with_signatures(parameters, target.object_code(_linked(exports)))


def _linked(exports: list[Kernel]) -> Any:
    """Return one LLVM module with the exports and all they call. Only the exports are visible."""
    library = _Library(exports)
    for function in library.required:  # This list grows as calls are met.
        _translate(function, library)
    whole, visible = llvm.parse_assembly(""), set(map(_symbol, exports))
    for text in library.texts:
        whole.link_in(llvm.parse_assembly(text))
    for value in (*whole.functions, *whole.global_variables):
        if not value.is_declaration and value.name not in visible:
            value.linkage = "internal"
    return whole


class _Library(CodeLibrary):
    """Collects the LLVM code that Numba writes, and the kernels that this code calls."""

    def __init__(self, exports: list[Kernel]) -> None:
        super().__init__(cpu_target.target_context.codegen(), "kernels")
        self.required = list(exports)
        self.texts: list[str] = []

    def require(self, function: Kernel) -> None:
        if function not in self.required:
            self.required.append(function)

    def add_ir_module(self, module: Any) -> None:
        self.texts.append(str(module))

    def add_linking_library(self, library: Any) -> None:
        """Take Numba's code for a built-in function, such as `min`."""
        if (text := library.get_llvm_str()) not in self.texts:
            self.texts.append(text)

    # Numba asks for these only when it makes machine code.
    finalize = get_function = get_llvm_str = get_asm_str = None


def _translate(function: Kernel, library: _Library) -> None:
    """Add Numba's code for a kernel, and a plain C function around it, which is what is called."""
    flags, signature = Flags(), _signature(function)
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.forceinline = True
    flags.error_model = "numpy"  # Division never raises.
    typing, context = cpu_target.typing_context, cpu_target.target_context
    result = compile_extra(
        typing, context, function, signature.args, signature.return_type, flags, {}, library
    )

    module = library.create_ir_module(function.__name__)
    plain = _declared(function, module)
    if function in _inlined:
        plain.attributes.add("alwaysinline")
    builder = ir.IRBuilder(plain.append_basic_block())
    status, value = context.call_internal_no_propagate(
        builder, result.fndesc, signature, plain.args
    )
    # If the kernel can raise, this call to an undefined function stays, and `object_code` refuses.
    on_error = ir.Function(module, ir.FunctionType(ir.VoidType(), []), f"error in {plain.name}")
    with builder.if_then(status.is_error):
        builder.call(on_error, [])
    builder.ret(value)
    library.add_ir_module(module)


def _signature(function: Kernel) -> Any:
    hints = get_type_hints(function, include_extras=True)
    return numba_type(hints.pop("return"))(*map(numba_type, hints.values()))


def _symbol(function: Kernel) -> str:
    name = function.__name__
    return name if function in _exported else f"{function.__module__}.{name}"


def _declared(function: Kernel, module: Any) -> Any:
    """Return a kernel's plain C function, as it is known in an LLVM module."""
    name, signature = _symbol(function), _signature(function)
    value_type = cpu_target.target_context.get_value_type
    kind = ir.FunctionType(value_type(signature.return_type), map(value_type, signature.args))
    return module.globals.get(name) or ir.Function(module, kind, name)


# Types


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
