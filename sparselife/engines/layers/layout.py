"""The plane as 64×64 leaves, each with the planes of `state_planes` in two copies.

Generations write the copies in turn, so the one that is written holds the generation before last.
A leaf is *due* if one of its cells, or a live cell that borders on it, differs from that
generation. Only due leaves are stepped, because for any other the copy to be written is right
already. So still lifes, oscillators of period 2 and History's trails cost nothing.

A leaf is known by its index in the arrays of `Leaves`. Its place is a pair of Python integers that
the vector code never sees, so it can be of any size. A *round* is the generations that the vector
code may run before Python has to add leaves.

Invariants:
- A place that has no leaf is empty in both copies, and stays so until the round ends.
- A link to such a place is NO_LEAF, a leaf that is empty and never due.
- The list of due leaves names none twice.
"""

from sparselife.cells import leaf

ROUND = leaf.SIDE
"""A change spreads one cell a generation, so for this long it stays in the leaves around it."""

NO_LEAF = 0

AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
"""A leaf has a link in each of these directions, itself included."""

COPIES = 2
LANES = 8
VECTORS = leaf.SIDE // LANES
"""A plane of a leaf is this many vectors, and row r is lane r // VECTORS of vector r % VECTORS.

That way a row's neighbours lie in the same lane of the next vectors.
"""
