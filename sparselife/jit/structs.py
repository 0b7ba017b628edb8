"""C structs that both Python and kernels can read, declared with annotations.

    @struct
    class Tile(Struct):
        x: int                                  # 64 bits, signed
        neighbours: Annotated[Array[U32], 8]    # eight values, in the struct itself
        rows: Array[U32]                        # a pointer

In a kernel every integer is a signed 64-bit one, whatever its width in memory, and nothing checks
an index. Python owns all memory: it keeps each NumPy array alive while a struct points to it.
"""

import ctypes
from typing import Annotated, Any, Protocol, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import DTypeLike, NDArray

Item = TypeVar("Item")

U8 = Annotated[int, ctypes.c_uint8]
U16 = Annotated[int, ctypes.c_uint16]
U32 = Annotated[int, ctypes.c_uint32]

CACHE_LINE = 64


class Array(Protocol[Item]):
    """A pointer to items. Adding to it gives a pointer to a later item."""

    def __getitem__(self, index: int) -> Item: ...
    def __setitem__(self, index: int, value: Item) -> None: ...
    def __add__(self, count: int) -> "Array[Item]": ...


class Struct(ctypes.Structure):
    """Kernels take a struct by reference."""


StructType = TypeVar("StructType", bound=type[Struct])


def struct(cls: StructType) -> StructType:
    cls._fields_ = [(name, storage(hint)) for name, hint in field_hints(cls).items()]
    return cls


def field_hints(cls: type[Struct]) -> dict[str, Any]:
    return get_type_hints(cls, include_extras=True)


def storage(hint: Any) -> Any:
    """Return the ctypes type that holds a field or an item."""
    if hint is int:
        return ctypes.c_int64
    if get_origin(hint) is Array:
        return ctypes.c_void_p
    if get_origin(hint) is Annotated:
        inner, detail = get_args(hint)
        return detail if inner is int else storage(get_args(inner)[0]) * detail
    return hint


class Pointer(int):
    """An address. It has its own type, so that a kernel's caller can't swap it with a count."""


def pointer(array: NDArray[Any]) -> Array[Any]:
    """Return the address of a contiguous array, for a field or an argument."""
    if not array.flags.c_contiguous:
        raise TypeError("a kernel can read only a contiguous array")
    return cast(Array[Any], Pointer(array.ctypes.data))


def allocate(count: int, dtype: DTypeLike) -> NDArray[Any]:
    """Return zeros that start on a cache line. Linux commits their memory only as it is used."""
    size = count * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    return np.ndarray(count, dtype, raw, offset=-raw.ctypes.data % CACHE_LINE)
