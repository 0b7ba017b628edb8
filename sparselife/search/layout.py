"""What the kernel and Python hand each other."""

from typing import Annotated

from sparselife.cells import leaf
from sparselife.jit.structs import U32, Array, Struct, struct

LEAF_SIDE = leaf.SIDE
CLUSTER_SIDE = 32


@struct
class Point(Struct):
    x: int
    y: int


@struct
class Cluster(Struct):
    x: int
    y: int
    rows: Annotated[Array[U32], CLUSTER_SIDE]
    """From the corner (x, y); the lowest bit is leftmost. Equal shapes have equal bytes."""
