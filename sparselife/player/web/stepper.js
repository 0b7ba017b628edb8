/** One step of a two-state rule, as long as the plane or a bounded grid allows. */

import { HashLife } from "./hashlife.js";
import { floorLog2 } from "./numbers.js";

/** @import { Grid } from "./grid.js" */
/** @import { Nodes } from "./nodes.js" */
/** @import { Tree } from "./tree.js" */
/**
 * The cells 2^logStep generations later, or null if the step was interrupted.
 * @typedef {{tree: Tree, logStep: number} | null} Step
 */

export class Stepper {
  /**
   * The nodes of its own that must survive a garbage collection.
   * @type {number[]}
   */
  roots = [];
  #hashLife;
  #grid;

  /**
   * @param {Nodes} nodes
   * @param {number[]} table
   * @param {Grid | null} grid
   */
  constructor(nodes, table, grid) {
    this.#hashLife = new HashLife(nodes, table);
    this.#grid = grid;
  }

  /** @type {(tree: Tree, maxLogStep: number, mustStop: () => boolean) => Step} */
  step(tree, maxLogStep, mustStop) {
    const grid = this.#grid;
    const longest = 1n << BigInt(maxLogStep);
    const clearance = this.#hashLife.fillsEmptySpace ? 0n : (grid?.clearance(tree) ?? longest);
    const logStep = Math.min(maxLogStep, floorLog2(clearance || 1n));
    const start = grid && !clearance ? grid.surrounded(tree) : tree;
    const later = this.#hashLife.advance(start, logStep, mustStop);
    return later && { tree: (grid ? later.cropped(grid.box) : later).trimmed(), logStep };
  }
}
