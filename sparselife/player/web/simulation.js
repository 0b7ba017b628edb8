/** Runs a pattern towards a generation in slices of time, so that the page keeps answering. */

import { LimitError } from "./grid.js";
import { LayeredTree } from "./layers.js";
import { floorLog2 } from "./numbers.js";
import { StateStepper } from "./states.js";
import { Stepper } from "./stepper.js";

/** @import { Grid } from "./grid.js" */
/** @import { Tree } from "./tree.js" */
/** @typedef {{tree: Tree, generation: bigint}} Snapshot */

/** Garbage is collected at a number of nodes that doubles as needed. A node takes 38 bytes. */
const NODE_BUDGET = { first: 400_000, last: 6_400_000 };

export class Simulation {
  #stepper;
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
    this.#stepper =
      start.tree instanceof LayeredTree
        ? new StateStepper(start.tree, table, grid)
        : new Stepper(start.tree.nodes, table, grid);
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
    const { tree, generation } = this.current;
    const maxLogStep = Math.min(this.#maxLogStep, floorLog2(this.target - generation));
    const step = this.#stepper.step(tree, maxLogStep, mustStop);
    if (!step) return;

    this.current = { tree: step.tree, generation: generation + (1n << BigInt(step.logStep)) };
    this.#collectedInThisStep = false;
    if (step.logStep === this.#maxLogStep) this.#maxLogStep++;
    this.#skipCycles();
  }

  /** Near an edge HashLife takes single generations, so only this makes a far jump possible. */
  #skipCycles() {
    const { tree, generation } = this.current;
    const elapsed = generation - this.#saved.generation;
    if (tree.equals(this.#saved.tree)) {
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
    const roots = [this.current, this.#saved, ...kept].flatMap(({ tree }) => tree.roots);
    nodes.collect([...roots, ...this.#stepper.roots]);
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
