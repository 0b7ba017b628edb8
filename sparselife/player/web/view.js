/** The canvas: what it shows of the timeline, and how it follows the pattern and takes edits. */

import { Camera } from "./camera.js";
import { subject } from "./framing.js";
import { Painter } from "./painter.js";
import { encloses } from "./tree.js";

/** @import { Fit } from "./framing.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Timeline } from "./timeline.js" */
/** @import { Cell } from "./tree.js" */
/** @typedef {{x: number, y: number}} Point */

/** Below this size in CSS pixels, a cell is too small to aim at. */
const DRAWABLE_SIZE = 3;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class View {
  camera = new Camera();
  /**
   * What the camera keeps in view, until the user moves it or draws.
   * @type {Fit | null}
   */
  following = "bulk";
  #canvas;
  #painter;
  #timeline;
  #grid;
  /** @type {{last: Cell, alive: boolean} | null} */
  #stroke = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Timeline} timeline
   * @param {Grid | null} grid
   */
  constructor(canvas, timeline, grid) {
    this.#canvas = canvas;
    this.#painter = new Painter(canvas, this.camera);
    this.#timeline = timeline;
    this.#grid = grid;
  }

  get cellsOutOfView() {
    const { tree } = this.#timeline.current;
    return tree.population - tree.cropped(this.camera.visible).population;
  }

  /** The cell in the middle of the canvas, which the keyboard draws on. */
  get cursor() {
    return this.camera.cellAt(this.camera.width / 2, this.camera.height / 2);
  }

  get canDraw() {
    return this.camera.cellSize >= DRAWABLE_SIZE;
  }

  /** Give the canvas one pixel for each that it covers on the screen. */
  resize() {
    const { camera } = this;
    const { width, height } = this.#canvas.getBoundingClientRect();
    // In a browser that is zoomed out, a dot of one device pixel would be larger than `fit` allows.
    camera.pixelRatio = Math.max(devicePixelRatio, 1);
    camera.width = this.#canvas.width = Math.max(Math.round(width * camera.pixelRatio), 1);
    camera.height = this.#canvas.height = Math.max(Math.round(height * camera.pixelRatio), 1);
    if (this.following) this.fit(this.following, false);
  }

  /** @type {(fit: Fit, smoothly?: boolean) => void} */
  fit(fit, smoothly = !reducedMotion.matches) {
    this.following = fit;
    this.camera.fit(subject(this.#timeline.current.tree, this.#grid, fit), smoothly);
  }

  /** @type {(dx: number, dy: number) => void} */
  pan(dx, dy) {
    this.following = null;
    this.camera.pan(dx, dy);
  }

  /** @type {(doublings: number, at?: Point) => void} */
  zoomBy(doublings, at) {
    this.following = null;
    this.camera.zoomBy(doublings, at?.x, at?.y);
  }

  /** @param {boolean} showCursor */
  paint(showCursor) {
    const { camera, following } = this;
    const { tree } = this.#timeline.current;
    if (following && tree.root && !camera.isGliding) {
      if (!encloses(camera.visible, subject(tree, this.#grid, following))) this.fit(following);
    }
    camera.glide();
    this.#painter.paint(tree, this.#grid, showCursor ? this.cursor : null);
  }

  /**
   * Toggle a cell, and begin a stroke that does the same to others. Returns whether it could.
   * @param {Cell} cell
   */
  beginStroke(cell) {
    this.#stroke = null;
    if (this.#grid && !this.#grid.has(cell)) return false;
    this.pan(0, 0);
    this.#stroke = { last: cell, alive: !this.#timeline.current.tree.live.has(cell) };
    this.#timeline.beginEdit();
    this.#timeline.setCell(cell, this.#stroke.alive);
    return true;
  }

  /**
   * Draw a line from the stroke's last cell, since a quick pointer skips many.
   * @param {Cell} to
   */
  extendStroke(to) {
    if (!this.#stroke || !this.canDraw) return;
    const { last, alive } = this.#stroke;
    const [dx, dy] = [Number(to.x - last.x), Number(to.y - last.y)];
    const length = Math.max(Math.abs(dx), Math.abs(dy));
    for (let step = 1; step <= length; step++) {
      const cell = {
        x: last.x + BigInt(Math.round((dx * step) / length)),
        y: last.y + BigInt(Math.round((dy * step) / length)),
      };
      if (!this.#grid || this.#grid.has(cell)) this.#timeline.setCell(cell, alive);
    }
    this.#stroke.last = to;
  }
}
