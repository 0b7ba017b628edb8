"""The kernel compiler: it turns Python into machine code for this CPU, with no C compiler.

There are two kinds of kernel, and both end as a cached object file that `loader` loads:

- Loops are written for Numba over the structs of `structs`, with the decorators of `compiler`
  and the operations of `intrinsics`. They serve every rule, so they are compiled once.
- A rule becomes a boolean `circuit`, which `vectors` helps to emit as SIMD code. A loop gets
  that code's address and calls it.

Loading needs only llvmlite. Numba runs in a child process and only to compile, so an engine gives
`loader` the name of its kernel module and never imports that module itself.
"""

import sys


def is_loaded() -> bool:
    """Say whether this process has already paid for importing the loader and llvmlite."""
    return f"{__name__}.loader" in sys.modules
