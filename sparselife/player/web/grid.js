/**
 * Bounded grids. As in engines/counter.py, a generation surrounds the grid with ghosts, which are
 * copies of the cells across its edges, then steps as on the plane, and then clips.
 */

import { smaller } from "./numbers.js";
import { holds } from "./tree.js";

/** @import { Box, Cell, Tree } from "./tree.js" */
/**
 * One dimension, as in rules/grid.py. The size 0 is unbounded.
 * @typedef {{size: bigint, twisted: boolean, shift: bigint}} Side
 */

/** An unbounded side is given edges this far away, which no cell can reach. */
const UNREACHABLE = 1n << 600n;
/** page.py refuses a pattern that starts with more live cells than this on one edge. */
const MAX_EDGE_CELLS = 1n << 16n;

/** The pattern has outgrown what the player can do. The message is meant for the user. */
export class LimitError extends Error {}

export class Grid {
  #topology;
  #x;
  #y;
  #corners;

  /**
   * @param {string} topology The letter in the rule: P, T, K, C or S.
   * @param {Side} x
   * @param {Side} y
   * @param {{ghost: Cell, source: Cell}[]} corners The ghosts beyond the corners.
   */
  constructor(topology, x, y, corners) {
    this.#topology = topology;
    this.#x = x;
    this.#y = y;
    this.#corners = corners;
    const [[left, right], [top, bottom]] = [x, y].map(({ size }) =>
      size ? [-(size / 2n), size - size / 2n] : [-UNREACHABLE, UNREACHABLE],
    );
    /** @type {Box} */
    this.box = { left, top, right, bottom };
    this.isFinite = x.size > 0n && y.size > 0n;
  }

  /** @param {Cell} cell */
  has(cell) {
    return holds(this.box, cell);
  }

  /**
   * The grid, taking an unbounded dimension from the box.
   * @type {(box: Box) => Box}
   */
  overlap(box) {
    const { left, right } = this.#x.size ? this.box : box;
    const { top, bottom } = this.#y.size ? this.box : box;
    return { left, top, right, bottom };
  }

  /**
   * The least number of dead cells between the live ones and an edge.
   * For that many generations the grid behaves like the plane.
   * @param {Tree} tree
   */
  clearance({ bounds }) {
    if (!bounds) return UNREACHABLE;
    const { left, top, right, bottom } = this.box;
    const gaps = [
      bounds.left - left,
      bounds.top - top,
      right - bounds.right,
      bottom - bounds.bottom,
    ];
    return gaps.reduce(smaller);
  }

  /**
   * The cells and their ghosts, under a root that covers the whole of a finite grid.
   * @param {Tree} tree
   */
  surrounded(tree) {
    const ghosts = this.#topology === "P" ? [] : this.#ghosts(tree);
    const covering = this.isFinite ? tree.covering(this.box) : tree;
    return ghosts.reduce((result, ghost) => result.withCell(ghost, true), covering);
  }

  /** @type {(tree: Tree) => Cell[]} */
  #ghosts(tree) {
    const { left, top, right, bottom } = this.box;
    /** @type {(edge: Partial<Box>, ghostOf: (cell: Cell) => Cell) => Cell[]} */
    const along = (edge, ghostOf) => {
      const strip = tree.cropped({ ...this.box, ...edge });
      if (strip.population > MAX_EDGE_CELLS) {
        throw new LimitError("Too many live cells lie on the edge of the grid.");
      }
      return strip.cells().map(ghostOf);
    };
    const [north, south] = [{ bottom: top + 1n }, { top: bottom - 1n }];
    const [west, east] = [{ right: left + 1n }, { left: right - 1n }];
    // A sphere joins neighbouring edges, and the other grids join opposite ones.
    const edges =
      this.#topology === "S"
        ? [
            along(north, ({ x }) => ({ x: left - 1n, y: x })),
            along(south, ({ x }) => ({ x: right, y: x })),
            along(west, ({ y }) => ({ x: y, y: top - 1n })),
            along(east, ({ y }) => ({ x: y, y: bottom })),
          ]
        : [
            along(north, ({ x }) => ({ x: carried(this.#x, x, -1n), y: bottom })),
            along(south, ({ x }) => ({ x: carried(this.#x, x, 1n), y: top - 1n })),
            along(west, ({ y }) => ({ x: right, y: carried(this.#y, y, -1n) })),
            along(east, ({ y }) => ({ x: left - 1n, y: carried(this.#y, y, 1n) })),
          ];
    const corners = this.#corners.filter(({ source }) => tree.has(source));
    return [...edges.flat(), ...corners.map(({ ghost }) => ghost)];
  }
}

/**
 * Where a coordinate along one edge lands on the opposite edge, as in `Side.carry`.
 * @type {(side: Side, coordinate: bigint, direction: bigint) => bigint}
 */
function carried({ size, twisted, shift }, coordinate, direction) {
  if (!size) return coordinate;
  const along = coordinate + size / 2n;
  const landed = twisted ? size - 1n - shift - along : along + direction * shift;
  return ((landed + size) % size) - size / 2n;
}
