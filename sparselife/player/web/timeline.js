/** A pattern through time: where it started, the edits made to it, and how to undo them. */

/** @import { Simulation, Snapshot } from "./simulation.js" */
/** @import { Cell } from "./tree.js" */

export class Timeline {
  #simulation;
  /** The start and the edited generations, in order. All others follow from one of these. */
  #keyframes;
  /** @type {{keyframes: Snapshot[], shown: Snapshot}[]} */
  #undoStack = [];

  /** @param {Simulation} simulation */
  constructor(simulation) {
    this.#simulation = simulation;
    this.#keyframes = [simulation.current];
  }

  get current() {
    return this.#simulation.current;
  }

  get target() {
    return this.#simulation.target;
  }

  get firstGeneration() {
    return this.#keyframes[0].generation;
  }

  get isBusy() {
    return this.#simulation.isBusy;
  }

  get canUndo() {
    return this.#undoStack.length > 0;
  }

  /**
   * Set out for a generation, which `work` then reaches. An edit on the way happens again.
   * @param {bigint} generation It must not lie before the first.
   */
  goTo(generation) {
    const keyframe = this.#keyframeAt(generation);
    const now = this.current.generation;
    if (generation < now || keyframe.generation > now) this.#simulation.restart(keyframe);
    this.#simulation.target = generation;
  }

  /** @param {number} milliseconds */
  work(milliseconds) {
    this.#simulation.work(milliseconds, () => [
      ...this.#keyframes,
      ...this.#undoStack.flatMap(({ keyframes, shown }) => [...keyframes, shown]),
    ]);
  }

  stop() {
    this.#simulation.stop();
  }

  /** Go back to the last edit before this generation, or to the start. */
  reset() {
    this.#simulation.restart(this.#keyframeAt(this.current.generation - 1n));
  }

  /** Begin a series of `setCell` calls that one `undo` takes back. */
  beginEdit() {
    this.#undoStack.push({ keyframes: this.#keyframes, shown: this.current });
  }

  /**
   * Change a cell of this generation, which replaces the edits of later ones.
   * @type {(cell: Cell, alive: boolean) => void}
   */
  setCell(cell, alive) {
    const { tree, generation } = this.current;
    const edited = { tree: tree.withCell(cell, alive), generation };
    this.#keyframes = [...this.#keyframes.filter((old) => old.generation < generation), edited];
    this.#simulation.restart(edited);
  }

  undo() {
    const before = this.#undoStack.pop();
    if (!before) return;
    this.#keyframes = before.keyframes;
    this.#simulation.restart(before.shown);
  }

  /** @param {bigint} generation */
  #keyframeAt(generation) {
    return this.#keyframes.findLast((old) => old.generation <= generation) ?? this.#keyframes[0];
  }
}
