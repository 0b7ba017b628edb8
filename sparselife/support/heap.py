"""Gives freed memory back to the system."""

import ctypes
import sys
from contextlib import suppress


def trim() -> None:
    """Release the free pages of the heap.

    glibc keeps freed arrays of up to 32 MB for reuse. Larger arrays, such as an engine's tables,
    can't reuse them, so they would add to the peak. Other C libraries have no such call.
    """
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
