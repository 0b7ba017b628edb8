/** Runs a pattern towards a generation in slices of time, so that the page keeps answering. */

import { LimitError } from "./grid.js";
import { HashLife } from "./hashlife.js";
import { floorLog2 } from "./numbers.js";

/** @import { Grid } from "./grid.js" */
/** @import { Tree } from "./tree.js" */
/** @typedef {{tree: Tree, generation: bigint}} Snapshot */

/** Garbage is collected at a number of nodes that doubles as needed. A node takes 38 bytes. */
const NODE_BUDGET = { first: 400_000, last: 6_400_000 };

export class Simulation {
  #hashLife;
  #grid;
  #maxNodes;
  #nodeBudget;
  /** Steps start short and double, so that a long jump shows progress and can be stopped. */
  #maxLogStep = 0;
  #collectedInThisStep = false;
  /** Brent's cycle detection compares each step with this snapshot, which it renews ever later. */
  #saved;
  #saveInterval = 1n;

  /**
   * @param {Snapshot} start
   * @param {number[]} table
   * @param {Grid | null} grid
   */
  constructor(start, table, grid, maxNodes = NODE_BUDGET.last) {
    this.#hashLife = new HashLife(start.tree.nodes, table);
    this.#grid = grid;
    this.#maxNodes = maxNodes;
    this.#nodeBudget = Math.min(NODE_BUDGET.first, maxNodes);
    this.#saved = start;
    /** The generation that has been reached. */
    this.current = start;
    /** The generation to reach, which is never an earlier one. */
    this.target = start.generation;
  }

  get isBusy() {
    return this.current.generation < this.target;
  }

  /**
   * Go on from other cells.
   * @param {Snapshot} snapshot
   */
  restart(snapshot) {
    this.current = this.#saved = snapshot;
    this.#saveInterval = 1n;
    this.#maxLogStep = 0;
    this.stop();
  }

  stop() {
    this.target = this.current.generation;
    this.#collectedInThisStep = false;
  }

  /**
   * Work towards the target until it is reached or the time is up.
   * @param {number} milliseconds
   * @param {() => Snapshot[]} kept The other snapshots that must survive a garbage collection.
   */
  work(milliseconds, kept) {
    const nodes = this.current.tree.nodes;
    const deadline = performance.now() + milliseconds;
    const mustStop = () => nodes.count > this.#nodeBudget || performance.now() > deadline;
    do {
      if (nodes.count > this.#nodeBudget) this.#collect(kept());
      if (this.isBusy) this.#step(mustStop);
    } while (this.isBusy && performance.now() <= deadline);
  }

  /** @param {() => boolean} mustStop */
  #step(mustStop) {
    const grid = this.#grid;
    const { tree, generation } = this.current;
    const left = this.target - generation;
    const clearance = this.#hashLife.fillsEmptySpace ? 0n : (grid?.clearance(tree) ?? left);
    const logStep = Math.min(this.#maxLogStep, floorLog2(left), floorLog2(clearance || 1n));
    const start = grid && !clearance ? grid.surrounded(tree) : tree;
    const later = this.#hashLife.advance(start, logStep, mustStop);
    if (!later) return;

    this.current = {
      tree: (grid ? later.cropped(grid.box) : later).trimmed(),
      generation: generation + (1n << BigInt(logStep)),
    };
    this.#collectedInThisStep = false;
    if (logStep === this.#maxLogStep) this.#maxLogStep++;
    this.#skipCycles();
  }

  /** Near an edge HashLife takes single generations, so only this makes a far jump possible. */
  #skipCycles() {
    const { tree, generation } = this.current;
    const elapsed = generation - this.#saved.generation;
    if (tree.root === this.#saved.tree.root) {
      this.current = { tree, generation: this.target - ((this.target - generation) % elapsed) };
      this.#saved = this.current;
    } else if (elapsed >= this.#saveInterval) {
      this.#saved = this.current;
      this.#saveInterval = 2n * elapsed;
    }
  }

  /**
   * Collect garbage. If one step has filled the budget twice, it needs more room or must shrink.
   * @param {Snapshot[]} kept
   */
  #collect(kept) {
    const nodes = this.current.tree.nodes;
    nodes.collect([this.current, this.#saved, ...kept].map(({ tree }) => tree.root));
    const isTight = this.#collectedInThisStep || 2 * nodes.count > this.#nodeBudget;
    if (isTight && this.#nodeBudget < this.#maxNodes) {
      this.#nodeBudget = Math.min(2 * Math.max(this.#nodeBudget, nodes.count), this.#maxNodes);
    } else if (this.#collectedInThisStep) {
      if (this.#maxLogStep === 0) {
        throw new LimitError("The pattern has outgrown the player's memory.");
      }
      this.#maxLogStep >>= 1;
    }
    this.#collectedInThisStep = this.isBusy;
  }
}
