"""The fast path: a whole batch of soups or patterns is settled and counted in one native call.

`layout` describes the memory and gives the proofs. `field` owns that memory, and is what the rest
of the search uses. `simd` is the vector code of one rule, and Numba compiles the `kernels` modules.
"""
