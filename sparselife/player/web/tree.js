/** Immutable cells with their states. Coordinates are BigInts, since they may reach 2^512. */

/** @import { Nodes } from "./nodes.js" */
/** @typedef {{x: bigint, y: bigint}} Cell */
/** @typedef {Cell & {state: number}} CellInState */
/**
 * A rectangle of cells, whose `right` and `bottom` lie just past it.
 * @typedef {{left: bigint, top: bigint, right: bigint, bottom: bigint}} Box
 */
/** @typedef {"x" | "y"} Axis */

/** The bit of a quadrant's number that is set in the far half of each axis. */
const FAR_HALF = { x: 1, y: 2 };

/** @type {(box: Box, cell: Cell) => boolean} */
export const holds = (box, { x, y }) =>
  box.left <= x && x < box.right && box.top <= y && y < box.bottom;

/** @type {(outer: Box, inner: Box) => boolean} */
export const encloses = (outer, { left, top, right, bottom }) =>
  holds(outer, { x: left, y: top }) && holds(outer, { x: right - 1n, y: bottom - 1n });

/** @type {(cell: Cell) => Box} */
export const boxOf = ({ x, y }) => ({ left: x, top: y, right: x + 1n, bottom: y + 1n });

/** @type {(box: Box, margin: bigint) => Box} */
export const grown = ({ left, top, right, bottom }, margin) => ({
  left: left - margin,
  top: top - margin,
  right: right + margin,
  bottom: bottom + margin,
});

export const ORIGIN = { x: 0n, y: 0n };

/** A root node in its place. It grows and shrinks about its centre, which never moves. */
export class Tree {
  /**
   * @param {Nodes} nodes
   * @param {number} root
   * @param {number} level
   * @param {Cell} centre The top-left cell of the root's south-east quadrant.
   */
  constructor(nodes, root = 0, level = 1, centre = ORIGIN) {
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
    return this.#exactly(this.nodes.live);
  }

  /** The exact number of cells in any state but 0. */
  get size() {
    return this.#exactly(this.nodes.occupied);
  }

  /** @param {Float64Array} counts Of each node, rounded. */
  #exactly(counts) {
    /** @type {Map<number, bigint>} */
    const known = new Map();
    /** @type {(node: number) => bigint} */
    const count = (node) => {
      const rounded = counts[node];
      if (Number.isSafeInteger(rounded)) return BigInt(rounded);
      const exact =
        known.get(node) ?? this.nodes.children(node).reduce((sum, child) => sum + count(child), 0n);
      known.set(node, exact);
      return exact;
    };
    return count(this.root);
  }

  /**
   * The smallest rectangle that holds every occupied cell, or null if there are none.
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
    if (this.level === 1) return this;
    const [nw, ne, sw, se] = this.nodes.children(this.root);
    const lower = this.withRoot(this.nodes.middle(nw, ne, sw, se), this.level - 1);
    return lower.raised(this.level).root === this.root ? lower.trimmed() : this;
  }

  /** @param {Cell} cell */
  stateAt(cell) {
    if (!holds(this.square, cell)) return 0;
    const { left, top } = this.square;
    let node = this.root;
    for (let level = this.level - 1; level >= 0; level--) {
      const [column, row] = [bitOf(cell.x - left, level), bitOf(cell.y - top, level)];
      node = this.nodes.child(node, column * FAR_HALF.x + row * FAR_HALF.y);
    }
    return node;
  }

  /**
   * The tree in which these cells have their new states.
   * @type {(changes: CellInState[]) => Tree}
   */
  withCells(changes) {
    const square = this.square;
    if (!changes.every((cell) => holds(square, cell))) {
      return this.raised(this.level + 1).withCells(changes);
    }
    /** @type {(node: number, level: number, corner: Cell, cells: CellInState[]) => number} */
    const changed = (node, level, corner, cells) => {
      if (level === 0) return cells[0].state;
      const middle = cornerOf(corner, level, FAR_HALF.x + FAR_HALF.y);
      /** @type {CellInState[][]} */
      const parts = [[], [], [], []];
      for (const cell of cells) {
        const [isEast, isSouth] = [cell.x >= middle.x, cell.y >= middle.y];
        parts[(isEast ? FAR_HALF.x : 0) + (isSouth ? FAR_HALF.y : 0)].push(cell);
      }
      const [nw, ne, sw, se] = parts.map((part, quadrant) => {
        const child = this.nodes.child(node, quadrant);
        if (!part.length) return child;
        return changed(child, level - 1, cornerOf(corner, level, quadrant), part);
      });
      return this.nodes.join(nw, ne, sw, se);
    };
    const corner = { x: square.left, y: square.top };
    return this.withRoot(changed(this.root, this.level, corner, changes));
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
    /** @type {Map<number, number>} */
    const known = new Map([[0, 0]]);
    /** @type {(node: number, level: number) => number} */
    const cut = (node, level) => {
      if (level === 0) return keepNear ? 0 : node;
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
   * The occupied column or row before which that share of the cells lies.
   * The shares 0 and 1 give exactly the first and the last.
   * @type {(axis: Axis, share: number) => bigint}
   */
  quantile(axis, share) {
    const { occupied } = this.nodes;
    // The nodes of the strip that holds the answer, and how often each occurs in it.
    let strip = new Map([[this.root, 1]]);
    let rank = share && share * occupied[this.root];
    let offset = 0n;
    for (let level = this.level; level > 0; level--) {
      const [near, far] = this.#halves(strip, axis);
      let nearCells = 0;
      for (const [node, copies] of near) nearCells += copies * occupied[node];
      const isFar = far.size > 0 && (share === 1 || rank >= nearCells);
      if (isFar) rank -= nearCells;
      strip = isFar ? far : near;
      offset = 2n * offset + BigInt(isFar);
    }
    return this.square[axis === "x" ? "left" : "top"] + offset;
  }

  /**
   * Split a strip of nodes lengthwise.
   * @type {(strip: Map<number, number>, axis: Axis) => Map<number, number>[]}
   */
  #halves(strip, axis) {
    /** @type {Map<number, number>[]} */
    const [near, far] = [new Map(), new Map()];
    for (const [node, copies] of strip) {
      this.nodes.children(node).forEach((child, quadrant) => {
        const half = quadrant & FAR_HALF[axis] ? far : near;
        if (child) half.set(child, (half.get(child) ?? 0) + copies);
      });
    }
    return [near, far];
  }

  /** Every cell in any state but 0, in no order. The caller makes sure that there are few enough. */
  cells() {
    /** @type {CellInState[]} */
    const found = [];
    /** @type {(node: number, level: number, corner: Cell) => void} */
    const visit = (node, level, corner) => {
      if (level === 0) {
        found.push({ x: corner.x, y: corner.y, state: node });
        return;
      }
      this.nodes.children(node).forEach((child, quadrant) => {
        if (child) visit(child, level - 1, cornerOf(corner, level, quadrant));
      });
    };
    visit(this.root, this.level, { x: this.square.left, y: this.square.top });
    return found;
  }
}

/**
 * The top-left cell of one quadrant of the square that has this corner and this level.
 * @type {(corner: Cell, level: number, quadrant: number) => Cell}
 */
function cornerOf({ x, y }, level, quadrant) {
  const half = 1n << BigInt(level - 1);
  return { x: quadrant & FAR_HALF.x ? x + half : x, y: quadrant & FAR_HALF.y ? y + half : y };
}

/** @type {(value: bigint, position: number) => number} */
function bitOf(value, position) {
  return Number((value >> BigInt(position)) & 1n);
}
