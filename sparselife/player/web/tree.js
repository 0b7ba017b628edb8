/** An immutable set of live cells. Coordinates are BigInts, since they may reach 2^512. */

import { LEAF_LEVEL } from "./nodes.js";

/** @import { Nodes } from "./nodes.js" */
/** @typedef {{x: bigint, y: bigint}} Cell */
/**
 * A rectangle of cells, whose `right` and `bottom` lie just past it.
 * @typedef {{left: bigint, top: bigint, right: bigint, bottom: bigint}} Box
 */
/** @typedef {"x" | "y"} Axis */

const LOWEST_ROOT = LEAF_LEVEL + 1;
/** The bit of a quadrant's number that is set in the far half of each axis. */
const FAR_HALF = { x: 1, y: 2 };
/** The cells of a leaf that lie before each of its columns, and before each of its rows. */
const LEAF_BEFORE = { x: [0, 0x1111, 0x3333, 0x7777, 0xffff], y: [0, 0xf, 0xff, 0xfff, 0xffff] };

/** @type {(box: Box, cell: Cell) => boolean} */
export const holds = (box, { x, y }) =>
  box.left <= x && x < box.right && box.top <= y && y < box.bottom;

/** @type {(outer: Box, inner: Box) => boolean} */
export const encloses = (outer, { left, top, right, bottom }) =>
  holds(outer, { x: left, y: top }) && holds(outer, { x: right - 1n, y: bottom - 1n });

/** @type {(cell: Cell) => Box} */
export const boxOf = ({ x, y }) => ({ left: x, top: y, right: x + 1n, bottom: y + 1n });

/** A root node in its place. It grows and shrinks about its centre, which never moves. */
export class Tree {
  /**
   * @param {Nodes} nodes
   * @param {number} root
   * @param {number} level
   * @param {Cell} centre The top-left cell of the root's south-east quadrant.
   */
  constructor(nodes, root, level, centre) {
    this.nodes = nodes;
    this.root = root;
    this.level = level;
    this.centre = centre;
  }

  /** @type {(root: number, level?: number) => Tree} */
  withRoot(root, level = this.level) {
    return new Tree(this.nodes, root, level, this.centre);
  }

  /**
   * The cells that count as neighbours. Without states, all do.
   * @returns {Tree}
   */
  get live() {
    return this;
  }

  /** The nodes from which all of its others can be reached. */
  get roots() {
    return [this.root];
  }

  /** @param {Tree} other Both must be trimmed. */
  equals({ roots }) {
    return this.roots.every((root, index) => root === roots[index]);
  }

  /**
   * The square that the root covers.
   * @returns {Box}
   */
  get square() {
    const half = 1n << BigInt(this.level - 1);
    const { x, y } = this.centre;
    return { left: x - half, top: y - half, right: x + half, bottom: y + half };
  }

  /** The exact number of live cells. */
  get population() {
    /** @type {Map<number, bigint>} */
    const known = new Map();
    /** @type {(node: number) => bigint} */
    const count = (node) => {
      const rounded = this.nodes.populations[node];
      if (Number.isSafeInteger(rounded)) return BigInt(rounded);
      const exact =
        known.get(node) ?? this.nodes.children(node).reduce((sum, child) => sum + count(child), 0n);
      known.set(node, exact);
      return exact;
    };
    return count(this.root);
  }

  /**
   * The smallest rectangle that holds every live cell, or null if there are none.
   * @returns {Box | null}
   */
  get bounds() {
    if (!this.root) return null;
    const [left, top] = [this.quantile("x", 0), this.quantile("y", 0)];
    return { left, top, right: this.quantile("x", 1) + 1n, bottom: this.quantile("y", 1) + 1n };
  }

  /**
   * The same cells under a root of at least that level.
   * @param {number} level
   */
  raised(level) {
    const nodes = this.nodes;
    let root = this.root;
    for (let reached = this.level; reached < level; reached++) {
      const [nw, ne, sw, se] = nodes.children(root);
      root = nodes.join(
        nodes.join(0, 0, 0, nw),
        nodes.join(0, 0, ne, 0),
        nodes.join(0, sw, 0, 0),
        nodes.join(se, 0, 0, 0),
      );
    }
    return this.withRoot(root, Math.max(level, this.level));
  }

  /**
   * The same cells under a root whose square holds the box.
   * @type {(box: Box) => Tree}
   */
  covering(box) {
    return encloses(this.square, box) ? this : this.raised(this.level + 1).covering(box);
  }

  /**
   * The same cells under the lowest root, so that equal sets of cells have equal roots.
   * @returns {Tree}
   */
  trimmed() {
    if (this.level === LOWEST_ROOT) return this;
    const [nw, ne, sw, se] = this.nodes.children(this.root);
    const lower = this.withRoot(this.nodes.middle(nw, ne, sw, se, this.level - 1), this.level - 1);
    return lower.raised(this.level).root === this.root ? lower.trimmed() : this;
  }

  /** @param {Cell} cell */
  has(cell) {
    return this.cropped(boxOf(cell)).root !== 0;
  }

  /** @type {(cell: Cell, alive: boolean) => Tree} */
  withCell(cell, alive) {
    const tree = this.covering(boxOf(cell));
    const { left, top } = tree.square;
    const [column, row] = [cell.x - left, cell.y - top];
    /** @type {(node: number, level: number) => number} */
    const changed = (node, level) => {
      if (level === LEAF_LEVEL) {
        const bit = 1 << (4 * Number(row & 3n) + Number(column & 3n));
        return alive ? node | bit : node & ~bit;
      }
      const quadrant = bitOf(column, level - 1) * FAR_HALF.x + bitOf(row, level - 1) * FAR_HALF.y;
      const children = this.nodes.children(node);
      children[quadrant] = changed(children[quadrant], level - 1);
      return this.nodes.join(children[0], children[1], children[2], children[3]);
    };
    return tree.withRoot(changed(tree.root, tree.level));
  }

  /** @param {Box} box */
  cropped(box) {
    const { left, top } = this.square;
    let root = this.#cut(this.root, "x", box.left - left, false);
    root = this.#cut(root, "x", box.right - left, true);
    root = this.#cut(root, "y", box.top - top, false);
    return this.withRoot(this.#cut(root, "y", box.bottom - top, true));
  }

  /**
   * Keep the cells of a root on one side of a line, which lies `offset` cells from its corner.
   * The line crosses all nodes of one level at the same place, so equal nodes are cut only once.
   * @type {(root: number, axis: Axis, offset: bigint, keepNear: boolean) => number}
   */
  #cut(root, axis, offset, keepNear) {
    if (offset <= 0n) return keepNear ? 0 : root;
    if (offset >> BigInt(this.level)) return keepNear ? root : 0;
    const nearCells = LEAF_BEFORE[axis][Number(offset & 3n)];
    /** @type {Map<number, number>} */
    const known = new Map([[0, 0]]);
    /** @type {(node: number, level: number) => number} */
    const cut = (node, level) => {
      if (level === LEAF_LEVEL) return node & (keepNear ? nearCells : ~nearCells);
      let result = known.get(node);
      if (result === undefined) {
        const crossesFar = bitOf(offset, level - 1) === 1;
        const [nw, ne, sw, se] = this.nodes.children(node).map((child, quadrant) => {
          const isFar = (quadrant & FAR_HALF[axis]) !== 0;
          if (isFar === crossesFar) return cut(child, level - 1);
          return isFar === keepNear ? 0 : child;
        });
        result = this.nodes.join(nw, ne, sw, se);
        known.set(node, result);
      }
      return result;
    };
    return cut(root, this.level);
  }

  /**
   * The occupied column or row before which that share of the population lies.
   * The shares 0 and 1 give exactly the first and the last.
   * @type {(axis: Axis, share: number) => bigint}
   */
  quantile(axis, share) {
    const populations = this.nodes.populations;
    // The nodes of the strip that holds the answer, and how often each occurs in it.
    let strip = new Map([[this.root, 1]]);
    let rank = share && share * populations[this.root];
    let offset = 0n;
    for (let level = this.level; level > 0; level--) {
      const [near, far] = this.#halves(strip, axis, level);
      let nearPopulation = 0;
      for (const [node, copies] of near) nearPopulation += copies * populations[node];
      const isFar = far.size > 0 && (share === 1 || rank >= nearPopulation);
      if (isFar) rank -= nearPopulation;
      strip = isFar ? far : near;
      offset = 2n * offset + BigInt(isFar);
    }
    return this.square[axis === "x" ? "left" : "top"] + offset;
  }

  /**
   * Split a strip of nodes lengthwise. Half a leaf is a leaf with its cells moved to the front.
   * @type {(strip: Map<number, number>, axis: Axis, level: number) => Map<number, number>[]}
   */
  #halves(strip, axis, level) {
    /** @type {Map<number, number>[]} */
    const [near, far] = [new Map(), new Map()];
    for (const [node, copies] of strip) {
      /** @type {(half: Map<number, number>, part: number) => unknown} */
      const add = (half, part) => part && half.set(part, (half.get(part) ?? 0) + copies);
      if (level > LEAF_LEVEL) {
        this.nodes.children(node).forEach((child, quadrant) => {
          add(quadrant & FAR_HALF[axis] ? far : near, child);
        });
      } else {
        const lines = 1 << (level - 1);
        const nearCells = LEAF_BEFORE[axis][lines];
        add(near, node & nearCells);
        add(far, (node >> (axis === "x" ? lines : 4 * lines)) & nearCells);
      }
    }
    return [near, far];
  }

  /** Every live cell, in no order. The caller makes sure that there are few enough. */
  cells() {
    /** @type {Cell[]} */
    const found = [];
    /** @type {(node: number, level: number, x: bigint, y: bigint) => void} */
    const visit = (node, level, x, y) => {
      if (level === LEAF_LEVEL) {
        for (let bit = 0; node >> bit; bit++) {
          if ((node >> bit) & 1) found.push({ x: x + BigInt(bit & 3), y: y + BigInt(bit >> 2) });
        }
        return;
      }
      const half = 1n << BigInt(level - 1);
      this.nodes.children(node).forEach((child, quadrant) => {
        if (!child) return;
        const [isEast, isSouth] = [quadrant & FAR_HALF.x, quadrant & FAR_HALF.y];
        visit(child, level - 1, isEast ? x + half : x, isSouth ? y + half : y);
      });
    };
    const { left, top } = this.square;
    visit(this.root, this.level, left, top);
    return found;
  }
}

/** @type {(value: bigint, position: number) => number} */
function bitOf(value, position) {
  return Number((value >> BigInt(position)) & 1n);
}
