/** A pattern through time: the edits made to it, how to undo them, and the pace at which it plays. */

import { Simulation } from "./simulation.js";

/** @import { Rule } from "./rules.js" */
/** @import { Snapshot } from "./simulation.js" */
/** @import { CellInState } from "./tree.js" */
/**
 * The keyframes are the start and the edited generations, in order. All other generations follow
 * from one of them. A pattern never changes: an edit makes another.
 * @typedef {{name: string, comments: string[], rule: Rule, keyframes: Snapshot[]}} Pattern
 */
/** @typedef {{pattern: Pattern, shown: Snapshot}} Moment */

/** Up to 2^this generations a second all are shown. Above it, each frame takes a longer step. */
const LOG_FRAME_RATE = 6;
/** While a jump is on its way, speed matters more than a smooth picture. */
const WORK_MILLISECONDS = { playing: 20, jumping: 50 };

export class Timeline {
  isPlaying = false;
  /** The speed is 2^this generations a second, if the computer keeps up. */
  logSpeed = 0;
  #nextDue = 0;
  #simulation;
  #maxNodes;
  /** @type {Moment[]} */
  #undoStack = [];
  /** @type {Moment[]} */
  #redoStack = [];
  /**
   * What could be redone before the latest edit began, in case that is cancelled.
   * @type {Moment[]}
   */
  #dropped = [];

  /**
   * @param {Pattern} original
   * @param {number} [maxNodes]
   */
  constructor(original, maxNodes) {
    this.original = original;
    this.pattern = original;
    this.#maxNodes = maxNodes;
    this.#simulation = new Simulation(lastEdit(original), original.rule, maxNodes);
  }

  get current() {
    return this.#simulation.current;
  }

  get target() {
    return this.#simulation.target;
  }

  get isBusy() {
    return this.#simulation.isBusy;
  }

  get isRunning() {
    return this.isPlaying || this.isBusy;
  }

  get canUndo() {
    return this.#undoStack.length > 0;
  }

  get canRedo() {
    return this.#redoStack.length > 0;
  }

  play() {
    this.isPlaying = true;
    this.#nextDue = 0;
  }

  /** This also stops a jump, at the generation that it has reached. */
  pause() {
    this.isPlaying = false;
    this.#simulation.stop();
  }

  /**
   * Set out for a generation, which `tick` then reaches. An edit on the way happens again.
   * @param {bigint} generation It must not lie before the first keyframe.
   */
  jumpTo(generation) {
    this.pause();
    this.#setOut(generation);
  }

  /**
   * Do the work of one frame.
   * @param {number} now In milliseconds.
   */
  tick(now) {
    if (this.isPlaying && !this.isBusy && now >= this.#nextDue) {
      const logStep = Math.max(this.logSpeed - LOG_FRAME_RATE, 0);
      this.#setOut(this.current.generation + (1n << BigInt(logStep)));
      // Counting from when a step was due keeps the speed even, but lost time is not made up.
      const interval = 1000 / 2 ** (this.logSpeed - logStep);
      this.#nextDue = (now - this.#nextDue < interval ? this.#nextDue : now) + interval;
    }
    const milliseconds = this.isPlaying ? WORK_MILLISECONDS.playing : WORK_MILLISECONDS.jumping;
    this.#simulation.work(milliseconds, () => {
      const moments = [this.#moment, ...this.#undoStack, ...this.#redoStack, ...this.#dropped];
      const snapshots = moments.flatMap(({ pattern, shown }) => [...pattern.keyframes, shown]);
      return [...snapshots, ...this.original.keyframes];
    });
  }

  /** Go to the last edit, or to the start if there is none. */
  reset() {
    this.#show(this.pattern);
  }

  /** Begin a series of `setCells` calls that one `undo` takes back. */
  beginEdit() {
    this.pause();
    this.#undoStack.push(this.#moment);
    [this.#dropped, this.#redoStack] = [this.#redoStack, []];
  }

  /** Take back the edit that was just begun, and leave no trace of it. */
  cancelEdit() {
    this.undo();
    this.#redoStack = this.#dropped;
  }

  /**
   * Change cells of this generation, which replaces the edits of later ones.
   * @param {CellInState[]} cells
   */
  setCells(cells) {
    const { tree, generation } = this.current;
    const earlier = this.pattern.keyframes.filter((old) => old.generation < generation);
    const edited = { tree: tree.withCells(cells).trimmed(), generation };
    this.#show({ ...this.pattern, keyframes: [...earlier, edited] });
  }

  /**
   * Put another pattern in this one's place, as an edit that can be undone.
   * @param {Pattern} pattern
   */
  replace(pattern) {
    this.beginEdit();
    this.#show(pattern);
  }

  undo() {
    this.#travel(this.#undoStack, this.#redoStack);
  }

  redo() {
    this.#travel(this.#redoStack, this.#undoStack);
  }

  /** @returns {Moment} */
  get #moment() {
    return { pattern: this.pattern, shown: this.current };
  }

  /** @type {(from: Moment[], to: Moment[]) => void} */
  #travel(from, to) {
    const moment = from.pop();
    if (!moment) return;
    to.push(this.#moment);
    this.#show(moment.pattern, moment.shown);
  }

  /** @type {(pattern: Pattern, shown?: Snapshot) => void} */
  #show(pattern, shown = lastEdit(pattern)) {
    this.isPlaying = false;
    this.pattern = pattern;
    if (pattern.rule === this.#simulation.rule) this.#simulation.restart(shown);
    else this.#simulation = new Simulation(shown, pattern.rule, this.#maxNodes);
  }

  /** @param {bigint} generation */
  #setOut(generation) {
    const { keyframes } = this.pattern;
    const keyframe = keyframes.findLast((old) => old.generation <= generation) ?? keyframes[0];
    this.#simulation.setOut(generation, keyframe, !this.isPlaying);
  }
}

/** @param {Pattern} pattern */
export function lastEdit({ keyframes }) {
  return keyframes[keyframes.length - 1];
}
