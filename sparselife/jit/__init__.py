"""The kernel compiler: Python in, machine code for this CPU out, with no C compiler.

There are two kinds of kernel, and both end as a cached object file that `library` loads:

- Loops are written for Numba over the structs of `structs`, with the decorators of `compiler`
  and the operations of `intrinsics`. They serve every rule, so they are compiled once.
- A rule becomes a boolean `circuit`, which `vectors` helps to emit as SIMD code. A loop gets
  that code's address and calls it.

A warm start needs only llvmlite to load the files. Numba is imported just to compile, so the
modules that hold kernels are named to `library`, never imported by an engine.
"""
