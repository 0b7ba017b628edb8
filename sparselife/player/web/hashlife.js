/** Gosper's HashLife, for any rule on the 3×3 neighbourhood and any number of states. */

import { NE, NW, SE, SW } from "./nodes.js";

/** @import { Transitions } from "./rules.js" */
/** @import { Tree } from "./tree.js" */

/** How many results are computed between two questions whether to stop. */
const RESULTS_PER_CHECK = 512;
const INTERRUPTED = Symbol("interrupted");
/** Where each quadrant of a square of 2×2 cells lies in a block of 4×4, which is kept row by row. */
const IN_BLOCK = [0, 1, 4, 5];

export class HashLife {
  #nodes;
  #next;
  #emptyBecomes;
  #block = new Uint8Array(16);
  #mustStop = () => false;
  #computed = 0;

  /** @param {Transitions} transitions */
  constructor({ nodes, next, emptyBecomes }) {
    this.#nodes = nodes;
    this.#next = next;
    this.#emptyBecomes = emptyBecomes;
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
    if (node === 0) return this.#emptyBecomes && this.#filled(level - 1);
    const nodes = this.#nodes;
    const ownLogStep = Math.min(logStep, level - 2);
    if (nodes.resultLogSteps[node] === ownLogStep) return nodes.results[node];

    const result =
      level === 2 ? this.#fromCells(node) : this.#fromGrandchildren(node, level, ownLogStep);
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
    const isLongest = logStep === level - 2;
    /** @type {(nw: number, ne: number, sw: number, se: number) => number} */
    const later = (nw, ne, sw, se) => this.#result(nodes.join(nw, ne, sw, se), level - 1, logStep);
    /** @type {typeof later} */
    const first = (nw, ne, sw, se) =>
      isLongest ? later(nw, ne, sw, se) : nodes.middle(nw, ne, sw, se);

    const a = nodes.children(nodes.child(node, NW));
    const b = nodes.children(nodes.child(node, NE));
    const c = nodes.children(nodes.child(node, SW));
    const d = nodes.children(nodes.child(node, SE));
    const nw = first(a[NW], a[NE], a[SW], a[SE]);
    const north = first(a[NE], b[NW], a[SE], b[SW]);
    const ne = first(b[NW], b[NE], b[SW], b[SE]);
    const west = first(a[SW], a[SE], c[NW], c[NE]);
    const centre = first(a[SE], b[SW], c[NE], d[NW]);
    const east = first(b[SW], b[SE], d[NW], d[NE]);
    const sw = first(c[NW], c[NE], c[SW], c[SE]);
    const south = first(c[NE], d[NW], c[SE], d[SW]);
    const se = first(d[NW], d[NE], d[SW], d[SE]);
    return nodes.join(
      later(nw, north, west, centre),
      later(north, ne, centre, east),
      later(west, centre, sw, south),
      later(centre, east, south, se),
    );
  }

  /**
   * The middle 2×2 cells of a node of 4×4, a generation later. Only here is the rule asked.
   * @param {number} node
   */
  #fromCells(node) {
    const nodes = this.#nodes;
    const block = this.#block;
    for (let quadrant = NW; quadrant <= SE; quadrant++) {
      const child = nodes.child(node, quadrant);
      for (let part = NW; part <= SE; part++) {
        block[2 * IN_BLOCK[quadrant] + IN_BLOCK[part]] = nodes.child(child, part);
      }
    }
    const next = this.#next;
    return nodes.join(next(block, 5), next(block, 6), next(block, 9), next(block, 10));
  }

  /**
   * What an empty node of that level becomes under a rule that fills empty space.
   * @type {(level: number) => number}
   */
  #filled(level) {
    if (level === 0) return this.#emptyBecomes;
    const child = this.#filled(level - 1);
    return this.#nodes.join(child, child, child, child);
  }
}
