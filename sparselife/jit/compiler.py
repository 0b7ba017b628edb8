"""Compiles a module of Numba kernels to LLVM code that stands alone.

A kernel's annotations are its one signature, and it must not raise or allocate.
Don't assign a call's result with `:=` in a kernel, because Numba can't infer its type.

Numba only translates each kernel to LLVM code, and all of it is then optimised at once. Numba's own
decorators would also make machine code for each kernel, which doubles the time and is never used.
"""

# Numba's extension API has no types.
# mypy: allow-subclassing-any

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar, get_type_hints

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core.codegen import CodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target
from numba.core.typing.templates import infer_global, make_concrete_template
from numba.extending import lower_builtin

from sparselife.jit import calls, target
from sparselife.jit.numba_types import numba_type

Kernel = Callable[..., Any]
Function = TypeVar("Function", bound=Kernel)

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
    """Return a module's exports as `calls.Kernels` loads them. `child` runs this in a process."""
    members = vars(import_module(module_name)).values()
    exports = [member for member in members if callable(member) and member in _exported]
    parameters = {function.__name__: get_type_hints(function) for function in exports}
    for hints in parameters.values():
        del hints["return"]
    return calls.with_signatures(parameters, target.object_code(_linked(exports)))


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
