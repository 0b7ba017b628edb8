/** The canvas: what it shows of the timeline, and how it follows the pattern and takes edits. */

import { Camera } from "./camera.js";
import { larger } from "./numbers.js";
import { Painter } from "./painter.js";
import { boxOf, encloses, grown, ORIGIN } from "./tree.js";

/** @import { Grid } from "./grid.js" */
/** @import { Timeline } from "./timeline.js" */
/** @import { Axis, Box, Cell, Tree } from "./tree.js" */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {"bulk" | "all"} Fit */

/** Below this size in CSS pixels, a cell is too small to aim at. */
const DRAWABLE_SIZE = 3;
/** The camera sets out after a pattern that comes within this share of the canvas of an edge. */
const FOLLOWING_MARGIN = 0.08;
const EMPTY_EXTENT = grown(boxOf(ORIGIN), 4n);
const SMALL_GRID = 256n;
const GRID_TO_PATTERN = 8n;
/** No cell is a stray unless it lies further than this from the middle half of the cells. */
const LEAST_REACH = 48n;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class View {
  camera = new Camera();
  /**
   * What the camera keeps in view, until the user moves it.
   * @type {Fit | null}
   */
  following = "bulk";
  #canvas;
  #painter;
  #timeline;
  /** The generation that was painted last. Only another one moves the camera, so no edit does. */
  #painted = -1n;
  /** @type {{last: Cell, state: number} | null} */
  #stroke = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Timeline} timeline
   */
  constructor(canvas, timeline) {
    this.#canvas = canvas;
    this.#painter = new Painter(canvas, this.camera);
    this.#timeline = timeline;
  }

  get #grid() {
    return this.#timeline.pattern.rule.grid;
  }

  get cellsOutOfView() {
    const { tree } = this.#timeline.current;
    return tree.size - tree.cropped(this.camera.visible).size;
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

  /** Find the pattern after a jump. A view that the user chose stays, unless it would be empty. */
  refit() {
    const { tree } = this.#timeline.current;
    const isLost = tree.root && !tree.cropped(this.camera.visible).root;
    if (this.following || isLost) this.fit(this.following ?? "bulk", false);
  }

  showOrigin() {
    const near = this.#timeline.current.tree.cropped(grown(boxOf(ORIGIN), LEAST_REACH));
    this.following = null;
    this.camera.fit(near.withCells([{ ...ORIGIN, state: 1 }]).bounds ?? EMPTY_EXTENT, false);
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
    const { tree, generation } = this.#timeline.current;
    this.camera.glide();
    if (this.following && tree.root && generation !== this.#painted) this.#follow(this.following);
    this.#painted = generation;
    this.#painter.paint(tree, this.#timeline.pattern.rule, showCursor ? this.cursor : null);
  }

  /**
   * Glide after a pattern that nears an edge, and leap after one that is too fast for that.
   * @param {Fit} fit
   */
  #follow(fit) {
    const { camera } = this;
    const box = subject(this.#timeline.current.tree, this.#grid, fit);
    if (!encloses(camera.visible, box)) this.fit(fit, false);
    else if (!camera.isGliding && !encloses(camera.within(FOLLOWING_MARGIN), box)) this.fit(fit);
  }

  /**
   * Begin a stroke that draws in a state, or erases if the cell has it. Returns whether it could.
   * @type {(cell: Cell, state: number) => boolean}
   */
  beginStroke(cell, state) {
    this.#stroke = null;
    if (this.#grid && !this.#grid.has(cell)) return false;
    this.camera.pan(0, 0); // This ends a glide.
    const isErasing = this.#timeline.current.tree.stateAt(cell) === state;
    this.#stroke = { last: cell, state: isErasing ? 0 : state };
    this.#timeline.beginEdit();
    this.#timeline.setCells([{ ...cell, state: this.#stroke.state }]);
    return true;
  }

  /**
   * Draw a line from the stroke's last cell, since a quick pointer skips many.
   * @param {Cell} to
   */
  extendStroke(to) {
    if (!this.#stroke || !this.canDraw) return;
    const { last, state } = this.#stroke;
    const [dx, dy] = [Number(to.x - last.x), Number(to.y - last.y)];
    const length = Math.max(Math.abs(dx), Math.abs(dy));
    const line = Array.from({ length }, (_, step) => ({
      x: last.x + BigInt(Math.round((dx * (step + 1)) / length)),
      y: last.y + BigInt(Math.round((dy * (step + 1)) / length)),
      state,
    }));
    this.#timeline.setCells(line.filter((cell) => this.#grid?.has(cell) ?? true));
    this.#stroke.last = to;
  }
}

/** @type {(box: Box) => bigint} */
const longerSide = ({ left, top, right, bottom }) => larger(right - left, bottom - top);

/**
 * What to show: the cells or their bulk, or their whole grid unless they would be lost in it.
 * @type {(tree: Tree, grid: Grid | null, fit: Fit) => Box}
 */
function subject(tree, grid, fit) {
  const bounds = tree.bounds;
  const box = bounds && fit === "bulk" ? bulk(tree, bounds) : (bounds ?? EMPTY_EXTENT);
  if (!grid) return box;
  const whole = grid.overlap(box);
  const isLost = longerSide(whole) > larger(SMALL_GRID, GRID_TO_PATTERN * longerSide(box));
  return isLost ? box : whole;
}

/**
 * The bounds without far strays such as escaped gliders, if that at least halves them.
 * Strays are outliers by Tukey's fences: they lie twice the interquartile range beyond a quartile.
 * @type {(tree: Tree, bounds: Box) => Box}
 */
function bulk(tree, bounds) {
  /** @type {(axis: Axis) => bigint[]} */
  const quartiles = (axis) => [tree.quantile(axis, 0.25), tree.quantile(axis, 0.75) + 1n];
  const [[left, right], [top, bottom]] = [quartiles("x"), quartiles("y")];
  const reach = larger(2n * longerSide({ left, top, right, bottom }), LEAST_REACH);
  const near = tree.cropped(grown({ left, top, right, bottom }, reach)).bounds;
  return near && 2n * longerSide(near) <= longerSide(bounds) ? near : bounds;
}
