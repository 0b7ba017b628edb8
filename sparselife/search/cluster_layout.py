"""The structs that the cluster finder of the general path and Python hand each other."""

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
    """They start at (x, y), with the lowest bit leftmost, so equal shapes have equal bytes."""
