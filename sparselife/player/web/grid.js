/**
 * Bounded grids. As in engines/counter.py, a generation surrounds the grid with ghosts, which are
 * copies of the cells across its edges, then steps as on the plane, and then clips.
 */

import { smaller } from "./numbers.js";
import { holds } from "./tree.js";

/** @import { Box, Cell, CellInState, Tree } from "./tree.js" */
/**
 * One dimension, as in rules/grid.py. The size 0 is unbounded.
 * @typedef {{size: bigint, twisted: boolean, shift: bigint}} Side
 */

/** An unbounded side is given edges this far away, which no cell can reach. */
const UNREACHABLE = 1n << 600n;
/** encoding.py refuses a pattern that starts with more cells than this on one edge. */
const MAX_EDGE_CELLS = 1n << 16n;

/** The spellings that the library and Golly write. It takes others, and gives one of these. */
const SPELLINGS = [
  /^P\d+(,\d+)?$/,
  /^T\d+(,\d+)?$/,
  /^T(?!0)\d+([+-]\d+,(?!0)\d+|,(?!0)\d+[+-]\d+)$/,
  /^K(?!0)\d+(\*,(?!0)\d+|,(?!0)\d+\*?)$/,
  /^K(?!0)(\d*[02468]\*\+1,(?!0)\d+|\d+,(?!0)\d*[02468]\*\+1)$/,
  /^C(?!0)\d+(,(?!0)\d+)?$/,
  /^S(?!0)\d+$/,
];

export class Grid {
  #topology;
  #x;
  #y;

  /** @param {string} suffix What follows the colon in a rule, such as T30,20. */
  constructor(suffix) {
    if (!SPELLINGS.some((spelling) => spelling.test(suffix))) {
      throw new RangeError(`The grid ${suffix} is not written like T30,20, K30*,20 or S30.`);
    }
    const topology = suffix[0];
    const [x, y = { ...x }] = [...suffix.matchAll(/(\d+)(\*?)([+-]\d+)?/g)].map((side) => ({
      size: BigInt(side[1]),
      twisted: side[2] === "*" || topology === "C",
      shift: BigInt(side[3] ?? 0) % (BigInt(side[1]) || 1n),
    }));
    if (topology === "K") y.twisted = !x.twisted;
    this.#topology = topology;
    this.#x = x;
    this.#y = y;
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
   * Where a file that gives only its size begins: it is centred, as in Golly.
   * @type {(width: bigint, height: bigint) => Cell}
   */
  cornerFor(width, height) {
    const [columns, rows] = [this.#x.size, this.#y.size];
    const fits = width && height && width <= (columns || width) && height <= (rows || height);
    return { x: -((fits ? width : columns) / 2n), y: -((fits ? height : rows) / 2n) };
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
   * The least number of empty cells between the others and an edge.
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
    return covering.withCells(ghosts);
  }

  /** @type {(tree: Tree) => CellInState[]} */
  #ghosts(tree) {
    const { left, top, right, bottom } = this.box;
    /** @type {(edge: Partial<Box>, ghostOf: (cell: Cell) => Cell) => CellInState[]} */
    const along = (edge, ghostOf) => {
      const strip = tree.cropped({ ...this.box, ...edge });
      if (strip.size > MAX_EDGE_CELLS) {
        throw new RangeError("Too many cells lie on the edge of the grid.");
      }
      return strip.cells().map((cell) => ({ ...ghostOf(cell), state: cell.state }));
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
    const corners = this.isFinite ? this.#corners() : [];
    const beyond = corners.map(({ ghost, source }) => ({ ...ghost, state: tree.stateAt(source) }));
    return [...edges.flat(), ...beyond];
  }

  /** The four ghosts beyond the corners and the cells that they copy, as in `beyond_corner`. */
  #corners() {
    const { left, top, right, bottom } = this.box;
    return [-1n, 1n].flatMap((dx) =>
      [-1n, 1n].map((dy) => {
        const [nearX, farX] = dx < 0n ? [left, right - 1n] : [right - 1n, left];
        const [nearY, farY] = dy < 0n ? [top, bottom - 1n] : [bottom - 1n, top];
        const ghost = { x: nearX + dx, y: nearY + dy };
        if ("CS".includes(this.#topology)) return { ghost, source: { x: nearX, y: nearY } };
        const source =
          this.#y.twisted || this.#y.shift
            ? { x: farX, y: carried(this.#y, ghost.y, dx) }
            : { x: carried(this.#x, ghost.x, dy), y: farY };
        return { ghost, source };
      }),
    );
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
  return ((landed + 2n * size) % size) - size / 2n;
}
