/** What a tree looks like through the camera, at a cost that follows the canvas, not the cells. */

import { LEAF_LEVEL } from "./nodes.js";

/** @import { Box, Cell, Tree } from "./tree.js" */
/**
 * `populations` has the live cells of each dot, row by row. The first dot begins at `corner`.
 * @typedef {{corner: Cell, columns: number, rows: number, populations: Float64Array}} Dots
 */

/** A node of up to 2^this dots a side is placed with plain numbers, which are faster. */
const PLAIN_LEVELS = 24;

/** Allocating this anew would be the largest cost of a frame. */
let dotBuffer = new Float64Array(0);

/**
 * From 0 for a lone cell to 1 for a full dot, logarithmically, since most of Life is nearly empty.
 * @type {(population: number, dotLevel: number) => number}
 */
export const fullness = (population, dotLevel) =>
  dotLevel ? Math.min(Math.log2(population) / (2 * dotLevel), 1) : 1;

/**
 * The dots of 2^dotLevel cells a side that cover a box. They line up with the tree's nodes.
 * The next call overwrites them.
 * @type {(cells: Tree, box: Box, dotLevel: number) => Dots}
 */
export function dotsIn(cells, box, dotLevel) {
  const tree = cells.raised(dotLevel + 1);
  const { nodes, square } = tree;
  const shift = BigInt(dotLevel);
  const firstColumn = (box.left - square.left) >> shift;
  const firstRow = (box.top - square.top) >> shift;
  const columns = Number(((box.right - 1n - square.left) >> shift) - firstColumn) + 1;
  const rows = Number(((box.bottom - 1n - square.top) >> shift) - firstRow) + 1;
  if (dotBuffer.length < columns * rows) dotBuffer = new Float64Array(columns * rows);
  const populations = dotBuffer.subarray(0, columns * rows).fill(0);

  /** @type {(column: number, row: number, population: number) => void} */
  const add = (column, row, population) => {
    if (population && column >= 0 && column < columns && row >= 0 && row < rows) {
      populations[row * columns + column] += population;
    }
  };

  /** @type {(node: number, level: number, column: number, row: number) => void} */
  const visit = (node, level, column, row) => {
    const side = 1 << (level - dotLevel);
    if (!node || column >= columns || row >= rows || column + side <= 0 || row + side <= 0) return;
    if (level === dotLevel) {
      add(column, row, nodes.populations[node]);
    } else if (level === LEAF_LEVEL) {
      for (let bit = 0; node >> bit; bit++) {
        add(column + ((bit & 3) >> dotLevel), row + ((bit >> 2) >> dotLevel), (node >> bit) & 1);
      }
    } else {
      for (let quadrant = 0; quadrant < 4; quadrant++) {
        const [dx, dy] = [(quadrant & 1) * (side >> 1), (quadrant >> 1) * (side >> 1)];
        visit(nodes.child(node, quadrant), level - 1, column + dx, row + dy);
      }
    }
  };

  /** @type {(node: number, level: number, column: bigint, row: bigint) => void} */
  const visitLarge = (node, level, column, row) => {
    const side = 1n << BigInt(level - dotLevel);
    if (!node || column >= columns || row >= rows || column + side <= 0 || row + side <= 0) return;
    if (level - dotLevel <= PLAIN_LEVELS) return visit(node, level, Number(column), Number(row));
    nodes.children(node).forEach((child, quadrant) => {
      const [dx, dy] = [quadrant & 1 ? side / 2n : 0n, quadrant & 2 ? side / 2n : 0n];
      visitLarge(child, level - 1, column + dx, row + dy);
    });
  };

  visitLarge(tree.root, tree.level, -firstColumn, -firstRow);
  const corner = { x: square.left + (firstColumn << shift), y: square.top + (firstRow << shift) };
  return { corner, columns, rows, populations };
}
