/** Reads the pattern that encoding.py has put in the page. That module describes the format. */

import { Grid } from "./grid.js";
import { LayeredTree } from "./layers.js";
import { LEAF_LEVEL, Nodes } from "./nodes.js";
import { Tree } from "./tree.js";

/** @import { States } from "./layers.js" */
/** @typedef {{name: string, comments: string[], rule: string}} Details */
/** @typedef {{x: string, y: string}} EncodedCell */
/** @typedef {{size: string, twisted: boolean, shift: string}} EncodedSide */
/** @typedef {{centre: EncodedCell, counts: number[], data: string}} EncodedTree */
/**
 * @typedef {object} EncodedGrid
 * @property {string} topology
 * @property {EncodedSide} x
 * @property {EncodedSide} y
 * @property {{ghost: EncodedCell, source: EncodedCell}[]} corners
 */
/**
 * @typedef {object} EncodedPattern
 * @property {Details} details
 * @property {string} generation
 * @property {string} table
 * @property {EncodedGrid | null} grid
 * @property {EncodedTree[]} layers
 * @property {States | null} states
 */

/** The library's leaves are 64×64 cells. */
const BITMAP_LEVEL = 6;
const BITMAP_ROW_BYTES = 8;
const BITMAP_BYTES = 512;

/** @param {EncodedPattern} encoded */
export async function decodePattern({ details, generation, table, grid, layers, states }) {
  const nodes = new Nodes();
  const trees = [];
  for (const layer of layers) trees.push(await decodeTree(nodes, layer));
  const tree = states ? new LayeredTree(trees, states) : trees[0];
  return {
    details,
    start: { tree, generation: BigInt(generation) },
    table: Array.from(table, Number),
    grid: grid && decodeGrid(grid),
  };
}

/** @param {EncodedCell} cell */
function decodeCell({ x, y }) {
  return { x: BigInt(x), y: BigInt(y) };
}

/** @param {EncodedGrid} grid */
function decodeGrid({ topology, x, y, corners }) {
  const [across, down] = [x, y].map(({ size, twisted, shift }) => ({
    size: BigInt(size),
    twisted,
    shift: BigInt(shift),
  }));
  const cells = corners.map(({ ghost, source }) => ({
    ghost: decodeCell(ghost),
    source: decodeCell(source),
  }));
  return new Grid(topology, across, down, cells);
}

/** @type {(nodes: Nodes, tree: EncodedTree) => Promise<Tree>} */
async function decodeTree(nodes, { centre, counts: [bitmapCount, ...layerCounts], data }) {
  const bytes = await inflated(data);
  let below = Array.from({ length: bitmapCount }, (_, index) =>
    bitmapNode(nodes, bytes, index * BITMAP_BYTES, BITMAP_LEVEL, 0, 0),
  );
  let position = bitmapCount * BITMAP_BYTES;
  const nextChild = () => {
    position += 4;
    return below[bytes.getUint32(position - 4, true)];
  };
  for (const length of layerCounts) {
    below = Array.from({ length }, () =>
      nodes.join(nextChild(), nextChild(), nextChild(), nextChild()),
    );
  }
  const level = BITMAP_LEVEL + layerCounts.length;
  return new Tree(nodes, below[below.length - 1], level, decodeCell(centre)).trimmed();
}

/** @param {string} base64 */
async function inflated(base64) {
  const compressed = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new DataView(await new Response(stream).arrayBuffer());
}

/**
 * The node of that level at (x, y) in the bitmap that begins at the byte `start`.
 * @type {(nodes: Nodes, bytes: DataView, start: number, level: number, x: number, y: number)
 *   => number}
 */
function bitmapNode(nodes, bytes, start, level, x, y) {
  if (level === LEAF_LEVEL) {
    let leaf = 0;
    for (let row = 0; row < 4; row++) {
      const byte = bytes.getUint8(start + (y + row) * BITMAP_ROW_BYTES + (x >> 3));
      leaf |= ((byte >> (x & 4)) & 0xf) << (4 * row);
    }
    return leaf;
  }
  const half = 1 << (level - 1);
  /** @type {(dx: number, dy: number) => number} */
  const part = (dx, dy) => bitmapNode(nodes, bytes, start, level - 1, x + dx, y + dy);
  return nodes.join(part(0, 0), part(half, 0), part(0, half), part(half, half));
}
