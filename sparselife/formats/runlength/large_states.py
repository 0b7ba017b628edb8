"""Writes large RLE bodies with more than two states, a batch of runs at a time with NumPy.

Each run of a layer flips one bit of the state where it starts, and again just past its end. The
flips of all layers, merged in reading order, give the places where the state changes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sparselife.cells import Cells
from sparselife.cells.integer_arrays import Integers
from sparselife.cells.layered import LayeredCells
from sparselife.cells.run_arrays import runs_of
from sparselife.formats import numerals

_NEXT_ROW = ord("$")


class _Flips(NamedTuple):
    """Places in reading order, and the bits of the state that change at each."""

    xs: Integers
    ys: Integers
    masks: Integers


def encode(cells: LayeredCells, names: list[str]) -> Iterator[str]:
    """Yield the body for cells whose bounding box starts at (0, 0), given each state's name."""
    # A name has one or two characters. A zero byte stands for no second one.
    name_bytes = np.array(names, "S2").view(np.uint8).reshape(-1, 2)
    x = y = state = 0
    for xs, ys, masks in _merged([_flips(layer, 1 << bit) for bit, layer in enumerate(cells.bits)]):
        # Each flip ends one item, whose state is the one before the flip.
        states = np.bitwise_xor.accumulate(np.concatenate([[state], masks]))
        down = ys - np.concatenate([np.array([y], ys.dtype), ys[:-1]])
        lengths = np.where(down > 0, xs, xs - np.concatenate([np.array([x], xs.dtype), xs[:-1]]))
        x, y, state = int(xs[-1]), int(ys[-1]), int(states[-1])

        first, second = name_bytes[states[:-1]].T
        counts = np.column_stack([down, lengths, (lengths > 0) & (second > 0)]).ravel()
        tags = np.column_stack([np.full_like(first, _NEXT_ROW), first, second]).ravel()
        if (needed := counts > 0).any():
            yield numerals.write(counts[needed], tags[needed], least=2)


def _flips(layer: Cells, mask: int) -> Iterator[_Flips]:
    if not layer:
        return
    for xs, ys, lengths in runs_of(layer):
        edges = np.column_stack([xs, xs + lengths]).ravel()
        yield _Flips(edges, np.repeat(ys, 2), np.full(len(edges), mask))


def _merged(streams: list[Iterator[_Flips]]) -> Iterator[_Flips]:
    """Yield the flips of all streams in reading order, holding one batch of each at a time."""
    held = {stream: batch for stream in streams if (batch := next(stream, None))}
    while held:
        # No stream has a flip still to come before the earliest end of a batch.
        y, x = min((int(batch.ys[-1]), int(batch.xs[-1])) for batch in held.values())
        taken = []
        for stream, batch in list(held.items()):
            count = np.count_nonzero((batch.ys < y) | (batch.ys == y) & (batch.xs <= x))
            taken.append([values[:count] for values in batch])
            if count < len(batch.xs):
                held[stream] = _Flips(*(values[count:] for values in batch))
            elif following := next(stream, None):
                held[stream] = following
            else:
                del held[stream]
        xs, ys, masks = map(np.concatenate, zip(*taken, strict=True))
        order = np.lexsort((xs, ys))
        yield _Flips(xs[order], ys[order], masks[order])
