/** Gosper's HashLife, for any rule on the 3×3 neighbourhood. */

import { LEAF_COUNT, LEAF_LEVEL, leafAcross, leafDown } from "./nodes.js";

/** @import { Nodes } from "./nodes.js" */
/** @import { Tree } from "./tree.js" */

/** How many results are computed between two questions whether to stop. */
const RESULTS_PER_CHECK = 512;
const INTERRUPTED = Symbol("interrupted");

export class HashLife {
  #nodes;
  /** The middle 2×2 cells of each leaf a generation later, in the top-left corner of a leaf. */
  #leafResults = new Uint8Array(LEAF_COUNT);
  #mustStop = () => false;
  #computed = 0;

  /**
   * @param {Nodes} nodes
   * @param {number[]} table The next state of each neighbourhood, numbered as in rules/rule.py.
   */
  constructor(nodes, table) {
    this.#nodes = nodes;
    // The table numbers cells from the bottom right, and a leaf from the top left.
    const mirrored = [0, 4, 2, 6, 1, 5, 3, 7];
    for (let leaf = 0; leaf < LEAF_COUNT; leaf++) {
      for (const bit of [0, 1, 4, 5]) {
        const rows = leaf >> bit;
        const [top, centre] = [mirrored[rows & 7], mirrored[(rows >> 4) & 7]];
        this.#leafResults[leaf] |= table[64 * top + 8 * centre + mirrored[(rows >> 8) & 7]] << bit;
      }
    }
  }

  /** Whether the rule has B0. It then takes single generations, and only on a finite grid. */
  get fillsEmptySpace() {
    return this.#leafResults[0] !== 0;
  }

  /**
   * The cells 2^logStep generations later, or null if `mustStop` said so first.
   * Finished results stay in the cache, so the same call again goes on where this one stopped.
   * @type {(tree: Tree, logStep: number, mustStop: () => boolean) => Tree | null}
   */
  advance(tree, logStep, mustStop) {
    // The result is the middle half of the root, and must have room for growth at light speed.
    const { root, level } = tree.raised(Math.max(tree.level, logStep + 1) + 2);
    this.#mustStop = mustStop;
    try {
      return tree.withRoot(this.#result(root, level, logStep), level - 1);
    } catch (thrown) {
      if (thrown === INTERRUPTED) return null;
      throw thrown;
    }
  }

  /**
   * The middle half of a node after 2^logStep generations, or after as many as its size allows.
   * @type {(node: number, level: number, logStep: number) => number}
   */
  #result(node, level, logStep) {
    if (node === 0) return this.fillsEmptySpace ? this.#full(level - 1) : 0;
    const nodes = this.#nodes;
    const ownLogStep = Math.min(logStep, level - 2);
    if (nodes.resultLogSteps[node] === ownLogStep) return nodes.results[node];

    const result =
      level === LEAF_LEVEL + 1
        ? this.#fromLeaves(node, ownLogStep)
        : this.#fromGrandchildren(node, level, ownLogStep);
    nodes.results[node] = result;
    nodes.resultLogSteps[node] = ownLogStep;
    if (++this.#computed % RESULTS_PER_CHECK === 0 && this.#mustStop()) throw INTERRUPTED;
    return result;
  }

  /**
   * Nine overlapping squares give the middle three quarters of the node, and four of those give
   * the result. Both rounds advance in the longest step; in a shorter one, only the second does.
   * @type {(node: number, level: number, logStep: number) => number}
   */
  #fromGrandchildren(node, level, logStep) {
    const nodes = this.#nodes;
    /** @type {(nw: number, ne: number, sw: number, se: number) => number} */
    const later = (nw, ne, sw, se) => this.#result(nodes.join(nw, ne, sw, se), level - 1, logStep);
    /** @type {typeof later} */
    const first = (nw, ne, sw, se) =>
      logStep === level - 2 ? later(nw, ne, sw, se) : nodes.middle(nw, ne, sw, se, level - 2);

    const [a, b, c, d] = nodes.children(node).map((child) => nodes.children(child));
    const nw = first(a[0], a[1], a[2], a[3]);
    const north = first(a[1], b[0], a[3], b[2]);
    const ne = first(b[0], b[1], b[2], b[3]);
    const west = first(a[2], a[3], c[0], c[1]);
    const centre = first(a[3], b[2], c[1], d[0]);
    const east = first(b[2], b[3], d[0], d[1]);
    const sw = first(c[0], c[1], c[2], c[3]);
    const south = first(c[1], d[0], c[3], d[2]);
    const se = first(d[0], d[1], d[2], d[3]);
    return nodes.join(
      later(nw, north, west, centre),
      later(north, ne, centre, east),
      later(west, centre, sw, south),
      later(centre, east, south, se),
    );
  }

  /**
   * The same two rounds for a node of four leaves, where the squares are 2×2 cells in bits.
   * @type {(node: number, logStep: number) => number}
   */
  #fromLeaves(node, logStep) {
    const results = this.#leafResults;
    /** @type {(nw: number, ne: number, sw: number, se: number) => number} */
    const later = (nw, ne, sw, se) => results[leafOf(nw, ne, sw, se)];
    /** @type {(leaf: number) => number} */
    const first = (leaf) => (logStep ? results[leaf] : (leaf >> 5) & 0x33);

    const [a, b, c, d] = this.#nodes.children(node);
    const north = first(leafAcross(a, b));
    const west = first(leafDown(a, c));
    const centre = first(this.#nodes.middle(a, b, c, d, LEAF_LEVEL));
    const east = first(leafDown(b, d));
    const south = first(leafAcross(c, d));
    return leafOf(
      later(first(a), north, west, centre),
      later(north, first(b), centre, east),
      later(west, centre, first(c), south),
      later(centre, east, south, first(d)),
    );
  }

  /**
   * The node of that level in which every cell is alive.
   * @type {(level: number) => number}
   */
  #full(level) {
    if (level === LEAF_LEVEL) return LEAF_COUNT - 1;
    const child = this.#full(level - 1);
    return this.#nodes.join(child, child, child, child);
  }
}

/**
 * The leaf that is made of four squares of 2×2 cells.
 * @type {(nw: number, ne: number, sw: number, se: number) => number}
 */
function leafOf(nw, ne, sw, se) {
  return nw | (ne << 2) | (sw << 8) | (se << 10);
}
