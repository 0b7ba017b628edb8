"""The plane as 64×64 patches, each with the planes of `engines.planes` in two copies.

Generations write the copies in turn, so the one that is written holds the generation before last.
A patch is *due* if one of its cells, or a seen plane where it borders on it, differs from that
generation. Only due patches are stepped, because for any other the copy to be written is right
already. So still lifes, oscillators of period 2 and History's trails cost nothing.

A patch is known by its index in the arrays of `Patches`. Its place is a pair of Python integers
that the vector code never sees, so it can be of any size. A *round* is the generations that the
vector code may run before Python has to add patches.

Invariants:
- A place that has no patch is empty in both copies, and stays so until the round ends.
- A link to such a place is NO_PATCH, a patch that is empty and never due.
- The list of due patches names none twice.
"""

from sparselife.cells.leaves import PATCH_SIDE

PLANE_BYTES = PATCH_SIDE**2 // 8

ROUND = PATCH_SIDE
"""A change spreads one cell a generation, so for this long it stays in the patches around it."""

NO_PATCH = 0

AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
"""A patch has a link in each of these directions, itself included."""

COPIES = 2
LANES = 8
VECTORS = PATCH_SIDE // LANES
"""A plane of a patch is this many vectors, and row r is lane r // VECTORS of vector r % VECTORS.

That way a row's neighbours lie in the same lane of the next vectors.
"""
