/** What each control does, and the loop that runs the pattern and redraws the page. */

import { decodePattern, encodePattern } from "./encoding.js";
import { brief, parseGeneration } from "./numbers.js";
import { copyRle, download, pageWith, say, showDetails, showStatus } from "./panel.js";
import { fromRle, toRle } from "./rle.js";
import { lastEdit, Timeline } from "./timeline.js";
import { View } from "./view.js";

/** @import { Keeper } from "./keeper.js" */
/** @import { Rules } from "./rules.js" */
/** @import { Pattern } from "./timeline.js" */
/** @import { Cell } from "./tree.js" */

/** How far an arrow key pans, in CSS pixels. */
const ARROW_PAN = 48;
/** No RLE that the player can take is longer, and a far larger file would stall the page. */
const MAX_FILE_BYTES = 32_000_000;

export class App {
  isDrawing;
  /** While the pointer is down, a stroke is not stored yet. */
  isInStroke = false;
  #rules;
  #keeper;
  #canvas;
  #frameIsRequested = false;
  /** A jump or a reset may end far from the view, so the camera is fitted anew after it. */
  #mustRefit = false;
  /** @type {Pattern | null} */
  #described = null;

  /**
   * @param {Pattern} original
   * @param {Rules} rules
   * @param {Keeper} keeper
   * @param {HTMLCanvasElement} canvas
   */
  constructor(original, rules, keeper, canvas) {
    this.#rules = rules;
    this.#keeper = keeper;
    this.#canvas = canvas;
    this.timeline = new Timeline(original);
    this.view = new View(canvas, this.timeline);
    this.isDrawing = !this.timeline.current.tree.root;
  }

  /**
   * Do something for the user, and show its outcome. A RangeError says why it could not be done.
   * @param {() => unknown} action
   */
  async attempt(action) {
    try {
      await action();
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.timeline.pause();
      say(error.message);
    }
    this.#keep();
    this.refresh();
  }

  /** Redraw soon. The loop runs only while something moves, so a paused player costs nothing. */
  refresh() {
    if (this.#frameIsRequested) return;
    this.#frameIsRequested = true;
    requestAnimationFrame((now) => {
      this.#frameIsRequested = false;
      if (this.timeline.isRunning) this.attempt(() => this.timeline.tick(now));
      this.redraw();
      if (this.view.camera.isGliding) this.refresh();
    });
  }

  redraw() {
    const { timeline, view } = this;
    const { pattern, current } = timeline;
    if (pattern !== this.#described) showDetails(pattern);
    this.#described = pattern;
    if (this.#mustRefit) view.refit();
    this.#mustRefit &&= timeline.isBusy;
    view.paint(this.isDrawing && view.canDraw && this.#canvas.matches(".keyboard"));
    showStatus({
      generation: current.generation,
      population: current.tree.population,
      cellsOutOfView: view.cellsOutOfView,
      dotLevel: view.camera.level,
      logSpeed: timeline.logSpeed,
      isRunning: timeline.isRunning,
      isJumping: timeline.isBusy && !timeline.isPlaying,
      isDrawing: this.isDrawing,
      isFollowing: view.following !== null,
      canUndo: timeline.canUndo,
      canRedo: timeline.canRedo,
      keeping: this.#keeper.state,
    });
  }

  playOrPause() {
    if (this.timeline.isRunning) this.timeline.pause();
    else this.timeline.play();
  }

  /** @param {bigint} generations Forward or back. */
  step(generations) {
    // Steps that are asked for faster than they are computed add up.
    const { current, target, isPlaying } = this.timeline;
    this.#jumpTo((isPlaying ? current.generation : target) + generations);
  }

  /** @param {string} text What the user typed. Its field keeps the focus if it needs mending. */
  goTo(text) {
    this.#jumpTo(parseGeneration(text, this.timeline.current.generation));
    this.#mustRefit = true;
    this.#canvas.focus();
  }

  reset() {
    const { pattern, current } = this.timeline;
    const [first] = pattern.keyframes;
    if (current === lastEdit(pattern) && current !== first) {
      say(`This is your last edit. The start is generation ${brief(first.generation)}.`);
    }
    this.timeline.reset();
    this.#mustRefit = true;
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction) {
    const before = this.timeline.pattern.rule;
    this.timeline[direction]();
    if (this.timeline.pattern.rule !== before) this.view.fit("bulk", false);
  }

  /** Start again on an empty board with the same rule. */
  clear() {
    const { pattern, current } = this.timeline;
    const keyframes = [{ tree: current.tree.withRoot(0), generation: 0n }];
    this.#replace({ name: "", comments: [], rule: pattern.rule, keyframes });
    this.isDrawing = true;
  }

  showOriginal() {
    this.#replace(this.timeline.original);
    say("This is the original. Undo brings your edits back.");
  }

  /** @param {string} text What the keeper has found. */
  async restore(text) {
    const pattern = await decodePattern(text, this.#rules);
    this.#keeper.note(pattern, "kept");
    this.#replace(pattern);
  }

  /** @param {Blob | string} source A file or a text in RLE. */
  async open(source) {
    if (source instanceof Blob && source.size > MAX_FILE_BYTES) {
      throw new RangeError("That file is too large for the player to open.");
    }
    const text = source instanceof Blob ? await source.text() : source;
    const pattern = await fromRle(text, this.#rules);
    if (source instanceof File) pattern.name ||= source.name.replace(/\.rle$/i, "");
    this.#replace(pattern);
    say("Opened. Undo brings back what was here.");
  }

  /** @param {"rle" | "html"} format Of the file that is downloaded, with the generation on show. */
  async save(format) {
    const { current, pattern } = this.timeline;
    const text =
      format === "rle"
        ? toRle(current, pattern)
        : pageWith(await encodePattern({ ...pattern, keyframes: [current] }));
    download(text, `${pattern.name || "pattern"}.${format}`);
    if (this.#keeper.state === "unsaved") this.#keeper.note(pattern, "saved");
  }

  copy() {
    return copyRle(toRle(this.timeline.current, this.timeline.pattern));
  }

  /** Fit the bulk of the pattern, or all of it if the bulk is fitted already. */
  fit() {
    const { view } = this;
    view.fit(view.following === "bulk" && view.cellsOutOfView > 0n ? "all" : "bulk");
  }

  /**
   * Look that way. While drawing, the view and the cursor in its middle move by one cell.
   * @type {(dx: number, dy: number) => void}
   */
  look(dx, dy) {
    const { camera, canDraw } = this.view;
    const pixels = this.isDrawing && canDraw ? camera.dotSize : ARROW_PAN * camera.pixelRatio;
    this.view.pan(-dx * pixels, -dy * pixels);
  }

  /**
   * Returns whether a stroke has begun.
   * @type {(cell: Cell, state: number) => boolean}
   */
  drawAt(cell, state) {
    if (!this.isDrawing) return false;
    if (!this.view.canDraw) {
      say("Zoom in to draw.");
      return false;
    }
    return this.view.beginStroke(cell, state);
  }

  #keep() {
    const { pattern, original } = this.timeline;
    if (!this.isInStroke) this.#keeper.keep(pattern === original ? null : pattern);
  }

  /** @param {Pattern} pattern */
  #replace(pattern) {
    this.timeline.replace(pattern);
    this.view.fit("bulk", false);
  }

  /** @param {bigint} generation */
  #jumpTo(generation) {
    const first = this.timeline.pattern.keyframes[0].generation;
    if (generation < first) {
      throw new RangeError(`The pattern starts at generation ${brief(first)}.`);
    }
    this.timeline.jumpTo(generation);
  }
}
