"""The kernel that sorts a soup's cells into clusters, as `shapes.clusters` does."""

from sparselife.jit.compiler import export, kernel
from sparselife.jit.intrinsics import trailing_zeros
from sparselife.jit.structs import Array
from sparselife.search.cluster_layout import CLUSTER_SIDE, LEAF_SIDE, Cluster, Point

TOO_LARGE = -1


@kernel
def list_cells(
    places: Array[Point], words: Array[int], leaves: int, cells: Array[Point], room: int
) -> int:
    """List the cells of some leaves, and return their number or TOO_LARGE."""
    count = 0
    for leaf in range(leaves):
        left, top = places[leaf].x * LEAF_SIDE, places[leaf].y * LEAF_SIDE
        for row in range(LEAF_SIDE):
            bits = words[leaf * LEAF_SIDE + row]
            while bits:
                if count == room:
                    return TOO_LARGE
                cells[count].x, cells[count].y = left + trailing_zeros(bits), top + row
                bits &= bits - 1
                count += 1
    return count


@kernel
def gather(cells: Array[Point], count: int) -> int:
    """Move the cluster of the first cell to the front, and return its size."""
    done, size = 0, 1
    while done < size:
        x, y = cells[done].x, cells[done].y
        for index in range(size, count):
            cell, free = cells[index], cells[size]
            if (abs(cell.x - x) <= 2) & (abs(cell.y - y) <= 2):
                cell.x, cell.y, free.x, free.y = free.x, free.y, cell.x, cell.y
                size += 1
        done += 1
    return size


@kernel
def draw(cells: Array[Point], count: int, cluster: Cluster) -> None:
    """Set a cluster's corner and bitmap. The bitmap stays empty if the cells don't fit."""
    left, top, right, bottom = cells[0].x, cells[0].y, cells[0].x, cells[0].y
    for index in range(count):
        left, top = min(left, cells[index].x), min(top, cells[index].y)
        right, bottom = max(right, cells[index].x), max(bottom, cells[index].y)
    cluster.x, cluster.y = left, top
    for row in range(CLUSTER_SIDE):
        cluster.rows[row] = 0
    if max(right - left, bottom - top) < CLUSTER_SIDE:
        for index in range(count):
            cluster.rows[cells[index].y - top] |= 1 << cells[index].x - left


@export
def find_clusters(
    places: Array[Point],
    words: Array[int],
    leaves: int,
    cells: Array[Point],
    found: Array[Cluster],
    room: int,
) -> int:
    """Return the number of clusters in some leaves, or TOO_LARGE. `cells` is scratch memory."""
    total = list_cells(places, words, leaves, cells, room)
    if total == TOO_LARGE:
        return TOO_LARGE
    start = count = 0
    while start < total:
        size = gather(cells + start, total - start)
        draw(cells + start, size, found[count])
        start += size
        count += 1
    return count
