"""Macrocell, Golly's format for quadtrees, in which equal squares are written once.

Each line is a node, numbered from 1, and the last one is the root. It is either 8×8 cells drawn
with `.`, `*` and `$`, or `level nw ne sw se` with a side of 2^level, where child 0 is empty.
Multi-state files have no drawings: there, the children of level 1 are the states of four cells.

A file is read and written in pieces, so only memory limits its size.
"""

from sparselife.cells import Cell

DRAWN_LEVEL = 3
DRAWN_SIDE = 1 << DRAWN_LEVEL
SEPARATORS = b"    \n"
"""These follow the five numbers of a node."""
TABLE_TAG = "#T"
"""Each line of a rule file that the pattern carries opens with this, which Golly skips.

A space follows it, or a + if the line goes on from the one above.
"""


def root_corner(level: int) -> Cell:
    """Return the top-left cell of a root. Golly centres it one row below the origin."""
    half = 1 << (level - 1)
    return -half, 1 - half
