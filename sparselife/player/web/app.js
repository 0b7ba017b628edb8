/** What each control does, and the loop that runs the pattern and redraws the page. */

import { LimitError } from "./grid.js";
import { brief, parseGeneration } from "./numbers.js";
import { copyRle, say, showStatus } from "./panel.js";
import { Playback } from "./playback.js";
import { toRle } from "./rle.js";
import { Simulation } from "./simulation.js";
import { Timeline } from "./timeline.js";
import { View } from "./view.js";

/** @import { decodePattern } from "./loading.js" */
/** @import { Cell } from "./tree.js" */

/** How far an arrow key pans, in CSS pixels. */
const ARROW_PAN = 48;

export class App {
  isDrawing = false;
  #details;
  #canvas;
  #frameIsRequested = false;
  /** A jump or a reset may end far from the view, so the camera is fitted anew after it. */
  #mustRefit = false;

  /**
   * @param {Awaited<ReturnType<typeof decodePattern>>} pattern
   * @param {HTMLCanvasElement} canvas
   */
  constructor({ details, start, table, grid }, canvas) {
    this.#details = details;
    this.#canvas = canvas;
    this.timeline = new Timeline(new Simulation(start, table, grid));
    this.playback = new Playback(this.timeline);
    this.view = new View(canvas, this.timeline, grid);
  }

  /** Redraw soon. The loop runs only while something moves, so a paused player costs nothing. */
  refresh() {
    if (this.#frameIsRequested) return;
    this.#frameIsRequested = true;
    requestAnimationFrame((now) => {
      this.#frameIsRequested = false;
      this.#reportingLimits(() => this.playback.tick(now));
      this.redraw();
      if (this.playback.isRunning || this.view.camera.isGliding) this.refresh();
    });
  }

  redraw() {
    const { timeline, playback, view } = this;
    if (this.#mustRefit && view.following) view.fit(view.following, false);
    this.#mustRefit &&= timeline.isBusy;
    view.paint(this.isDrawing && view.canDraw && this.#canvas.matches(".keyboard"));
    showStatus({
      generation: timeline.current.generation,
      population: timeline.current.tree.live.population,
      cellsOutOfView: view.cellsOutOfView,
      dotLevel: view.camera.level,
      logSpeed: playback.logSpeed,
      isRunning: playback.isRunning,
      isJumping: timeline.isBusy && !playback.isPlaying,
      isDrawing: this.isDrawing,
      isFollowing: view.following !== null,
      canUndo: timeline.canUndo,
    });
  }

  playOrPause() {
    if (this.playback.isRunning) this.playback.pause();
    else this.playback.play();
  }

  /** @param {bigint} generations Forward or back. */
  step(generations) {
    // Steps that are asked for faster than they are computed add up.
    const { current, target } = this.timeline;
    this.#jumpTo((this.playback.isPlaying ? current.generation : target) + generations);
  }

  /** @param {string} text What the user typed. Its field keeps the focus if it needs mending. */
  goTo(text) {
    try {
      if (!this.#jumpTo(parseGeneration(text, this.timeline.current.generation))) return;
      this.#mustRefit = true;
      this.#canvas.focus();
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      say(error.message);
    }
  }

  reset() {
    this.playback.pause();
    this.timeline.reset();
    this.#mustRefit = true;
  }

  undo() {
    if (!this.timeline.canUndo) return;
    this.playback.pause();
    this.timeline.undo();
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
   * @param {Cell} cell
   */
  drawAt(cell) {
    if (!this.isDrawing) return false;
    if (!this.view.canDraw) {
      say("Zoom in to draw.");
      return false;
    }
    this.playback.pause();
    return this.view.beginStroke(cell);
  }

  copy() {
    this.#reportingLimits(() => copyRle(toRle(this.timeline.current, this.#details)));
  }

  /**
   * Returns whether the pattern has that generation.
   * @param {bigint} generation
   */
  #jumpTo(generation) {
    const first = this.timeline.firstGeneration;
    if (generation < first) say(`The pattern starts at generation ${brief(first)}.`);
    else this.playback.jumpTo(generation);
    return generation >= first;
  }

  /** @param {() => unknown} action */
  #reportingLimits(action) {
    try {
      action();
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.playback.pause();
      say(error.message);
    }
  }
}
