/** Runs a pattern towards a generation in slices of time, so that the page keeps answering. */

import { HashLife } from "./hashlife.js";
import { floorLog2, smaller } from "./numbers.js";

/** @import { Rule } from "./rules.js" */
/** @import { Tree } from "./tree.js" */
/** @typedef {{tree: Tree, generation: bigint}} Snapshot */

/** Garbage is collected at a number of nodes that doubles as needed. A node takes 47 bytes. */
const NODE_BUDGET = { first: 400_000, last: 6_400_000 };
/** The last generations of a jump, through which the user is likely to step back. */
const NEAR_THE_END = 256n;

export class Simulation {
  #hashLife;
  #maxNodes;
  #nodeBudget;
  /** Steps start short and double, so that a long jump shows progress and can be stopped. */
  #maxLogStep = 0;
  #collectedInThisStep = false;
  /** Brent's cycle detection compares each step with this snapshot, which it renews ever later. */
  #saved;
  #saveInterval = 1n;
  /**
   * Earlier generations, oldest first, from which a step back is short. They thin out with age.
   * @type {Snapshot[]}
   */
  #past = [];
  #isJump = false;

  /**
   * @param {Snapshot} start
   * @param {Rule} rule
   */
  constructor(start, rule, maxNodes = NODE_BUDGET.last) {
    this.rule = rule;
    this.#hashLife = new HashLife(rule.transitions);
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
   * @type {(snapshot: Snapshot, past?: Snapshot[]) => void}
   */
  restart(snapshot, past = []) {
    this.current = this.#saved = snapshot;
    this.#past = past;
    this.#saveInterval = 1n;
    this.#maxLogStep = 0;
    this.stop();
  }

  /**
   * Set out for a generation from the latest one that is known and does not lie beyond it.
   * @param {bigint} target
   * @param {Snapshot} keyframe The last edit up to the target, or the start.
   * @param {boolean} isJump Whether the user will stop there, and may then step back.
   */
  setOut(target, keyframe, isJump) {
    if (keyframe.generation > this.current.generation) {
      this.restart(keyframe);
    } else if (target < this.current.generation) {
      const past = this.#past.filter(({ generation }) => generation <= target);
      this.restart(past.pop() ?? keyframe, past);
    }
    this.target = target;
    this.#isJump = isJump;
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
    const { grid, transitions } = this.rule;
    const remaining = this.target - generation;
    // A jump goes a part of the way each time, which leaves snapshots ever closer to its end.
    const parts = remaining > NEAR_THE_END ? 2n : 16n;
    const longest = this.#isJump ? remaining / parts || 1n : remaining;
    // Near an edge, and where empty space fills, only a single generation can be taken.
    const clearance = transitions.emptyBecomes ? 0n : (grid?.clearance(tree) ?? longest);
    const logStep = Math.min(this.#maxLogStep, floorLog2(smaller(longest, clearance || 1n)));
    const start = grid && !clearance ? grid.surrounded(tree) : tree;
    const later = this.#hashLife.advance(start, logStep, mustStop);
    if (!later) return;

    this.#past.push(this.current);
    this.current = {
      tree: (grid ? later.cropped(grid.box) : later).trimmed(),
      generation: generation + (1n << BigInt(logStep)),
    };
    this.#collectedInThisStep = false;
    if (logStep === this.#maxLogStep) this.#maxLogStep++;
    this.#skipCycles();
    this.#thinPast();
  }

  /** Keep sixteen snapshots for each doubling of their age. */
  #thinPast() {
    const now = this.current.generation;
    const ages = this.#past.map(({ generation }) => floorLog2((now - generation) ** 16n));
    this.#past = this.#past.filter((_, index) => ages[index] !== ages[index - 1]);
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
   * The past goes first when there is no more room to be had.
   * @param {Snapshot[]} kept
   */
  #collect(kept) {
    const nodes = this.current.tree.nodes;
    const trees = [this.current, this.#saved, ...this.#past, ...kept].map(({ tree }) => tree);
    nodes.collect(trees.filter((tree) => tree.nodes === nodes).map(({ root }) => root));
    const isTight = this.#collectedInThisStep || 2 * nodes.count > this.#nodeBudget;
    if (isTight && this.#nodeBudget < this.#maxNodes) {
      this.#nodeBudget = Math.min(2 * Math.max(this.#nodeBudget, nodes.count), this.#maxNodes);
    } else if (isTight && this.#past.length) {
      this.#past = [];
      this.#collectedInThisStep = false;
      this.#collect(kept);
    } else if (this.#collectedInThisStep) {
      if (this.#maxLogStep === 0) {
        throw new RangeError("The pattern has outgrown the player's memory.");
      }
      this.#maxLogStep >>= 1;
    }
    this.#collectedInThisStep = this.isBusy;
  }
}
