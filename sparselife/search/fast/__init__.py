"""The fast path: a whole batch of soups or patterns is settled and counted in one native call.

`layout` describes the memory and gives the proofs. `field` owns that memory and is the only module
for the rest of the search to use. `ships` and `naming` are the Python before and after the call,
`simd` is the vector code of one rule, and the modules named `kernels` are compiled by Numba.
"""

KERNELS = "sparselife.search.fast.kernels"
