"""The inner loops of a round, as vector code for one rule and for this CPU's vector width."""

import ctypes
from typing import Any, NamedTuple

from llvmlite import ir

from sparselife.engines.tiles.layout import DIRECTIONS, GENERATIONS_PER_ROUND, GROUP, Links
from sparselife.jit import staggered, ternary, vectors
from sparselife.jit.circuit import Circuit
from sparselife.jit.staggered import TILE_BYTES
from sparselife.jit.structs import CACHE_LINE
from sparselife.jit.vectors import INTEGER, POINTER, Function, Value, vector_type

TILES_AT_ONCE = {512: 2, 256: 1, 128: 1}
"""By vector width: the tiles whose visits are interleaved, so that few instructions must wait."""
PREFETCH_DISTANCE = 8
"""A tile's memory is asked for this many visits ahead. It must be well under GROUP."""

_U32 = ir.IntType(32)
_ROWS = vector_type(staggered.WINDOW_SIDE, 32)
_OCTET = 8


class _Visit(NamedTuple):
    tile: Value
    note: Value


def emit(table: bytes) -> Any:
    """Write the functions of a `RuleCode`."""
    circuit, module = ternary.fastest(table), ir.Module()
    _list_awake(module)
    _visit(module, circuit)
    _read_rows(module)
    _read_next_rows(module, circuit)
    _add_rows(module)
    _write_quarters(module)
    return module


def _list_awake(module: Any) -> None:
    """list_awake(awake, first group, end group, work) -> the number of tiles listed in `work`

    It clears the flags, and puts eight zeros after the list.
    """
    function = Function("list_awake", POINTER, INTEGER, INTEGER, POINTER, module=module)
    awake, first, end, work = function.arguments
    set_bits = [[bit for bit in range(_OCTET) if octet >> bit & 1] for octet in range(256)]
    offsets = function.table(b"".join(bytes(bits).ljust(_OCTET, b"\0") for bits in set_bits))
    count = [function.constant(0)]
    with function.repeat(end - first, count) as index:
        start = (first + index) * GROUP
        flags = function.load(vector_type(GROUP, 8), awake, start)
        bits = flags.nonzero_lanes()
        with function.when(bits.compare("!=", 0), count):
            function.store(flags & 0, awake, start)
            starts = start.resize(32).broadcast(_OCTET)
            # Eight numbers are always written. Those that belong come first, and only they count.
            for shift in range(0, GROUP, _OCTET):
                octet = bits >> shift & 255
                listed = function.load(vector_type(_OCTET, 8), offsets, octet * _OCTET)
                function.store(starts + shift + listed.resize(32), work, count[0] * 4)
                count[0] += octet.bit_count()
    function.store(function.constant(0).resize(32).broadcast(_OCTET), work, count[0] * 4)
    function.finish(count[0])


def _visit(module: Any, circuit: Circuit) -> None:
    """visit(source, target, links, work, count, awake, spare, notes) -> the number of requests

    It visits the tiles in `work`, and may go on into the zeros that follow them. Any number beyond
    those is only prefetched, but must be below the capacity. The tiles that should have woken a
    missing neighbour end up at the start of `work`, with their `notes`.
    `spare` is a flag that means nothing, and that no other thread writes.
    """
    parameters = *[POINTER] * 4, INTEGER, POINTER, INTEGER, POINTER
    function = Function("visit", *parameters, module=module)
    source, target, all_links, work, count, awake, spare, notes = function.arguments
    at_once, zero = TILES_AT_ONCE[vectors.vector_bits()], function.constant(0)

    def links_of(tile: Value) -> Value:
        return function.at(all_links, tile * ctypes.sizeof(Links))

    def listed(position: Value) -> Value:
        return function.load(_U32, work, position * 4)

    def prefetch(tile: Value) -> None:
        # Tiles mostly come row by row, so those to the north have just been read.
        *_, south_west, south_east = _neighbours(function, links_of(tile))
        function.prefetch(source, south_west * TILE_BYTES + CACHE_LINE)
        function.prefetch(source, south_east * TILE_BYTES)
        for offset in range(0, TILE_BYTES, CACHE_LINE):
            function.prefetch(target, tile * TILE_BYTES + offset)

    def wake_neighbours(visit: _Visit, requests: list[Value]) -> None:
        links = links_of(visit.tile)
        neighbours = _neighbours(function, links)
        for neighbour, quarter in zip(neighbours, staggered.quarter_masks(), strict=True):
            # Setting the spare flag is cheaper than a branch that can't be predicted.
            flag = (visit.note.resize(32) & quarter).compare("!=", 0).select(neighbour, spare)
            function.store(function.constant(1).resize(8), awake, flag)
        unmet = visit.note & function.load(_U32, links, Links.missing.offset)  # type: ignore[attr-defined]
        with function.when(unmet.compare("!=", 0), requests):
            function.store(visit.tile.resize(32), work, requests[0] * 4)
            function.store(unmet.resize(32), notes, requests[0] * 4)
            requests[0] += 1

    def wake_all(state: list[Value]) -> Value:
        requests = state[:1]
        for tile, note in zip(state[1::2], state[2::2], strict=True):
            wake_neighbours(_Visit(tile, note), requests)
        return requests[0]

    # Each turn wakes the neighbours of the turn before. Its notes have long been ready, so this
    # scalar work runs while the vector units are busy, and holds nothing up.
    state = [zero] * (1 + 2 * at_once)
    with function.repeat((count + (at_once - 1)) // at_once, state) as turn:
        positions = [turn * at_once + offset for offset in range(at_once)]
        for position in positions:
            prefetch(listed(position + PREFETCH_DISTANCE))
        tiles = [listed(position) for position in positions]
        windows = [_window(function, source, links_of(tile)) for tile in tiles]
        for _ in range(GENERATIONS_PER_ROUND):
            windows = [staggered.step(circuit, window) for window in windows]
        visits = [
            _Visit(tile, _overwrite(function, function.at(target, tile * TILE_BYTES), window))
            for tile, window in zip(tiles, windows, strict=True)
        ]
        state[:] = [wake_all(state), *(value for visit in visits for value in visit)]
    function.finish(wake_all(state))


def _neighbours(function: Function, links: Value) -> list[Value]:
    return [function.load(_U32, links, 4 * direction) for direction in range(DIRECTIONS)]


def _window(function: Function, source: Value, links: Value) -> list[Value]:
    four = [function.at(source, tile * TILE_BYTES) for tile in _neighbours(function, links)]
    return staggered.window(function, *four)


def _overwrite(function: Function, tile: Value, window: list[Value]) -> Value:
    """Store what a window has become in a tile, and return the note of the changes."""
    old, new = staggered.load(function, tile), staggered.sides(window)
    staggered.store(function, new, tile)
    return staggered.changes(old, new)


def _read_rows(module: Any) -> None:
    """read_rows(tile, rows) -> its population"""
    function = Function("read_rows", POINTER, POINTER, module=module)
    tile, result = function.arguments
    rows = staggered.to_rows(staggered.load(function, tile))
    function.store(rows, result)
    function.finish(rows.total_bit_count().resize(64))


def _read_next_rows(module: Any, circuit: Circuit) -> None:
    """read_next_rows(source, links, rows) -> the same for a tile one generation after `source`"""
    function = Function("read_next_rows", POINTER, POINTER, POINTER, module=module)
    source, links, result = function.arguments
    window = staggered.step(circuit, _window(function, source, links))
    rows = staggered.to_rows(staggered.sides(window, generations=1))
    function.store(rows, result)
    function.finish(rows.total_bit_count().resize(64))


def _add_rows(module: Any) -> None:
    """add_rows(tile, rows) adds the cells of the first 28 rows. The other four must be empty."""
    function = Function("add_rows", POINTER, POINTER, module=module)
    tile, rows = function.arguments
    old, added = staggered.load(function, tile), staggered.from_rows(function.load(_ROWS, rows))
    staggered.store(function, [a | b for a, b in zip(old, added, strict=True)], tile)
    function.finish()


def _write_quarters(module: Any) -> None:
    """write_quarters(quarters) tells the kernels, which serve every vector width, of this one."""
    function = Function("write_quarters", POINTER, module=module)
    for direction, quarter in enumerate(staggered.quarter_masks()):
        function.store(function.constant(quarter).resize(32), function.arguments[0], 4 * direction)
    function.finish()
